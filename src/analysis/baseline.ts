/**
 * A series' level and its noise. Changes and checks both take them from here.
 *
 * The level is a median, so a few bad runs do not move it. The noise is a standard deviation, estimated from the
 * differences between neighbouring runs: a step adds only one large difference, where it would inflate every deviation
 * from a common mean. Their upper quartile is used and not their median, which is zero for values that often repeat.
 */
import quickselect from 'quickselect';

/** The upper quartile of |a - b| for two independent standard normal values. */
const QUARTILE_OF_DIFFERENCES = 1.627;

/** The median; NaN without values. */
export function levelOf(values: readonly number[]): number {
  const parted = values.slice();
  const upper = values.length >> 1;
  quickselect(parted, upper);
  const higher = parted[upper];
  if (values.length % 2 === 0) {
    quickselect(parted, upper - 1, 0, upper - 1);
  }
  return (parted[(values.length - 1) >> 1] + higher) / 2;
}

/** For each value, the median of those within `reach` of it. One window slides along, and is kept in order. */
export function runningLevels(values: readonly number[], reach: number): number[] {
  const levels: number[] = [];
  const window: number[] = [];
  for (let entering = 0; entering < values.length + reach; entering++) {
    const leaving = entering - 2 * reach - 1;
    if (leaving >= 0) {
      for (let at = window.indexOf(values[leaving]); at < window.length - 1; at++) {
        window[at] = window[at + 1];
      }
      window.pop();
    }
    if (entering < values.length) {
      let at = window.length;
      for (; at > 0 && window[at - 1] > values[entering]; at--) {
        window[at] = window[at - 1];
      }
      window[at] = values[entering];
    }
    if (entering >= reach) {
      levels.push((window[(window.length - 1) >> 1] + window[window.length >> 1]) / 2);
    }
  }
  return levels;
}

/** The standard deviation of the noise, in the values' own scale. It is zero where three quarters of them repeat. */
export function noiseOf(values: readonly number[]): number {
  const differences: number[] = [];
  for (let i = 1; i < values.length; i++) {
    differences.push(Math.abs(values[i] - values[i - 1]));
  }
  const quartile = Math.floor(0.75 * (differences.length - 1));
  quickselect(differences, quartile);
  return (differences[quartile] ?? 0) / QUARTILE_OF_DIFFERENCES;
}
