/** Series as alerts see them. Live evaluation and replay both start here, so they cannot disagree. */
import type { AlertOptions } from '../analysis/alertEpisodes';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { compileBaselines } from '../incidents/baseline';
import type { QueryContext, Engine } from '../series/engine';
import { detectionFor } from '../answers/changes';
import { planSeries } from '../series/loadSeries';
import { readMetric } from '../series/readMetric';
import type { JobRuns } from '../series/selectRuns';
import { toSeries, type Series } from '../series/series';
import type { Watch } from './config';
import type { Watches } from './watches';

/** Runs read from before the ones that are judged: as many as the detector looks back on. */
export const CONTEXT_RUNS = 250;

export interface WatchedSeries {
  /** Over each run of its job that left results. Excluded runs, and those before an accepted level, are gaps. */
  series: Series;
  watch: Watch;
  /** Absent where no direction is known to be the bad one. */
  options?: AlertOptions;
}

/** Gives a function for each metric that reads its series, so that only one metric need be in memory. */
export async function planWatched(
  engine: Engine,
  watches: Watches,
  query: Query,
  context: QueryContext
): Promise<Array<() => Promise<WatchedSeries[]>>> {
  const selected = new Map<string, JobRuns>();
  const plans = await planSeries(engine, query, context, {
    historyRuns: CONTEXT_RUNS,
    onlyMetric(metric, ofJob) {
      selected.set(ofJob.job.name, ofJob);
      return watches.over(ofJob.job, metric).length > 0;
    },
  });
  const baselineOf = compileBaselines(engine.settings.accepted);
  const detection = detectionFor(engine, query);

  function asWatched(series: Series, watch: Watch): WatchedSeries {
    const baseline = baselineOf(series);
    const counts = (run: Run, position: number) => position >= baseline && !watch.excludedRuns.includes(run.id);
    const values = series.runs.map((run, position) => (counts(run, position) ? series.values[position] : null));
    const worse = watch.direction === 'worse' ? series.better && WORSE[series.better] : watch.direction;
    const options = worse && {
      worse,
      maxAgeRuns: watch.maxAgeRuns,
      sensitivity: query.detection.sensitivity ?? watch.sensitivity ?? detection.sensitivity,
      minSize: query.detection.minSize ?? watch.minSize ?? detection.minSize,
    };
    return { series: { ...series, values }, watch, options };
  }

  return [...selected.values()].flatMap((ofJob) => {
    // Counting the job's runs, not the metric's, lets an alert age out when its metric is no longer measured.
    const history = ofJob.history.filter(hasResults);
    const runs = [...history, ...ofJob.runs.filter(hasResults)];
    return plans
      .filter(({ job }) => job === ofJob.job)
      .map((plan) => async () => {
        const positions = new Map(plan.runs.map((run, position) => [run, position]));
        const sampled = (await readMetric(engine, plan, context)).map(({ id, samples }) => ({
          id,
          samples: runs.map((run) => samples[positions.get(run) ?? -1]),
        }));
        return toSeries(sampled, { ...plan, runs, visibleFrom: history.length }).flatMap((series) => {
          const watch = watches.of(series);
          return watch ? asWatched(series, watch) : [];
        });
      });
  });
}

const WORSE = { lower: 'up', higher: 'down' } as const;

export function hasResults(run: Run): boolean {
  return run.metrics.length > 0;
}
