import { parseTime } from '../model/parseTime';
import type { Query, Side } from '../model/query';
import { listSome } from '../model/suggest';
import { compareSeries, type Comparison } from './compareSeries';
import { startAsking, type Answer, type Ask, type Asking, type Engine } from './engine';
import { loadSeries } from './loadSeries';
import type { Series } from './series';

export interface ComparisonAnswer extends Answer, Comparison {}

/** Compares two groups of runs. `baseEngine` reads the base side, where that is in another source. */
export async function compareRuns(
  engine: Engine,
  query: Query,
  ask: Ask,
  baseEngine = engine
): Promise<ComparisonAnswer> {
  const asking = startAsking(ask);
  const { base, new: next, correct } = query.comparison;
  const [before, after] = await Promise.all([
    loadSide(baseEngine, query, base, asking),
    loadSide(engine, query, next, asking),
  ]);
  const oneSource = baseEngine === engine;
  if (oneSource) {
    warnOfSharedRuns(before, after, asking);
  }
  const baseJobs = new Set(before.map(({ job }) => job));
  const newJobs = new Set(after.map(({ job }) => job));
  const sharesJobs = [...newJobs].some((job) => baseJobs.has(job));
  const byJob = sharesJobs && (baseJobs.size > 1 || newJobs.size > 1);
  const pooled = byJob ? [] : [baseJobs, newJobs].filter(({ size }) => size > 1);
  for (const jobs of pooled) {
    asking.warn({
      message: `The runs of ${listSome([...jobs])} are pooled on one side. If they are different tests, compare one job with one.`,
    });
  }
  return { ...compareSeries(before, after, { byJob, correct }, asking), warnings: asking.warnings() };
}

function loadSide(engine: Engine, query: Query, side: Side, asking: Asking): Promise<Series[]> {
  const runs = {
    last: side.last ?? query.runs.last,
    skip: side.skip,
    filters: [...query.runs.filters, ...side.filters],
    exclude: [...query.runs.exclude, ...side.exclude],
  };
  const jobs = side.jobs.length > 0 ? side.jobs : query.jobs;
  const from = side.from ? parseTime(side.from, 'start') : asking.from;
  const to = side.to ? parseTime(side.to, 'end') : asking.to;
  return loadSeries(engine, { ...query, jobs, runs }, { ...asking, from, to });
}

function warnOfSharedRuns(base: Series[], next: Series[], asking: Asking): void {
  const runsOf = (side: Series[]) =>
    new Set([...new Set(side.map(({ runs }) => runs))].flat().map(({ job, id }) => `${job}/${id}`));
  const inBase = runsOf(base);
  const shared = [...runsOf(next)].filter((run) => inBase.has(run));
  if (shared.length > 0) {
    asking.warn({
      message: `${shared.length} of the runs are on both sides, which hides differences. Narrow the base or the new side.`,
    });
  }
}
