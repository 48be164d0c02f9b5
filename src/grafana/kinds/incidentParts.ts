/** One incident, a part for each panel. */
import type { DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import { counted } from '../../answers/columns';
import {
  candidateText,
  differenceText,
  nextText,
  rangeText,
  triageCommand,
  type IncidentsAnswer,
} from '../../answers/incidents';
import type { Sheet } from '../../answers/kind';
import { trend } from '../../answers/trend';
import { measurementsOf, seriesTitle, VERDICT_COLOURS, verdictText } from '../../answers/wording';
import type { Incident, Member } from '../../incidents/incident';
import { isChange } from '../../model/finding';
import { runsText } from '../../incidents/title';
import { isoTime } from '../../model/formatTime';
import type { Query } from '../../model/query';
import type { RunRef } from '../../model/run';
import { isSameSeries } from '../../series/series';
import { jobColumn } from '../frames/brief';
import { withNotice } from '../frames/notices';
import { sheetFrames } from '../frames/sheetFrame';
import { trendFrames } from '../frames/trendFrames';
import type { PanelContext } from './queryKind';

/** More show more of a wide incident, and make a chart that nobody can read. */
const CHARTED = 8;
/** Times the first line on its axis. More draw more, and leave less of that line's step to see. */
const TALLEST = 6;

export const loadExplanation = () => import(/* webpackChunkName: "explanation" */ './explanationParts');

export async function incidentPart(panel: PanelContext, query: Query, answer: IncidentsAnswer): Promise<DataFrame[]> {
  const [incident] = answer.incidents;
  const table = <Row>(sheet: Sheet<Row>) => sheetFrames(incident.id, sheet, { panel, query }, []);
  switch (query.incidents.part) {
    case 'step':
      return (await import(/* webpackChunkName: "step" */ './stepFrame')).stepFrames(panel, query, answer);
    case 'members':
      return table(membersSheet(incident));
    case 'suspects':
      return table(suspectsSheet(incident));
    case 'explanation':
    case 'spread':
    case 'functions':
    case 'flame':
      return (await loadExplanation()).explanationPart(panel, query, answer);
    case 'decision':
      return table(decisionSheet(incident, panel.engine.results.address));
    default:
      return chartOf(panel, query, incident);
  }
}

/** Those that can share a chart with the first: it has two axes, and a far larger line would press the others flat. */
function chartable(measurements: Member[]): Member[] {
  const isCurrent = ({ status }: Member) => status !== 'recovered' || measurements[0].status === 'recovered';
  const heightOf = (member: Member) => (isChange(member) ? Math.max(member.before, member.after) : NaN);
  const axes = groups(measurements.filter(isCurrent), ({ unit }) => unit).slice(0, 2);
  const fitting = axes.flatMap(([, alike]) => alike.filter((each) => !(heightOf(each) > TALLEST * heightOf(alike[0]))));
  return measurements.filter((member) => fitting.includes(member)).slice(0, CHARTED);
}

/** The worst measurements, each at one stat. */
async function chartOf(
  { engine, scope, request, uid }: PanelContext,
  query: Query,
  incident: Incident
): Promise<DataFrame[]> {
  const measurements = measurementsOf(incident);
  const drawn = chartable(measurements);
  const perMember = drawn.map(async (member) => {
    const filters = Object.entries(member.labels).map(([label, value]) => ({
      label,
      operator: '=' as const,
      values: [value],
    }));
    const own: Query = {
      ...query,
      jobs: [member.job],
      metrics: [member.metric],
      stats: [member.stat],
      filters,
      overlays: ['levels', 'slo'],
    };
    return (await trend(engine, own, { ...scope, onProgress: undefined })).series.filter((series) =>
      isSameSeries(series, member)
    );
  });
  const series = (await Promise.all(perMember)).flat();
  const frames = trendFrames(series, {
    // The job comes first, since a long legend loses its end.
    legend: (each) => (incident.jobs.length > 1 ? `${each.job} · ` : '') + seriesTitle(each),
    alwaysNamed: [],
    uid,
    range: [request.range.from.valueOf(), request.range.to.valueOf()],
  });
  const left = measurements.length - drawn.length;
  const text = `The table of its series has ${counted(left, 'more measurement')}.`;
  return left > 0 ? withNotice(frames, { severity: 'info', text }) : frames;
}

function membersSheet(incident: Incident): Sheet<Member> {
  const level = (title: string, key: 'before' | 'after') => ({
    title,
    value: (member: Member) => (isChange(member) ? member[key] : undefined),
    unit: ({ unit }: Member) => unit,
  });
  return {
    rows: incident.members,
    columns: [
      {
        title: 'Verdict',
        value: verdictText,
        colours: VERDICT_COLOURS,
        width: 115,
      },
      { title: 'Change', type: 'percent', value: (member) => (isChange(member) ? member.delta : undefined) },
      {
        title: 'Series',
        value: seriesTitle,
        chart: (member) => ({ ...member, time: member.firstRun.start }),
        minWidth: 280,
      },
      ...(incident.jobs.length > 1 ? [jobColumn(incident.members)] : []),
      level('Before', 'before'),
      level('After', 'after'),
      {
        title: 'Since',
        type: 'time',
        value: ({ firstRun }) => firstRun.start,
        link: { title: 'Open the first shifted run', field: 'runLink', url: ({ firstRun }) => firstRun.link },
      },
    ],
  };
}

interface Suspect {
  sort: string;
  text: string;
  why: string;
  link?: string;
}

/** What was seen to differ goes before what is guessed, and the range that holds any other cause comes last. */
function suspectsSheet(incident: Incident): Sheet<Suspect> {
  const { differences, candidates, range, next } = incident;
  const minuteOf = ({ start }: RunRef) => isoTime(start).slice(0, 16).replace('T', ' ');
  const isUnranked = candidates.length === 0 && (!range.afterCommit || range.afterCommit !== range.upToCommit);
  return {
    rows: [
      ...differences.map((each) => ({
        sort: 'difference',
        text: differenceText(each),
        why: 'Between the last good run and the first bad one.',
      })),
      ...candidates.map((each) => ({ sort: 'candidate', text: candidateText(each), why: each.why, link: each.link })),
      {
        sort: 'range',
        text: rangeText(incident) ?? `${minuteOf(range.good)} to ${minuteOf(range.bad)} UTC`,
        why: `It began ${runsText(incident)}.`,
        link: range.link,
      },
      ...(next ? [{ sort: 'next', text: next.commit, why: `Next, ${nextText(next)}` }] : []),
      ...(isUnranked
        ? [{ sort: '', text: 'No commits were ranked.', why: 'That takes "perftrends index --repo CLONE".' }]
        : []),
    ],
    columns: [
      { title: 'Sort', value: (suspect) => suspect.sort, width: 100 },
      {
        title: 'Suspect',
        value: ({ text }) => text,
        link: { title: 'Open in the repository', field: 'commitLink', url: ({ link }) => link },
        minWidth: 300,
      },
      { title: 'Why', value: ({ why }) => why, minWidth: 300 },
    ],
  };
}

const DECISIONS = [
  ['known', 'Someone is on it'],
  ['accepted', 'It is the new baseline'],
  ['ignored', 'It is not real'],
] as const;

function decisionSheet(incident: Incident, address: string): Sheet<(typeof DECISIONS)[number]> {
  // A source that was provisioned without its address goes by the data source's name.
  const source = /^(\w+:\/)?\//.test(address) ? address : 'SOURCE';
  const quoted = /^[\w:/.@-]+$/.test(source) ? source : `'${source.replaceAll("'", "'\\''")}'`;
  return {
    rows: [...DECISIONS],
    columns: [
      { title: 'If', value: ([, meaning]) => meaning, width: 180 },
      {
        title: 'Run',
        value: ([status]) => triageCommand(incident, quoted).replace('--as known', `--as ${status}`),
        minWidth: 500,
      },
    ],
  };
}
