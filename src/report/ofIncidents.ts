import { least } from 'd3-array';
import { caveatOf, counted } from '../answers/columns';
import { candidateText, differenceText, rangeText, triageCommand, type IncidentsAnswer } from '../answers/incidents';
import { firstOfEach, measurementsOf, mostTellingFirst, titleOf } from '../answers/telling';
import { isChange, type Member } from '../incidents/group';
import type { Incident } from '../incidents/incident';
import { formatDelta } from '../model/formatNumbers';
import { formatLabels } from '../model/labels';
import type { Query } from '../model/query';
import type { Settings } from '../model/settings';
import { listSome } from '../model/suggest';
import { createContext, type Engine, type QueryScope } from '../series/engine';
import { describeSeries, isSameSeries } from '../series/series';
import { chartsOf, memberTone } from './memberCharts';
import { dayOf, runSpans, smallPrint, valueText } from './parts';
import { aside, fold, text, type Block, type Chart, type Report, type Span, type Story, type Tone } from './report';

/** A chart takes 7 kB. Incidents share these, each with at least one and at most `each`, or `alone` on its own page. */
const CHARTS = { all: 100, each: 2, alone: 12 };
const IN_VIEW = { incidents: 10, stories: 5, candidates: 5 };

export interface View {
  /** It is about one incident that was asked for. */
  isAlone?: boolean;
  /** Where each incident has a page of its own. */
  pageOf?(id: string): string;
  /** The page that lists the others. */
  home?: string;
}

const needsSomeone = ({ status, verdict }: Incident) =>
  (status === 'open' || status === 'known') && verdict !== 'improvement';

export async function incidentsReport(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  answer: IncidentsAnswer,
  view: View
): Promise<Report> {
  const { unjudged, counts, findings, warnings } = answer;
  // A report of one job says its name once.
  const ending = findings.length === 1 && !view.isAlone ? ` in ${findings[0].job}` : '';
  const incidents = answer.incidents.map((incident) => ({
    ...incident,
    title: ending && incident.title.endsWith(ending) ? incident.title.slice(0, -ending.length) : incident.title,
  }));
  const [urgent, others] = [incidents.filter(needsSomeone), incidents.filter((each) => !needsSomeone(each))];
  const each = view.isAlone ? CHARTS.alone : incidents.length * CHARTS.each > CHARTS.all ? 1 : CHARTS.each;
  const told = [...urgent, ...others].slice(0, CHARTS.all);
  const drawn = told.flatMap((incident) => chartedOf(incident).slice(0, each));
  const charts = await chartsOf(engine, query, drawn, findings, createContext(scope));
  const storyOf = (incident: Incident) => toStory(incident, charts, engine.settings, view);
  const footnotes = smallPrint(unjudged, warnings);
  if (view.isAlone) {
    const { title, badge, blocks } = storyOf(incidents[0]);
    const back = view.home ? [text({ text: 'All incidents', url: view.home })] : [];
    return { title, tone: badge.tone, blocks: [text(badge), ...blocks, ...footnotes, ...back] };
  }
  const stories = (some: Incident[]): Block => ({
    type: 'stories',
    stories: some.filter((one) => told.includes(one)).map(storyOf),
  });
  const later = urgent.slice(IN_VIEW.stories);
  const listed = (some: Incident[]) => (some.length > 0 ? [tableOf(some, view)] : []);
  return {
    ...verdictOf(urgent, answer),
    blocks: [
      text(`${counted(incidents.length, 'incident')} in ${counts.judged} series.`),
      ...aside(caveatOf(unjudged)),
      ...listed(urgent.length > 1 ? urgent.slice(0, IN_VIEW.incidents) : []),
      stories(urgent.slice(0, IN_VIEW.stories)),
      ...fold(
        `${later.length} more that are open or known`,
        later.length,
        ...listed(urgent.slice(IN_VIEW.incidents)),
        stories(later)
      ),
      ...fold(
        `${others.length} that improved, recovered or were decided on`,
        others.length,
        ...listed(others),
        stories(others)
      ),
      ...footnotes,
    ],
  };
}

function verdictOf(urgent: Incident[], { counts, unjudged, findings }: IncidentsAnswer): Omit<Report, 'blocks'> {
  const subject = findings.length === 1 ? findings[0].job : counted(findings.length, 'job');
  const open = urgent.filter(({ status }) => status === 'open').length;
  const known = urgent.length > open ? `, and ${urgent.length - open} known` : '';
  if (counts.judged === 0 && urgent.length === 0) {
    return { title: `Nothing could be judged in ${subject}`, tone: 'unsure' };
  }
  const isBlind = unjudged.some(({ metric }) => metric === '');
  return {
    title: `${open > 0 ? counted(open, 'open incident') : 'No open incident'} in ${subject}${known}`,
    tone: open > 0 ? 'bad' : known || isBlind ? 'unsure' : 'good',
  };
}

