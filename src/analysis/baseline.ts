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
