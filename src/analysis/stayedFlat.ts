/**
 * Whether a series stayed flat while another moved. Finding no change is not enough, since a noisy series hides any.
 * Its own move, with two standard errors added, must be small beside the other's.
 */
import { levelOf, noiseOf } from './baseline';
import { EXPLAIN_TUNING } from './tuning';

/** How far two levels are apart, as a share of the larger. Unlike a ratio, it is defined where one is zero. */
export const distanceOf = (a: number, b: number) => Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b));

/** `otherMove` is such a distance. A series that is always zero measures nothing, and is not flat. */
export function stayedFlat(before: number[], after: number[], otherMove: number): boolean {
  if (before.length < EXPLAIN_TUNING.fewestSideRuns || after.length === 0) {
    return false;
  }
  const [old, now] = [levelOf(before), levelOf(after)];
  const error = noiseOf([...before, ...after]) * Math.sqrt(1 / before.length + 1 / after.length);
  return distanceOf(old, now) + (2 * error) / Math.abs(old) <= EXPLAIN_TUNING.flatShare * otherMove;
}
