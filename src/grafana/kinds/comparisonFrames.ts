import type { DataFrame } from '@grafana/data';
import { extent } from 'd3-array';
import { compareRuns, comparisonSheet, selectSide, worstFirst } from '../../answers/compare';
import { firstOfEach } from '../../answers/wording';
import { NODE_GROUP } from '../../model/labels';
import type { Query } from '../../model/query';
import type { SeriesRef } from '../../model/series';
import { createContext } from '../../series/engine';
import { selectRuns, type JobRuns } from '../../series/selectRuns';
import { briefSheet, seriesInBrief } from '../frames/brief';
import { emptyFrames, sheetFrames } from '../frames/sheetFrame';
import type { ChartTarget } from '../frames/trendLink';
import { periodsOf } from '../periods';
import type { PanelContext } from './queryKind';

type Sides = [base: JobRuns[], next: JobRuns[]];

export async function comparisonFrames(panel: PanelContext, asked: Query): Promise<DataFrame[]> {
  const query = withPeriods(asked, panel);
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
  const whyEmpty =
    sideWithoutRuns(sides, query) ??
    (answer.warnings.length > 0 ? undefined : 'The two sides have no series in common.');
  if (query.layout !== 'brief') {
    return sheetFrames('Comparison', { ...full, columns }, { panel, query }, answer.warnings, whyEmpty);
  }

  const measurements = firstOfEach(rows, ({ job, metric, labels }) => [job, metric, labels]);
  // ClusterLoader2 reports some measurements under two metrics.
  const leading = firstOfEach(measurements, (row) => [row.job, row.labels, row.stat, row.base.center, row.new.center]);
  const sheet = briefSheet({ ...full, columns, rows: leading }, [
    { title: 'Finding', like: 'Verdict' },
    ...['Delta', ...seriesInBrief(rows), 'Base', 'New', 'p', 'n'],
  ]);
  return sheetFrames('Comparison', sheet, { panel, query }, answer.warnings, whyEmpty);
}

function withPeriods(query: Query, { request }: PanelContext): Query {
  const { base, new: next, changedAt: typed } = query.comparison;
  if (typed === undefined) {
    return query;
  }
  const { changedAt } = periodsOf(typed, request);
  const [to, from] = [changedAt, changedAt + 1].map((time) => new Date(time).toISOString());
  return { ...query, comparison: { ...query.comparison, base: { ...base, to }, new: { ...next, from } } };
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

/** Otherwise the reason given would be a list of the other side's series. */
function sideWithoutRuns(sides: Sides, { comparison }: Query): string | undefined {
  const [hasBase, hasNew] = sides.map((side) => side.some(({ runs }) => runs.length > 0));
  if (hasBase === hasNew) {
    return undefined;
  }
  return comparison.changedAt === undefined
    ? `The ${hasBase ? 'new' : 'base'} side has no runs.`
    : `No run of this time range started ${hasBase ? 'after' : 'before'} the change.`;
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
