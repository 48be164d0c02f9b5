import { max } from 'd3-array';
import { caveatOf, counted } from '../answers/columns';
import { needsAttention, problemsOf, type JobHealth } from '../answers/health';
import {
  candidateText,
  differenceText,
  nextText,
  rangeText,
  triageCommand,
  type IncidentsAnswer,
} from '../answers/incidents';
import {
  aside,
  fold,
  list,
  numberColumns,
  text,
  type Block,
  type Chart,
  type Report,
  type Section,
  type Span,
} from '../answers/report';
import { firstOfEach, measurementsOf, seriesTitle, verdictText } from '../answers/wording';
import { explain } from '../explain/explain';
import { loadIncidentRuns } from '../explain/incidentRuns';
import { evidenceOf } from '../explain/wording';
import { isUnresolved, type Incident, type Member } from '../incidents/incident';
import { isChange, type JobFindings } from '../model/finding';
import { formatDelta } from '../model/formatNumbers';
import { dayOf } from '../model/formatTime';
import { formatLabels } from '../model/labels';
import type { Query } from '../model/query';
import type { Settings } from '../model/settings';
import { listSome } from '../model/suggest';
import { createContext, type Engine, type QueryScope } from '../series/engine';
import { chartsOf } from './memberCharts';
import { growthBlocks } from './ofProfiles';
import { badgeOf, minuteOf, runSpans, caveatBlocks, toneOf, valueText } from './parts';

/** A chart takes 7 kB. Incidents share these, each with at least one and at most `each`, or `alone` on its own page. */
const CHARTS = { all: 100, each: 2, alone: 12 };
const IN_VIEW = { incidents: 10, sections: 5, candidates: 5 };

export interface View {
  /** It is about one incident that was asked for. */
  isAlone?: boolean;
  /** Where each incident has a page of its own. */
  pageOf?(id: string): string;
  /** The page that lists the others. */
  home?: string;
  /** Why newer runs may be missing. */
  staleness?: string;
}

export async function incidentsReport(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  answer: IncidentsAnswer,
  view: View
): Promise<Report> {
  const { unjudged, counts, jobs, warnings } = answer;
  // A report of one job says its name once.
  const isOfOneJob = jobs.length === 1 && !view.isAlone;
  const incidents = answer.incidents.map((each) =>
    isOfOneJob ? { ...each, title: each.title.replace(` in ${jobs[0].job}`, '') } : each
  );
  const needsSomeone = (incident: Incident) => isUnresolved(incident) && !incident.isRetired;
  const [urgent, others] = [incidents.filter(needsSomeone), incidents.filter((each) => !needsSomeone(each))];
  const each = view.isAlone ? CHARTS.alone : incidents.length * CHARTS.each > CHARTS.all ? 1 : CHARTS.each;
  const told = [...urgent, ...others].slice(0, CHARTS.all);
  const drawn = told.flatMap((incident) => chartedOf(incident).slice(0, each));
  const charts = await chartsOf(engine, query, drawn, jobs, createContext(scope));
  const sectionOf = (incident: Incident) => toSection(incident, charts, engine.settings, view);
  if (view.isAlone) {
    const context = createContext(scope);
    const explanation = await explain(await loadIncidentRuns(engine, query, incidents[0], jobs, context));
    const { title, badge, blocks } = sectionOf({ ...incidents[0], candidates: explanation.candidates });
    const why = evidenceOf(explanation).map((each) => [each.text]);
    const evidence = [...list('Why', why), ...growthBlocks(explanation.profiles)];
    const ownNotes = caveatBlocks(unjudged, [...warnings, ...context.warnings()]);
    const back = view.home ? [text({ text: 'All incidents', url: view.home })] : [];
    return {
      title,
      tone: badge.tone,
      blocks: [
        text(badge, ` ${dateLine(jobs)}`),
        ...aside(view.staleness),
        ...blocks,
        ...evidence,
        ...ownNotes,
        ...back,
      ],
    };
  }
  const sections = (some: Incident[]): Block => ({
    type: 'sections',
    sections: some.filter((one) => told.includes(one)).map(sectionOf),
  });
  const later = urgent.slice(IN_VIEW.sections);
  const listed = (some: Incident[]) => (some.length > 0 ? [tableOf(some, view)] : []);
  return {
    ...verdictOf(answer, view),
    blocks: [
      text(`${counted(incidents.length, 'incident')} in ${counts.judged} series. ${dateLine(jobs)}`),
      ...healthBlocks(answer.health),
      ...aside(view.staleness, caveatOf(unjudged, answer.leftOut)),
      ...listed(urgent.length > 1 ? urgent.slice(0, IN_VIEW.incidents) : []),
      sections(urgent.slice(0, IN_VIEW.sections)),
      ...fold(
        `${later.length} more that are open or known`,
        later.length,
        ...listed(urgent.slice(IN_VIEW.incidents)),
        sections(later)
      ),
      ...fold(
        `${others.length} that improved, recovered, were decided on or are of retired jobs`,
        others.length,
        ...listed(others),
        sections(others)
      ),
      ...caveatBlocks(unjudged, warnings),
    ],
  };
}

