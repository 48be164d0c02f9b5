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
  const end = values.findIndex((value) => value <= 0);
  const logarithmic = screenOf((end < 0 ? values : values.slice(0, end)).map(Math.log));
  const linear = end < 0 ? logarithmic : screenOf(values);
  return (since, now) => (now < end ? logarithmic : linear)(since, now);
}

function screenOf(values: number[]): Screen {
  // Running sums of medians of three, which drop a lone outlier. Subtracting the first value makes a flat series sum to 0.
  const sums = [0];
  const noises = [0];
  const smoothed = (i: number) => medianOfThree(values, Math.max(1, i)) - values[0];
  for (let i = 1, typical = 0, smallest = Infinity; i < values.length; i++) {
    sums.push(sums[i - 1] + smoothed(i - 1));
    const difference = Math.abs(values[i] - values[i - 1]);
    const counted = i > MIN_RUNS && typical > 0 ? Math.min(difference, 3 * typical) : difference;
    typical += (counted - typical) / Math.min(i, TUNING.screenMemory);
    smallest = Math.min(smallest, difference || Infinity);
    // Values that mostly repeat still have the noise of rounding to their smallest move.
    noises.push(Math.max(typical / MEAN_DIFFERENCE, smallest < Infinity ? smallest / Math.sqrt(12) : 0));
  }
  return (since, now) => {
    let strongest = 0;
    for (const window of WINDOWS) {
      const edge = now + 1 - window;
      const before = Math.min(edge - since, TUNING.screenReference * window);
      if (before < MIN_RUNS) {
        break;
      }
      // The newest value has no successor yet, and takes the median before its own.
      const recent = (sums[now] - sums[edge] + smoothed(now - 1)) / window;
      const move = Math.abs(recent - (sums[edge] - sums[edge - before]) / before);
      const needed = Math.max(TUNING.screenDeviations, TUNING.screenZ * Math.sqrt(1 / window + 1 / before));
      const noise = Math.min(noises[edge - 1], noises[now]) + 1e-9 * Math.abs(values[now]);
      strongest = Math.max(strongest, move / (needed * noise) || 0);
    }
    return strongest;
  };
}

function medianOfThree(values: number[], at: number): number {
  const [a, b] = [values[at - 1], values[at]];
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), values[at + 1]));
}
