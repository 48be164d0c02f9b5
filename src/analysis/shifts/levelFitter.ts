import { cross } from 'd3-array';
import { MIN_RUNS } from './signal';

/** A transition of fewer runs is a step with a soft edge. */
export const MIN_DRIFT_RUNS = 8;

/** Every way to move one or both ends of a ramp by a stride. */
const RAMP_MOVES = cross([-1, 0, 1], [-1, 0, 1]).filter(([left, right]) => left !== 0 || right !== 0);

/** Two levels over [start, end). The old one holds before `from` and the new one from `to`; a step has them equal. */
export interface Fit {
  start: number;
  from: number;
  to: number;
  end: number;
  before: number;
  after: number;
  /** The sum of squares that the fit explains, and that it leaves. */
  gain: number;
  error: number;
}

export const isDrift = (fit: Fit) => fit.to > fit.from;

export const sizeOf = (fit: Fit) => fit.after - fit.before;

export function levelAt({ from, to, before, after }: Fit, i: number): number {
  if (i < from) {
    return before;
  }
  return i >= to ? after : before + ((after - before) * (i - from + 1)) / (to - from + 1);
}

/** Least-squares fits of steps and ramps to any stretch of one series, from running sums. */
export class LevelFitter {
  private readonly sums = [0];
  private readonly squares = [0];
  private readonly moments = [0];

  constructor(values: number[]) {
    values.forEach((value, i) => {
      this.sums.push(this.sums[i] + value);
      this.squares.push(this.squares[i] + value * value);
      this.moments.push(this.moments[i] + value * i);
    });
  }

  /** The stretch holds at least twice `MIN_RUNS` values. */
  bestStep(start: number, end: number): Fit {
    const { sums } = this;
    const mean = (sums[end] - sums[start]) / (end - start);
    let best = start + MIN_RUNS;
    let bestScore = 0;
    for (let at = best; at <= end - MIN_RUNS; at++) {
      const excess = sums[at] - sums[start] - mean * (at - start);
      const score = (excess * excess) / ((at - start) * (end - at));
      if (score > bestScore) {
        best = at;
        bestScore = score;
      }
    }
    return this.fit(start, best, best, end);
  }

  /** Moves the ends of a ramp in ever smaller strides. It leaves enough runs for the level of a neighbouring change. */
  bestRamp(start: number, end: number): Fit | undefined {
    const lowest = start === 0 ? 1 : start + MIN_RUNS;
    const highest = end === this.sums.length - 1 ? end - 1 : end - MIN_RUNS;
    if (highest - lowest < MIN_DRIFT_RUNS) {
      return undefined;
    }
    let best = this.fit(start, lowest, highest, end);
    for (let stride = (end - start) >> 1; stride >= 1;) {
      const current = best;
      for (const [left, right] of RAMP_MOVES) {
        const from = Math.max(lowest, current.from + left * stride);
        const to = Math.min(highest, current.to + right * stride);
        const moved = to - from >= MIN_DRIFT_RUNS ? this.fit(start, from, to, end) : best;
        best = moved.gain > best.gain ? moved : best;
      }
      stride = best === current ? stride >> 1 : stride;
    }
    return best;
  }

  /** The same transition, seen through at most `runs` values on each side. */
  near({ start, from, to, end }: Fit, runs: number): Fit {
    return this.fit(Math.max(start, from - runs), from, to, Math.min(end, to + runs));
  }

  /** Regresses the values on the share of the transition that each has made. */
  fit(start: number, from: number, to: number, end: number): Fit {
    const { sums, squares, moments } = this;
    const n = end - start;
    const width = to - from;
    const total = sums[end] - sums[start];
    const shares = width / 2 + (end - to);
    const squaredShares = (width * (2 * width + 1)) / (6 * (width + 1)) + (end - to);
    const onRamp = (moments[to] - moments[from] - (from - 1) * (sums[to] - sums[from])) / (width + 1);
    const covariance = onRamp + sums[end] - sums[to] - (shares * total) / n;
    const size = covariance / (squaredShares - (shares * shares) / n);
    const before = (total - size * shares) / n;
    const gain = size * covariance;
    const error = Math.max(0, squares[end] - squares[start] - (total * total) / n - gain);
    return { start, from, to, end, before, after: before + size, gain, error };
  }
}
