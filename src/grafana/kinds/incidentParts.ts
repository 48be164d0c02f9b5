/** One incident, a part for each panel. */
import type { DataFrame } from '@grafana/data';
import { counted } from '../../answers/columns';
import { standingOf } from '../../answers/changes';
import { candidateText, differenceText, triageCommand } from '../../answers/incidents';
import type { Sheet } from '../../answers/kind';
import { trend } from '../../answers/trend';
import { isChange, type Member } from '../../incidents/group';
import type { Incident } from '../../incidents/incident';
import type { Query } from '../../model/query';
import { isSameSeries } from '../../series/series';
import { firstOfEach, titleOf } from '../frames/brief';
import { withNotices } from '../frames/notices';
import { sheetFrames } from '../frames/sheetFrame';
import { trendFrames } from '../frames/trendFrames';
import type { PanelContext } from './queryKind';

/** More show more of a wide incident, and make a chart that nobody can read. */
const CHARTED = 8;

export function incidentPart(panel: PanelContext, query: Query, incident: Incident): Promise<DataFrame[]> {
  const table = <Row>(sheet: Sheet<Row>, whyEmpty?: string) =>
    sheetFrames(incident.id, sheet, { panel, query }, [], whyEmpty);
  switch (query.incidents.part) {
    case 'members':
      return table(membersSheet(incident));
    case 'suspects':
      return table(
        suspectsSheet(incident),
        'Nothing else differed between the runs, and no commits were ranked: that takes "perftrends index --repo".'
      );
    case 'decision':
      return table(decisionSheet(incident, panel.engine.results.address));
    default:
      return chartOf(panel, query, incident);
  }
}

/** The worst measurements, each at one stat. Those of other units would each take an axis, so two units are drawn. */
async function chartOf(
  { engine, scope, request }: PanelContext,
  query: Query,
  { members }: Incident
): Promise<DataFrame[]> {
  const measurements = firstOfEach(members, ({ job, metric, labels }) => [job, metric, labels]);
  const units = [...new Set(measurements.map(({ unit }) => unit))].slice(0, 2);
  const drawn = measurements.filter(({ unit }) => units.includes(unit)).slice(0, CHARTED);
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
    legend: ({ job, labels, stat, metric }) => `${titleOf({ labels, stat, metric })} · ${job}`,
    alwaysNamed: [],
    range: [request.range.from.valueOf(), request.range.to.valueOf()],
  });
  const left = measurements.length - drawn.length;
  return withNotices(
    frames,
    left > 0 ? [{ message: `${counted(left, 'smaller measurement')} of this incident: see its table.` }] : []
  );
}

function membersSheet({ members }: Incident): Sheet<Member> {
  const level = (title: string, key: 'before' | 'after') => ({
    title,
    value: (member: Member) => (isChange(member) ? member[key] : undefined),
    unit: ({ unit }: Member) => unit,
  });
  return {
    rows: members,
    columns: [
      {
        title: 'Verdict',
        value: (member) => (isChange(member) ? standingOf(member) : member.kind),
        colours: { regression: 'red', improvement: 'green', change: 'orange', vanished: 'orange' },
        width: 115,
      },
      { title: 'Change', type: 'percent', value: (member) => (isChange(member) ? member.delta : undefined) },
      {
        title: 'Series',
        value: titleOf,
        chart: (member) => ({ ...member, time: member.firstRun.start }),
        minWidth: 280,
      },
      { title: 'Job', value: ({ job }) => job, width: 170 },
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

/** What was seen to differ goes before what is guessed. */
function suspectsSheet({
  differences,
  candidates,
}: Incident): Sheet<{ sort: string; text: string; why: string; link?: string }> {
  return {
    rows: [
      ...differences.map((each) => ({
        sort: 'difference',
        text: differenceText(each),
        why: 'Between the last good run and the first bad one.',
      })),
      ...candidates.map((each) => ({ sort: 'candidate', text: candidateText(each), why: each.why, link: each.link })),
    ],
    columns: [
      { title: 'Sort', value: ({ sort }) => sort, width: 100 },
      {
        title: 'Suspect',
        value: ({ text }) => text,
        link: { title: 'Open the commit', field: 'commitLink', url: ({ link }) => link },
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