/** Whether the data can be trusted comes before what it says. */
function healthBlocks(jobs: JobHealth[]): Block[] {
  const rows = jobs
    .filter(needsAttention)
    .map((health): Span[] => [
      { text: health.state, tone: health.state === 'failing' ? 'bad' : 'unsure' },
      health.job,
      problemsOf(health).join(' '),
    ]);
  return rows.length > 0
    ? [{ type: 'table', columns: [{ title: 'State' }, { title: 'Job' }, { title: 'Problems', role: 'name' }], rows }]
    : [];
}

function dateLine(jobs: JobFindings[]): string {
  const newest = max(jobs, ({ span }) => span?.newest);
  const written = `Written on ${minuteOf(Date.now())}`;
  return newest === undefined ? `${written}.` : `${written}, when the newest run was from ${minuteOf(newest)}.`;
}

/** It is about all that is unresolved, whatever statuses the report lists. */
function verdictOf(
  { unresolved, counts, unjudged, jobs, health }: IncidentsAnswer,
  view: View
): Omit<Report, 'blocks'> {
  const { open, known } = unresolved;
  const subject = jobs.length === 1 ? jobs[0].job : counted(jobs.length, 'job');
  if (counts.judged === 0 && open + known === 0) {
    return { title: `Nothing could be judged in ${subject}`, tone: 'unsure' };
  }
  const doubts = [
    known > 0 && `${known} known`,
    (unjudged.length > 0 || health.some(({ isFailing, state }) => isFailing && state !== 'retired')) &&
      'not all was judged',
    view.staleness && 'newer runs may be missing',
  ].filter(Boolean);
  const found = `${open > 0 ? counted(open, 'open incident') : 'No open incident'} in ${subject}`;
  return {
    title: [found, ...doubts].join(', and '),
    tone: open > 0 ? 'bad' : doubts.length > 0 ? 'unsure' : 'good',
  };
}

/** Metrics with the same labels and unit, such as a latency and its simple form, share one chart. */
function chartedOf(incident: Incident): Member[] {
  return firstOfEach(measurementsOf(incident), ({ job, metric, labels, unit }) => [
    job,
    formatLabels(labels) || metric,
    unit,
  ]);
}

function tableOf(incidents: Incident[], { pageOf }: View): Block {
  return {
    type: 'table',
    columns: [{ title: 'Status' }, { title: 'Incident', role: 'name' }, ...numberColumns('Since', 'Series')],
    rows: incidents.map((incident) => [
      badgeOf(incident),
      { text: incident.title, url: pageOf?.(incident.id) ?? `#${incident.id}` },
      dayOf(incident.since),
      String(incident.seriesCount),
    ]),
  };
}

function toSection(incident: Incident, charts: Map<Member, Chart>, settings: Settings, { pageOf }: View): Section {
  const { id, title, members, jobs, since, sloAtRisk, decision, reopened } = incident;
  const decided =
    decision && `${reopened ? `It was ${decision.status}, and has got worse` : `Marked ${decision.status}`}. `;
  const link = decision?.link ? [' ', { text: decision.link, url: decision.link }] : [];
  const drawn = chartedOf(incident).flatMap((member) => charts.get(member) ?? []);
  const advice = text('In place of known, it can be accepted or ignored.');
  return {
    id,
    title,
    badge: badgeOf(incident),
    blocks: [
      text(
        `Since ${dayOf(since)}, in ${incident.seriesCount} series${jobs.length > 1 ? ` of ${listSome(jobs)}` : ''}. `,
        sloAtRisk ? `The SLO ${sloAtRisk} is at risk. ` : '',
        'Incident ',
        { text: id, url: pageOf?.(id) },
        '.'
      ),
      ...(decided ? [text(decided, decision.note ?? '', ...link)] : []),
      { type: 'charts', charts: drawn },
      { type: 'list', title: 'Suspects', items: suspectsOf(incident, settings) },
      ...fold('What moved', members.length, membersTable(incident)),
      ...fold('Decide on it', Number(isUnresolved(incident)), advice, {
        type: 'command',
        text: triageCommand(incident),
      }),
    ],
  };
}

/** What was seen to differ goes before what is guessed. */
function suspectsOf(incident: Incident, settings: Settings): Span[][] {
  const { range, differences, candidates, next } = incident;
  const commits = rangeText(incident);
  const runs = ['after run ', ...runSpans(range.good, settings), ', up to run ', ...runSpans(range.bad, settings)];
  return [
    ...differences.map((difference) => [`Also differs: ${differenceText(difference)}`]),
    ...candidates
      .slice(0, IN_VIEW.candidates)
      .map((each) => ['Perhaps ', { text: candidateText(each), url: each.link }, `. ${each.why}`]),
    commits ? ['Commits: ', { text: commits, url: range.link }, ', ', ...runs] : ['Whatever changed ', ...runs],
    ...(next ? [[`Next, ${nextText(next)}`]] : []),
  ];
}

function membersTable(incident: Incident): Block {
  const { jobs } = incident;
  return {
    type: 'table',
    columns: [
      { title: 'Verdict' },
      { title: 'Series', role: 'name' },
      ...numberColumns('Change', 'Before', 'After', 'Since'),
    ],
    rows: incident.members.map((member) => [
      { text: verdictText(member), tone: toneOf(member) },
      seriesTitle(member) + (jobs.length > 1 ? ` in ${member.job}` : ''),
      ...(isChange(member)
        ? [formatDelta(member.delta), valueText(member.before, member.unit), valueText(member.after, member.unit)]
        : ['', '', '']),
      { text: dayOf(member.firstRun.start), url: member.firstRun.link },
    ]),
  };
}
