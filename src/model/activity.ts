import type { RunRef, RunResult } from './run';
import type { SeriesRef } from './series';

/** A series whose newest values are no measurements. */
export interface BrokenSeries extends SeriesRef {
  /** The first of the runs that have reported nothing else. */
  firstRun: RunRef;
  results: number;
  /** It is reported as 0 in those. Otherwise it is missing from them. */
  isZero: boolean;
  /** It had measurements before that run. Many harnesses always report 0 for something that never happens. */
  wasMeasured: boolean;
}

/** How a job has been running. Times are epoch milliseconds, and none depends on when it is read. */
export interface Activity {
  /** The newest that has finished, or else the newest. */
  newestRun: RunRef & { result: RunResult };
  /** When a run last left results or, if none has, when the first began. */
  lastResultsAt: number;
  /** How long it may go without a run, by a watch or by its own cadence. */
  allowedSilenceSeconds: number;
  /** Of its recent runs that have finished. */
  runs: number;
  runsWithResults: number;
  isFailing: boolean;
  broken: BrokenSeries[];
  /** A MinHash sketch: the smallest digests of its series' names. Two jobs overlap in these about as they do in series. */
  seriesSketch: string[];
}
