/** A comparison as a panel shows it, which must not pass for more than it is. */
import type { DataFrame } from '@grafana/data';
import { extent, sort } from 'd3-array';
import { findChanges } from '../../answers/changes';
import { compareRuns, comparisonSheet, selectSide, worstFirst } from '../../answers/compare';
import { firstOfEach, sizeOf } from '../../answers/telling';
import type { Change } from '../../incidents/change';
import { NODE_GROUP } from '../../model/labels';
import type { Query } from '../../model/query';
import { seriesKey } from '../../model/series';
import type { ComparisonRow } from '../../series/compareSeries';
import { createContext } from '../../series/engine';
import { selectRuns, type JobRuns } from '../../series/selectRuns';
import type { SeriesRef } from '../../series/series';
import { briefSheet, seriesInBrief } from '../frames/brief';
import { emptyFrames, sheetFrames } from '../frames/sheetFrame';
import type { ChartTarget } from '../frames/trendLink';
import type { PanelContext } from './queryKind';

type Sides = [base: JobRuns[], next: JobRuns[]];

/** A smaller difference is not coloured, however sure; a larger one is not called the same, however unsure. */
export const NOTABLE = { whenSure: 0.03, whenUnsure: 0.2 };

const ORDER = [
  ['worse', 'worse in part'],
  ['different'],
  ['better'],
  ['shifted in part', 'too noisy'],
  ['too few runs'],
  ['slight'],
  ['same'],
];
const COLOURS = { worse: 'red', 'worse in part': 'red', different: 'orange', better: 'green' };

export async function comparisonFrames(panel: PanelContext, query: Query): Promise<DataFrame[]> {
  const sides: Sides = await Promise.all([runsOfSide(panel, query, 'base'), runsOfSide(panel, query, 'new')]);
  if (isOneSide(sides)) {
    const advice = 'Choose two different versions, jobs or commits. A list is empty where the runs record none.';
    return emptyFrames(query, [], `Both sides are the same runs. ${advice}`);
  }
  const answer = await compareRuns(panel.engine, query, panel.scope);
  const rows = worstFirst(answer.rows);
  const full = comparisonSheet({ ...answer, rows });
  const columns = full.columns.map(({ chart, ...column }) => ({
    ...column,
    chart: chart && ((row: (typeof full.rows)[number]) => bothSides(chart(row), sides)),
  }));
  const whyEmpty = answer.warnings.length > 0 ? undefined : 'The two sides have no series in common.';
  if (query.layout !== 'brief') {
    return sheetFrames('Comparison', { ...full, columns }, { panel, query }, answer.warnings, whyEmpty);
  }

  const shifts = await shiftsWithin(panel, query, sides[1]);
  const found = rows.map((row) => {
    const shift = row.verdict === 'same' ? shifts.get(keyOf(row)) : undefined;
    const levels = shift ?? { before: row.base.center, after: row.new.center, delta: row.delta };
    return { ...row, levels, isShift: shift !== undefined, finding: findingOf(row, shift) };
  });
  const ordered = sort(
    found,
    ({ finding }) => ORDER.findIndex((rank) => rank.includes(finding)),
    ({ levels }) => -sizeOf(levels.before, levels.after)
  );
  const measurements = firstOfEach(ordered, ({ job, metric, labels }) => [job, metric, labels]);
  // ClusterLoader2 reports some measurements under two metrics.
  const leading = firstOfEach(measurements, ({ job, labels, stat, levels }) => [
    job,
    labels,
    stat,
    levels.before,
    levels.after,
  ]);
  const sheet = briefSheet<(typeof found)[number]>({ ...full, columns, rows: leading }, [
    { title: 'Finding', value: ({ finding }) => finding, colours: COLOURS, width: 125 },
    { title: 'Delta', value: ({ levels }) => levels.delta },
    ...seriesInBrief(found),
    { title: 'Base', value: ({ levels }) => levels.before },
    { title: 'New', value: ({ levels }) => levels.after },
    { title: 'p', value: ({ isShift, p }) => (isShift ? undefined : p) },
    'n',
  ]);
  return sheetFrames('Comparison', sheet, { panel, query }, answer.warnings, whyEmpty);
}

function runsOfSide({ engine, scope }: PanelContext, query: Query, name: 'base' | 'new'): Promise<JobRuns[]> {
  return selectRuns(engine, ...selectSide(query, query.comparison[name], createContext(scope)));
}

/** As where the runs record no version, or the variables that choose the sides are empty or equal. */
function isOneSide(sides: Sides): boolean {
  const [base, next] = sides.map((side) =>
    side.flatMap(({ runs }) => runs.map(({ job, id }) => `${job}/${id}`)).join()
  );
  return base !== '' && base === next;
}

function bothSides(series: SeriesRef, [base, next]: Sides): ChartTarget {
  const own = (side: JobRuns[]) => side.filter(({ job }) => job.name === series.job);
  const bases = own(base).length > 0 ? own(base) : base;
  const otherJobs = bases.map(({ job }) => job.name).filter((name) => name !== series.job);
  const [from = 0, to = 0] = extent([...bases, ...own(next)].flatMap(({ runs }) => runs.map(({ start }) => start)));
  // Two clouds name their node groups differently.
  const { [NODE_GROUP]: _, ...anyGroup } = series.labels;
  return { ...series, labels: otherJobs.length > 0 ? anyGroup : series.labels, otherJobs, span: [from, to] };
}

const keyOf = (series: SeriesRef) => JSON.stringify([series.job, series.metric, seriesKey(series)]);

/** The open changes that began among the new side's runs. A median hides one that fewer than half of them show. */
async function shiftsWithin(
  { engine, scope }: PanelContext,
  query: Query,
  next: JobRuns[]
): Promise<Map<string, Change>> {
  const perJob = next
    .filter(({ runs }) => runs.length > 1)
    .map(async ({ job, runs: [first, ...later] }) => {
      const within = { signal: scope.signal, from: first.start, to: later.at(-1)?.start };
      const { changes } = await findChanges(engine, { ...query, jobs: [job.name] }, within);
      return changes.filter(({ status, firstRun }) => status === 'open' && later.some(({ id }) => id === firstRun.id));
    });
  return new Map((await Promise.all(perJob)).flat().map((change) => [keyOf(change), change]));
}

function findingOf({ verdict, delta }: ComparisonRow, shift: Change | undefined): string {
  if (shift) {
    return shift.verdict === 'regression' ? 'worse in part' : 'shifted in part';
  }
  switch (verdict) {
    case 'too-few-runs':
      return 'too few runs';
    case 'same':
      return Math.abs(delta ?? 0) > NOTABLE.whenUnsure ? 'too noisy' : 'same';
    default:
      return Math.abs(delta ?? Infinity) < NOTABLE.whenSure ? 'slight' : verdict;
  }
}
