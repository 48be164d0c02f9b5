import { groups, sum } from 'd3-array';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import type { QueryContext, Engine, Progress } from './engine';
import { explainNoSeries, warnOfUnknownGroups } from './explainMistakes';
import { readMetric, type MetricRead } from './readMetric';
import { checkMetrics, pickMetrics } from './selectMetrics';
import { selectRuns, type JobRuns, type RunRequest } from './selectRuns';
import { toSeries, type Series, type SeriesOrigin } from './series';
import { seriesShape, type SeriesRequest, type SeriesShape } from './seriesShape';

export type Selection = RunRequest & SeriesRequest & Pick<Query, 'metrics'>;

export interface LoadOptions {
  /** Also reads this many runs from before the selected ones. */
  historyRuns?: number;
  /** Narrows the query's metrics before any is read. */
  onlyMetric?(metric: string, selected: JobRuns): boolean;
  /** Called as runs arrive, with a way to see the series so far. */
  onArrival?(soFar: () => Series[], progress: Progress): void;
}

/** One metric of one job, about to be read. */
export interface MetricPlan extends SeriesOrigin {
  shape: SeriesShape;
}

export async function planSeries(
  engine: Engine,
  selection: Selection,
  context: QueryContext,
  options: LoadOptions = {}
): Promise<MetricPlan[]> {
  const selected = await selectRuns(engine, selection, context, options.historyRuns);
  await checkMetrics(engine, selection.metrics, selected, context);
  return selected.flatMap((ofJob) =>
    groups(pickMetrics(selection.metrics, ofJob.runs), ({ metric }) => metric)
      .filter(([metric]) => options.onlyMetric?.(metric, ofJob) ?? true)
      .map(([metric, picks]) => {
        const hasMetric = (run: Run) => run.metrics.includes(metric);
        const history = ofJob.history.filter(hasMetric);
        const runs = [...history, ...ofJob.runs.filter(hasMetric)];
        const shape = seriesShape(selection, picks);
        return { job: ofJob.job, metric, runs, visibleFrom: history.length, across: selection.across, shape };
      })
  );
}

/** Selects runs, then names, filters and folds their results. */
export async function loadSeries(
  engine: Engine,
  selection: Selection,
  context: QueryContext,
  options: LoadOptions = {}
): Promise<Series[]> {
  const plans = await planSeries(engine, selection, context, options);
  const total = sum(plans, ({ runs }) => runs.length);
  let done = 0;
  const partial: Array<() => Series[]> = [];
  const perMetric = await Promise.all(
    plans.map(async (plan, index) => {
      const onRuns: MetricRead['onRuns'] = (count, soFar) => {
        done += count;
        partial[index] = () => toSeries(soFar(), plan);
        context.onProgress?.({ done, total });
        options.onArrival?.(() => partial.flatMap((see) => see()), { done, total });
      };
      return toSeries(await readMetric(engine, { ...plan, onRuns }, context), plan);
    })
  );
  const series = perMetric
    .flat()
    .filter(({ values, visibleFrom }) => values.findLastIndex((value) => value !== null) >= visibleFrom);
  if (series.length === 0 && plans.length > 0) {
    context.warn({ message: await explainNoSeries(engine, selection, plans, context) });
  } else if (series.length > 0) {
    await warnOfUnknownGroups(engine, selection.groupBy, series, plans, context);
  }
  return series;
}
