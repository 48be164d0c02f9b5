import { parseTime } from '../model/parseTime';
import type { Query, Side } from '../model/query';
import { listSome } from '../model/suggest';
import { compareSeries, type Comparison } from '../series/compareSeries';
import { createContext, type Answer, type QueryScope, type QueryContext, type Engine } from '../series/engine';
import { loadSeries } from '../series/loadSeries';
import type { Series } from '../series/series';

export interface ComparisonAnswer extends Answer, Comparison {}

/** Compares two groups of runs. `baseEngine` reads the base side, where that is in another source. */
export async function compareRuns(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  baseEngine = engine
): Promise<ComparisonAnswer> {
  const context = createContext(scope);
  const { base, new: next, correct } = query.comparison;
  const [before, after] = await Promise.all([
    loadSide(baseEngine, query, base, context),
    loadSide(engine, query, next, context),
  ]);
  const oneSource = baseEngine === engine;
  if (oneSource) {
    warnOfSharedRuns(before, after, context);
  }
  const baseJobs = new Set(before.map(({ job }) => job));
  const newJobs = new Set(after.map(({ job }) => job));
  const sharesJobs = [...newJobs].some((job) => baseJobs.has(job));
  const byJob = sharesJobs && (baseJobs.size > 1 || newJobs.size > 1);
  const pooled = byJob ? [] : [baseJobs, newJobs].filter(({ size }) => size > 1);
  for (const jobs of pooled) {
    context.warn({
      message: `The runs of ${listSome([...jobs])} are pooled on one side. If they are different tests, compare one job with one.`,
    });
  }
  return { ...compareSeries(before, after, { byJob, correct }, context), warnings: context.warnings() };
}

function loadSide(engine: Engine, query: Query, side: Side, context: QueryContext): Promise<Series[]> {
  const runs = {
    last: side.last ?? query.runs.last,
    skip: side.skip,
    filters: [...query.runs.filters, ...side.filters],
    exclude: [...query.runs.exclude, ...side.exclude],
  };
  const jobs = side.jobs.length > 0 ? side.jobs : query.jobs;
  const from = side.from ? parseTime(side.from, 'start') : context.from;
  const to = side.to ? parseTime(side.to, 'end') : context.to;
  return loadSeries(engine, { ...query, jobs, runs }, { ...context, from, to });
}

function warnOfSharedRuns(base: Series[], next: Series[], context: QueryContext): void {
  const runsOf = (side: Series[]) =>
    new Set([...new Set(side.map(({ runs }) => runs))].flat().map(({ job, id }) => `${job}/${id}`));
  const inBase = runsOf(base);
  const shared = [...runsOf(next)].filter((run) => inBase.has(run));
  if (shared.length > 0) {
    context.warn({
      message: `${shared.length} of the runs are on both sides, which hides differences. Narrow the base or the new side.`,
    });
  }
}
