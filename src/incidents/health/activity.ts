/** What a job's runs and series say of its health. An index stores it with the findings. */
import { max, pairs, quantile, range, sort } from 'd3-array';
import { MIN_VALUES } from '../../analysis/detectShifts';
import { MIN_RUNS } from '../../analysis/shifts/signal';
import { TUNING } from '../../analysis/tuning';
import type { Activity, BrokenSeries } from '../../model/activity';
import { fingerprint } from '../../model/fingerprint';
import { hasFailed, isDatedAhead, type Run } from '../../model/run';
import { seriesKey, type SeriesRef } from '../../model/series';
import type { Settings } from '../../model/settings';
import { DAY_MS, dimensionOf, HOUR_MS } from '../../model/units';
import type { MeasuredSeries } from '../../series/brokenValues';
import type { Engine } from '../../series/engine';
import { runRef } from '../../series/links';
import { hasResults, type JobRuns } from '../../series/selectRuns';
import { refOf } from '../../series/series';

/** Runs are counted over so many of the newest. */
const RECENT_RUNS = 100;
/** The size of the MinHash sketch of a job's series. More estimate two jobs' overlap better, and make the index larger. */
export const SKETCH_SIZE = 16;

/** Nothing for a job without runs. `broken` and `seriesSketch` are left to be filled as its series are loaded. */
export function activityOf({ watches, settings }: Engine, { job, runs: all }: JobRuns): Activity | undefined {
  // A run that is dated ahead by mistake would hide a silence until that day.
  const past = all.filter((run) => !isDatedAhead(run));
  const runs = sort(past.length > 0 ? past : all, ({ start }) => start);
  const finished = runs.filter((run) => run.result !== 'running' || hasResults(run)).slice(-RECENT_RUNS);
  const newest = runs.findLast(({ result }) => result !== 'running') ?? runs.at(-1);
  const withResults = runs.filter(hasResults);
  const { silentAfter } = watches.over(job.sources).find((watch) => watch.silentAfter !== undefined) ?? {};
  return (
    newest && {
      newestRun: { ...runRef(newest, settings), result: newest.result },
      lastResultsAt: max(withResults, ({ start, end }) => end ?? start) ?? runs[0].start,
      allowedSilenceSeconds: silentAfter ?? silenceByCadence(withResults) / 1000,
      runs: finished.length,
      runsWithResults: finished.filter(hasResults).length,
      isFailing: isFailing(finished),
      broken: [],
      seriesSketch: [],
    }
  );
}

/** Most of its recent runs have left no results, or its very newest have all failed or left none. */
function isFailing(finished: Run[]): boolean {
  const isBad = (run: Run) => !hasResults(run) || hasFailed(run);
  const lately = finished.slice(-TUNING.failingRuns);
  return (
    2 * lately.filter(hasResults).length < lately.length || (lately.length > 0 && lately.slice(-MIN_RUNS).every(isBad))
  );
}

/**
 * A job may be silent for a few of its longer pauses, and at least an hour. One too young to have a cadence gets a
 * week.
 */
function silenceByCadence(runs: Run[]): number {
  const pauses = pairs(runs.slice(-RECENT_RUNS / 2), (a, b) => b.start - a.start);
  const longer = pauses.length >= TUNING.missedRuns ? quantile(pauses, 0.9) : undefined;
  return longer === undefined ? 7 * DAY_MS : Math.max(HOUR_MS, TUNING.missedRuns * longer);
}

/** Adds one metric's series to the job's broken series and to its sketch. */
export function noteSeries(activity: Activity, all: MeasuredSeries[], settings: Settings): void {
  activity.broken.push(...all.flatMap((series) => brokenSeries(series, settings) ?? []));
  const digestOf = (series: SeriesRef) => fingerprint([series.metric, seriesKey(series)]).slice(0, 6);
  activity.seriesSketch = [...new Set([...activity.seriesSketch, ...all.map(digestOf)])].sort().slice(0, SKETCH_SIZE);
}

/** ClusterLoader2's readers leave out a phase whose times are all 0, so a steady duration that goes missing counts too. */
function brokenSeries(series: MeasuredSeries, settings: Settings): BrokenSeries | undefined {
  const { runs, values, broken, unit } = series;
  const last = values.findLastIndex((value) => value !== null);
  if (runs.length - 1 - last < MIN_RUNS) {
    return undefined;
  }
  const zeros = broken.filter((position) => position > last);
  const missing = range(last + 1, runs.length).filter((position) => runs[position].result !== 'failure');
  const wasSteady = last >= MIN_VALUES && !values.slice(last - MIN_VALUES, last).includes(null);
  const isZero = zeros.length >= MIN_RUNS && zeros[zeros.length - 1] >= runs.length - MIN_RUNS;
  const isLost =
    dimensionOf(unit) === 'time' && wasSteady && missing.length >= MIN_RUNS && missing.length <= RECENT_RUNS;
  if (!isZero && !isLost) {
    return undefined;
  }
  const since = isZero ? zeros : missing;
  const firstRun = runRef(runs[since[0]], settings);
  return { ...refOf(series), firstRun, results: since.length, isZero, wasMeasured: last >= 0 };
}
