import { group, groups, sum } from 'd3-array';
import { isProfile } from '../model/profile';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { pickMetrics, type MetricPick, type Selectable } from '../model/selector';
import { seriesKey } from '../model/series';
import type { Engine, Progress, QueryContext } from './engine';
import { checkMetrics, explainSelection } from './explainMistakes';
import { describeSplit, proposeSplit } from './proposeSplit';
import { readMetric, seriesIn, type MetricRead } from './readMetric';
import { metricsOf, selectRuns, type JobRuns, type RunRequest } from './selectRuns';
import { toSeries, type Series, type SeriesOrigin } from './series';
import { seriesShape, type SeriesRequest, type SeriesShape } from './seriesShape';
import { splitJobs, splitLabelNames, type JobPart } from './splitRuns';

export type Selection = RunRequest & SeriesRequest & Pick<Query, 'metrics'>;

/** One metric of one job, or of a part of its runs where they are split, about to be read. */
export interface MetricPlan extends SeriesOrigin, Pick<JobPart, 'whole' | 'selected'> {
  shape: SeriesShape;
}

export async function planSeries(
  engine: Engine,
  selection: Selection,
  context: QueryContext
): Promise<{ jobs: JobRuns[]; plans: MetricPlan[] }> {
  const jobs = await selectRuns(engine, selection, context);
  return { jobs, plans: await planMetrics(engine, selection, jobs, context) };
}

export async function planMetrics(
  engine: Engine,
  selection: Selection,
  jobs: JobRuns[],
  context: QueryContext
): Promise<MetricPlan[]> {
  await checkMetrics(engine, selection.metrics, jobs, context);
  return (await splitJobs(engine, jobs, context)).flatMap(({ split, whole, own, selected }) =>
    groups(picksOf(engine, selection.metrics, whole), ({ metric }) => metric).flatMap(([metric, picks]) => {
      const runs = own.runs.filter((run) => run.metrics.includes(metric));
      const [{ job }, { across, groupBy }] = [whole, selection];
      // "Group by" folds within a run, so it cannot join what a split keeps apart.
      const kept = groupBy.length > 0 ? [...groupBy, ...splitLabelNames(split)] : [];
      const shape = seriesShape({ ...selection, groupBy: kept }, picks);
      return runs.length > 0 ? { job, metric, split, runs, across, shape, whole, selected } : [];
    })
  );
}

/** No names means every metric, and of the profiles what a watch names. */
function picksOf({ watches }: Engine, names: string[], { job, runs }: JobRuns): MetricPick[] {
  const available = metricsOf(runs);
  const watched = (names.length > 0 ? [] : available.filter(isProfile)).flatMap((metric) =>
    watches.over(job.sources, metric).map(({ stats, where }) => ({ metric, stats, filters: where }))
  );
  return [...pickMetrics(names, available), ...watched];
}

/** A plan's series. `along` lines them up with other runs than those that have the metric. */
export async function readSeries(
  engine: Engine,
  plan: MetricPlan & Pick<MetricRead, 'onRuns'>,
  context: QueryContext,
  along: Run[] = plan.runs
): Promise<Series[]> {
  const positions = new Map(plan.runs.map((run, position) => [run, position]));
  const isAligned = along.length === plan.runs.length && along.every((run, position) => run === plan.runs[position]);
  const sampled = (await readMetric(engine, plan, context)).map(({ id, samples }) => ({
    id,
    samples: isAligned ? samples : along.map((run) => samples[positions.get(run) ?? -1]),
  }));
  const series = toSeries(sampled, { ...plan, runs: along });
  const proposal = proposeSplit(series);
  if (proposal) {
    context.warn({ code: 'mixed-runs', message: describeSplit(proposal) });
  }
  return series;
}

/** Gives what was folded into a series by "group by", or else the series itself: selectors apply before folding. */
export async function unfold(
  engine: Engine,
  plan: MetricPlan,
  context: QueryContext
): Promise<(series: Series) => Array<Selectable & { unit: string }>> {
  const {
    job,
    metric,
    shape: { wants, regroup },
  } = plan;
  if (!regroup) {
    return (series) => [series];
  }
  const ids = (await seriesIn(engine, plan, context)).filter(wants);
  const members = ids.map((id) => ({ ...id, job: job.name, sourceJobs: job.sources, metric }));
  const byGroup = group(members, (member) => seriesKey(regroup(member)));
  return (series) => byGroup.get(seriesKey(series)) ?? [series];
}

/** Selects runs, then names, filters and folds their results. `onArrival` can look at the series so far. */
export async function loadSeries(
  engine: Engine,
  selection: Selection,
  context: QueryContext,
  onArrival?: (soFar: () => Series[], progress: Progress) => void
): Promise<Series[]> {
  const { plans } = await planSeries(engine, selection, context);
  const total = sum(plans, ({ runs }) => runs.length);
  let done = 0;
  const partial: Array<() => Series[]> = [];
  const perMetric = await Promise.all(
    plans.map((plan, index) => {
      const onRuns: MetricRead['onRuns'] = (count, soFar) => {
        done += count;
        partial[index] = () => toSeries(soFar(), plan);
        context.onProgress?.({ done, total });
        onArrival?.(() => partial.flatMap((see) => see()), { done, total });
      };
      return readSeries(engine, { ...plan, onRuns }, context);
    })
  );
  const series = perMetric.flat();
  await explainSelection(engine, selection, series, plans, context);
  return series;
}
