import { MIN_RUNS } from '../shifts/signal';
import { TUNING } from '../tuning';

/** The newest so many values are compared with those before them. */
const WINDOWS = [MIN_RUNS, 5, 8, 14, 24, 48, 96];
/** The mean of |a - b| for two standard normal values. */
const MEAN_DIFFERENCE = 1.128;

/** Scores how far the newest of the values from `since` up to `now` have moved. From 1 on, the detector is run. */
export type Screen = (since: number, now: number) => number;

/** Takes constant time a value, and never looks past `now`. It spares the detector 49 in 50 runs of a quiet series. */
export function createScreen(values: number[]): Screen {
  const logarithms: number[] = [];
  for (let i = 0; i < values.length && values[i] > 0; i++) {
    logarithms.push(Math.log(values[i]));
  }
  const logarithmic = runningSums(logarithms);
  const linear = logarithms.length < values.length ? runningSums(values) : logarithmic;
  return (since, now) => strongestMove(now < logarithms.length ? logarithmic : linear, since, now);
}

interface RunningSums {
  values: number[];
  /** Of medians of three, which drop a lone outlier. Each is less the first value, so that a flat series sums to 0. */
  sums: number[];
  /** The standard deviation of the noise, as it was known at each value. */
  noises: number[];
}

function runningSums(values: number[]): RunningSums {
  const [sums, noises] = [[0], [0]];
  for (let i = 1, typical = 0, smallest = Infinity; i < values.length; i++) {
    sums.push(sums[i - 1] + smoothed(values, i - 1));
    const difference = Math.abs(values[i] - values[i - 1]);
    const counted = i > MIN_RUNS && typical > 0 ? Math.min(difference, 3 * typical) : difference;
    typical += (counted - typical) / Math.min(i, TUNING.screenMemory);
    smallest = Math.min(smallest, difference || Infinity);
    // Values that mostly repeat still have the noise of rounding to their smallest move.
    noises.push(Math.max(typical / MEAN_DIFFERENCE, smallest < Infinity ? smallest / Math.sqrt(12) : 0));
  }
  return { values, sums, noises };
}

function strongestMove({ values, sums, noises }: RunningSums, since: number, now: number): number {
  // The newest value has no successor yet, and takes the median before its own.
  const newest = smoothed(values, now - 1);
  let strongest = 0;
  for (let index = 0; index < WINDOWS.length; index++) {
    const window = WINDOWS[index];
    const edge = now + 1 - window;
    const before = Math.min(edge - since, TUNING.screenReference * window);
    if (before < MIN_RUNS) {
      break;
    }
    const recent = (sums[now] - sums[edge] + newest) / window;
    const move = Math.abs(recent - (sums[edge] - sums[edge - before]) / before);
    const needed = Math.max(TUNING.screenDeviations, TUNING.screenZ * Math.sqrt(1 / window + 1 / before));
    const noise = Math.min(noises[edge - 1], noises[now]) + 1e-9 * Math.abs(values[now]);
    strongest = Math.max(strongest, move / (needed * noise) || 0);
  }
  return strongest;
}

function smoothed(values: number[], position: number): number {
  const at = Math.max(1, position);
  const lower = Math.min(values[at - 1], values[at]);
  const higher = Math.max(values[at - 1], values[at]);
  return Math.max(lower, Math.min(higher, values[at + 1])) - values[0];
}
