import { mean, range } from 'd3-array';
import { mannWhitney } from './mannWhitney';
import { summarizeSample, type SampleSummary } from './summarizeSample';

export type { SampleSummary };

/** A difference is significant when its p-value is no more than this. */
export const SIGNIFICANCE = 0.05;
/** The smallest equal sizes that can be significant: 3 against 3 reaches 0.1 at best, 4 against 4 reaches 0.029. */
const FEWEST_RUNS = 4;

export interface SampleComparison {
  base: SampleSummary;
  new: SampleSummary;
  /** Of the medians, as a fraction of the base's magnitude. Null when the base is 0 and the new one is not. */
  delta: number | null;
  p: number;
  /** Set when samples of these sizes can never be significant: how many runs a side are needed. */
  runsNeeded?: number;
}

/** Each sample holds at least one value. */
export function compareSamples(base: number[], next: number[]): SampleComparison {
  const [before, after] = [summarizeSample(base), summarizeSample(next)];
  const p = mannWhitney(base, next);
  const tooFew = p > SIGNIFICANCE && !canBeSignificant(base.length, next.length);
  return {
    base: before,
    new: after,
    delta: relativeChange(before.center, after.center),
    p,
    ...(tooFew && { runsNeeded: FEWEST_RUNS }),
  };
}

function canBeSignificant(n: number, m: number): boolean {
  return Math.min(n, m) >= FEWEST_RUNS || mannWhitney(range(n), range(n, n + m)) <= SIGNIFICANCE;
}

/** The runs a side with which one row among so many can be significant after the correction. */
export function runsNeededAmong(rows: number): number {
  let runs = FEWEST_RUNS;
  while (rows * mannWhitney(range(runs), range(runs, 2 * runs)) > SIGNIFICANCE) {
    runs++;
  }
  return runs;
}

/** As a fraction of the magnitude of `from`. Null for a change from zero. */
export function relativeChange(from: number, to: number): number | null {
  if (from === 0) {
    return to === 0 ? 0 : null;
  }
  return (to - from) / Math.abs(from);
}

/** Benjamini-Hochberg: of the rows whose adjusted p is at most q, a share of at most q is expected to be false. */
export function adjustPValues(ps: readonly number[]): number[] {
  const largestFirst = range(ps.length).sort((a, b) => ps[b] - ps[a]);
  const adjusted = [...ps];
  let ceiling = 1;
  largestFirst.forEach((row, larger) => {
    ceiling = Math.min(ceiling, ps[row] * (ps.length / (ps.length - larger)));
    adjusted[row] = ceiling;
  });
  return adjusted;
}

/**
 * The geometric mean of next / base, where 0 against 0 counts as 1.
 * Null without pairs, or when any other pair holds a zero or a negative value: leaving it out would hide a change.
 */
export function geomeanRatio(pairs: ReadonlyArray<readonly [base: number, next: number]>): number | null {
  const logs = pairs.map(([base, next]) => (base === 0 && next === 0 ? 0 : Math.log(next) - Math.log(base)));
  const meanLog = mean(logs);
  return meanLog !== undefined && logs.every(Number.isFinite) ? Math.exp(meanLog) : null;
}
