/** Load: a job's runs in order, and its series with broken values made gaps. It knows nothing of statistics. */
import type { JobFindings } from '../model/finding';
import { LIMITS } from '../model/limits';
import type { Query } from '../model/query';
import type { Selectable } from '../model/selector';
import type { Watch } from '../model/watches';
import { withoutBrokenValues, type MeasuredSeries } from '../series/brokenValues';
import type { Engine, QueryContext } from '../series/engine';
import { planMetrics, readSeries, unfold, type MetricPlan } from '../series/loadSeries';
import { lostRuns } from '../series/readMetric';
import { hasResults, selectRuns, type JobRuns } from '../series/selectRuns';
import { findLateRuns, inOrder } from './ancestry';

export interface JobHistory extends JobRuns {
  plans: MetricPlan[];
  lateRuns?: Record<string, number>;
}

/**
 * All of each job's history up to `context.to`, wherever the query's own window begins: a regression is open however old
 * it is, and a start that moved would rename incidents. `storedOrder` gives a job's late runs where there is no clone.
 */
export async function loadHistories(
  engine: Engine,
  query: Query,
  context: QueryContext,
  storedOrder: (job: string) => JobHistory['lateRuns']
): Promise<JobHistory[]> {
  const whole = { ...query, runs: { ...query.runs, last: LIMITS.runs } };
  const selected = await selectRuns(engine, whole, { ...context, from: undefined, isLight: true });
  const jobs: Array<Omit<JobHistory, 'plans'>> = [];
  for (const own of selected) {
    jobs.push(await byAncestry(engine, own, storedOrder(own.job.name)));
  }
  const plans = await planMetrics(engine, whole, jobs, context);
  return jobs.map((own) => ({ ...own, plans: plans.filter(({ job }) => job === own.job) }));
}

export const storedOrderOf = (stored: JobFindings[]) => (name: string) =>
  stored.find(({ job }) => job === name)?.lateRuns;

/** In the order of their commits: as the engine's clone has it, or else as an index `stored` it. */
async function byAncestry({ repository }: Engine, { job, runs }: JobRuns, stored: JobHistory['lateRuns']) {
  const ancestry = await repository?.ancestry(runs.flatMap(({ commit }) => commit ?? []));
  const lateRuns = ancestry ? findLateRuns(runs, ancestry) : stored;
  return { job, runs: inOrder(runs, lateRuns), lateRuns };
}

/** The same, for a caller that has not read the job's stored findings. */
export async function inCommitOrder(engine: Engine, selected: JobRuns, context: QueryContext): Promise<JobRuns> {
  const stored = await engine.results.findings?.([selected.job.name], context);
  return byAncestry(engine, selected, stored?.at(0)?.lateRuns);
}

/** It has an entry for each run of its job that left results, so that it can be missing from some. */
export interface LoadedSeries extends MeasuredSeries {
  /** The series that "group by" folded into it. */
  parts?: Selectable[];
  /** Absent where nothing alerts on it. */
  watch?: Watch;
}

export async function loadMetric(engine: Engine, plan: MetricPlan, context: QueryContext): Promise<LoadedSeries[]> {
  const lost = new Set(await lostRuns(engine, plan, context));
  const along = plan.selected.runs.filter(
    (run) => !lost.has(run) && (hasResults(run) || run.metrics.includes(plan.metric))
  );
  const reported = await readSeries(engine, plan, context, along);
  const partsOf = await unfold(engine, plan, context);
  return reported.map((series) => {
    const parts = partsOf(series);
    const watch = parts.map(engine.watches.of).find(Boolean);
    const measured = withoutBrokenValues(series);
    const values = watch?.excludedRuns.length
      ? measured.values.map((value, run) => (watch.excludedRuns.includes(series.runs[run].id) ? null : value))
      : measured.values;
    // Not a spread, which Node 20 takes twenty times as long over where fields are added.
    return Object.assign(measured, { values, parts: plan.shape.regroup && parts, watch });
  });
}