/** Twin metrics give one chart. Where a series came and went, its first appearance is drawn. */
function chartedOf(incident: Incident): Member[] {
  const distinct = firstOfEach(measurementsOf(incident), ({ job, metric, labels, unit }) => [
    job,
    formatLabels(labels) || metric,
    unit,
  ]);
  return distinct.map((worst) => {
    const again = incident.members.filter((other) => isSameSeries(other, worst) && other.verdict === worst.verdict);
    return least(again, ({ firstRun }) => firstRun.start) ?? worst;
  });
}

/** A series that came back is a member twice. */
const seriesCount = ({ members }: Incident) =>
  new Set(members.map((each) => `${each.job} ${describeSeries(each)}`)).size;

function badgeOf({ status, verdict }: Incident): { text: string; tone: Tone } {
  if (status === 'open') {
    return verdict === 'improvement'
      ? { text: 'improved', tone: 'good' }
      : { text: status, tone: verdict === 'regression' ? 'bad' : 'unsure' };
  }
  return { text: status, tone: status === 'known' ? 'unsure' : 'quiet' };
}

function tableOf(incidents: Incident[], { pageOf }: View): Block {
  return {
    type: 'table',
    columns: [
      { title: 'Status' },
      { title: 'Incident', role: 'name' },
      { title: 'Since', role: 'number' },
      { title: 'Series', role: 'number' },
    ],
    rows: incidents.map((incident) => [
      badgeOf(incident),
      { text: incident.title, url: pageOf?.(incident.id) ?? `#${incident.id}` },
      dayOf(incident.since),
      String(seriesCount(incident)),
    ]),
  };
}

function toStory(incident: Incident, charts: Map<Member, Chart>, settings: Settings, { pageOf }: View): Story {
  const { id, title, members, jobs, since, sloAtRisk, decision, reopened } = incident;
  const decided =
    decision && `${reopened ? `It was ${decision.status}, and has got worse` : `Marked ${decision.status}`}. `;
  const link = decision?.link ? [' ', { text: decision.link, url: decision.link }] : [];
  const drawn = chartedOf(incident).flatMap((member) => charts.get(member) ?? []);
  const [badge, command] = [badgeOf(incident), triageCommand(incident)];
  return {
    ...{ id, title, badge },
    blocks: [
      text(
        `Since ${dayOf(since)}, in ${seriesCount(incident)} series${jobs.length > 1 ? ` of ${listSome(jobs)}` : ''}. `,
        sloAtRisk ? `The SLO ${sloAtRisk} is at risk. ` : '',
        'Incident ',
        { text: id, url: pageOf?.(id) },
        '.'
      ),
      ...(decided ? [text(decided, decision.note ?? '', ...link)] : []),
      {
        type: 'charts',
        charts: drawn.map((chart) =>
          needsSomeone(incident) && chart.tone === 'quiet' ? { ...chart, tone: badge.tone } : chart
        ),
      },
      { type: 'list', title: 'Suspects', items: suspectsOf(incident, settings) },
      ...fold('What moved', members.length, membersTable(incident)),
      ...fold(
        'Decide on it',
        Number(needsSomeone(incident)),
        text('In place of known, it can be accepted or ignored.'),
        { type: 'command', text: command }
      ),
    ],
  };
}

/** What was seen to differ goes before what is guessed. */
function suspectsOf(incident: Incident, settings: Settings): Span[][] {
  const { range, differences, candidates } = incident;
  const commits = rangeText(incident);
  const runs = ['after run ', ...runSpans(range.good, settings), ', up to run ', ...runSpans(range.bad, settings)];
  return [
    ...differences.map((difference) => [`Also differs: ${differenceText(difference)}`]),
    ...candidates
      .slice(0, IN_VIEW.candidates)
      .map((each) => ['Perhaps ', { text: candidateText(each), url: each.link }, `. ${each.why}`]),
    commits ? ['Commits: ', { text: commits, url: range.link }, ', ', ...runs] : ['Whatever changed ', ...runs],
  ];
}

function membersTable(incident: Incident): Block {
  const { jobs } = incident;
  const numbers = ['Change', 'Before', 'After', 'Since'].map((title) => ({ title, role: 'number' as const }));
  return {
    type: 'table',
    columns: [{ title: 'Verdict' }, { title: 'Series', role: 'name' }, ...numbers],
    rows: mostTellingFirst(incident).map((member) => [
      {
        text: member.status === 'recovered' ? member.status : isChange(member) ? member.verdict : member.kind,
        tone: memberTone(member),
      },
      titleOf(member) + (jobs.length > 1 ? ` in ${member.job}` : ''),
      ...(isChange(member)
        ? [formatDelta(member.delta), valueText(member.before, member.unit), valueText(member.after, member.unit)]
        : ['', '', '']),
      { text: dayOf(member.firstRun.start), url: member.firstRun.link },
    ]),
  };
}
