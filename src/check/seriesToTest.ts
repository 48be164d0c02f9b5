/** Decides what each series of a check is: one to test, one that is missing, or one that cannot be judged. */
import { group } from 'd3-array';
import { CHECK_TUNING } from '../analysis/tuning';
import { isExpected, type Direction, type SeriesHistory } from '../analysis/thresholds';
import { compileAcceptedRuns } from '../incidents/decide/match';
import { alertingDirection, defaultMinSize, resolutionOf } from '../incidents/track/context';
import type { PastDecision } from '../model/decision';
import { findRun, hasFailed, type Run } from '../model/run';
import type { Detection } from '../model/settings';
import type { Watch } from '../model/watches';
import { withoutBrokenValues, type MeasuredSeries } from '../series/brokenValues';
import type { Engine } from '../series/engine';
import { countValues, samplesOf } from '../series/measurements';
import type { Pair } from './loadPairs';

/** Applies unless a `minSize` is set. Less would stop pull requests for changes that nobody would fix. */
const DEFAULT_MIN_SIZE = 0.05;
/** Fewer runs have no spread to speak of, so there each repetition counts as a run. */
const FEWEST_RUNS = 3;

export const NO_DIRECTION = 'no better direction';

export interface CheckedSeries extends Pair {
  base: MeasuredSeries;
  next: MeasuredSeries;
  /** The base runs that count, with a value for each. A run is repeated where its repetitions count as runs. */
  runs: Run[];
  history: Array<number | null>;
  newValues: number[];
  standing: { toTest: SeriesHistory } | { missing: string } | { unjudged: string };
}

/** Leaves out what the watches ignore, and what the job has stopped reporting. */
export function seriesToTest(pairs: Pair[], { watches, settings }: Engine, detection: Detection): CheckedSeries[] {
  const acceptedRunsOf = compileAcceptedRuns(settings);
  const watched = pairs.flatMap((pair) => {
    const watch = pair.members.map(watches.of).find(Boolean);
    return watch ? { watch, series: measured(pair, watch) } : [];
  });
  const lost = lostMetrics(watched.map(({ series }) => series));
  return watched.flatMap(({ watch, series }): CheckedSeries | [] => {
    const { base, next, runs, history, newValues } = series;
    const as = (standing: CheckedSeries['standing']) => Object.assign(series, { standing });
    if (newValues.length === 0) {
      const isZero = next.broken.length > 0;
      // A series that the job has dropped is not missed. One that is still reported, as 0, is broken on both sides.
      const known = isZero ? history.slice(0, 1 + history.findLastIndex((value) => value !== null)) : history;
      if (lost.has(base.metric) ? isRecent(known) : isExpected(known)) {
        return as({ missing: isZero ? 'reported as a time of 0' : 'missing from the new results' });
      }
      const wasSeenLately = countValues(history, CHECK_TUNING.baselineRuns) > 0;
      return isZero || wasSeenLately ? as({ unjudged: `${isZero ? 'a time of 0' : 'missing'} as in base runs` }) : [];
    }
    if (history.every((value) => value === null)) {
      return as({ unjudged: base.broken.length > 0 ? 'a time of 0 on the base' : 'new since the base' });
    }
    const direction = alertingDirection(base, watch);
    if (direction === undefined) {
      return as({ unjudged: NO_DIRECTION });
    }
    const minSize =
      detection.minSize ?? watch.minSize ?? settings.detection.minSize ?? defaultMinSize(base, DEFAULT_MIN_SIZE);
    const worse = (direction === 0 ? [1, -1] : [direction]) as Direction[];
    const since = baselineSince(acceptedRunsOf(series.members), runs);
    return as({ toTest: { history, worse, minSize, resolution: resolutionOf(base), since } });
  });
}

type Measured = Omit<CheckedSeries, 'standing'>;

function measured(pair: Pair, { excludedRuns }: Pick<Watch, 'excludedRuns'>): Measured {
  const [base, next] = [withoutBrokenValues(pair.base), withoutBrokenValues(pair.next)];
  const sides = { base, next, members: pair.members };
  // What a failed run lacks says nothing of what a run should have.
  const isLeftOut = (run: Run, position: number) =>
    (base.values[position] === null && hasFailed(run)) || excludedRuns.includes(run.id);
  const leavesOut = (excludedRuns.length > 0 || base.values.includes(null)) && base.runs.some(isLeftOut);
  const counted = <T>(byRun: T[]) =>
    leavesOut ? byRun.filter((_, position) => !isLeftOut(base.runs[position], position)) : byRun;
  const runs = counted(base.runs);
  if (runs.length >= FEWEST_RUNS) {
    return { runs, history: counted(base.values), newValues: next.values.filter((v) => v !== null), ...sides };
  }
  const samples = counted(samplesOf(base)).map((ofRun) => (ofRun.length > 0 ? ofRun : [null]));
  const repeated = runs.flatMap((run, position) => samples[position].map(() => run));
  return { runs: repeated, history: samples.flat(), newValues: samplesOf(next).flat(), ...sides };
}

function isRecent(history: Array<number | null>): boolean {
  const recent = Math.min(history.length, CHECK_TUNING.baselineRuns);
  return recent > 0 && 2 * countValues(history, recent) >= recent;
}

/** The metrics whose new results lack most of their usual series. A few flaky series cannot explain that. */
function lostMetrics(all: Measured[]): Set<string> {
  const usual = group(
    all.filter(({ history }) => isRecent(history)),
    ({ base }) => base.metric
  );
  const isLost = (own: Measured[]) => 2 * own.filter(({ newValues }) => newValues.length === 0).length > own.length;
  return new Set([...usual].flatMap(([metric, own]) => (isLost(own) ? metric : [])));
}

/** The position of the earliest of `runs` that the baseline may rest on. */
function baselineSince(accepted: PastDecision[], runs: Run[]): number {
  return Math.max(0, ...accepted.map(({ run = '' }) => runs.indexOf(findRun(run, runs) as Run)));
}
