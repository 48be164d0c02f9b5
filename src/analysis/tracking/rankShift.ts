/**
 * The detector compares means, so it is slow to see a step in a series that is skewed, spiky or takes only a few values.
 * Two tests of order back it up, whatever the shape of the noise:
 *
 * - Mann and Whitney's asks how often a newer value exceeds an older one.
 * - Tukey's count of exceedances asks how many newer values lie beyond all older ones. It sees a step in a series that
 *   flips between two levels, where half of the new values are still among the old.
 *
 * Both need many runs and are fooled by wander, so they are trusted only with large changes.
 */
import { greatest, range } from 'd3-array';
import type { Detection } from '../../model/settings';
import { levelOf } from '../baseline';
import type { Shift } from '../detectShifts';
import { CAUTION } from '../shifts/evidence';
import { MIN_RUNS } from '../shifts/signal';
import { TUNING } from '../tuning';

export const isLarge = ({ before, after }: Pick<Shift, 'before' | 'after'>) =>
  Math.abs(after - before) > TUNING.largeChange * Math.abs(before);

/** A step among the values from `since` up to `now`, if the newest of them stand apart from the rest. */
export function rankShift(values: number[], since: number, now: number, detection: Detection): Shift[] {
  const start = Math.max(since, now + 1 - TUNING.rankRuns - TUNING.rankBaseline);
  const window = values.slice(start, now + 1);
  const bar = TUNING.rankZ * Math.sqrt(CAUTION[detection.sensitivity ?? 'normal']);
  const way = rankTest(window, bar) || exceedanceTest(window);
  if (way === 0) {
    return [];
  }
  const scores = zScores(window).map((score) => way * score);
  const edges = range(MIN_RUNS, window.length - MIN_RUNS);
  const edge = greatest(edges, (at) => scores[at]) ?? NaN;
  const possible = edges.filter((at) => scores[edge] ** 2 - scores[at] ** 2 <= TUNING.plausibleEdge);
  const [first, earliest, latest] = [edge, possible[0], possible[possible.length - 1]].map((at) => start + at);
  const levels = levelsAt(window, edge);
  const isStep = isLarge(levels) && Math.sign(levels.after - levels.before) === way;
  return isStep ? [{ shape: 'step', previous: first - 1, first, earliest, latest, ...levels }] : [];
}

function levelsAt(values: number[], edge: number) {
  return { before: levelOf(values.slice(0, edge)), after: levelOf(values.slice(edge)) };
}

/** Both tests give 1 where the newest values are higher, -1 where they are lower, and otherwise 0. */
function rankTest(values: number[], bar: number): number {
  const edge = values.length - TUNING.rankRuns;
  const score = edge >= TUNING.rankRuns && isLarge(levelsAt(values, edge)) ? zScores(values)[edge] : 0;
  return Math.abs(score) >= bar ? Math.sign(score) : 0;
}

function exceedanceTest(values: number[]): number {
  const newest = values.length - 2 * TUNING.exceedances;
  // The newest values may have begun to move before the ones that are counted.
  const older = newest - TUNING.lookEvery;
  if (older < TUNING.rankRuns) {
    return 0;
  }
  let lowest = Infinity;
  let highest = -Infinity;
  for (let at = 0; at < older; at++) {
    lowest = Math.min(lowest, values[at]);
    highest = Math.max(highest, values[at]);
  }
  let above = 0;
  let below = 0;
  for (let at = newest; at < values.length; at++) {
    const after = values[at];
    above += Number(after > highest && isLarge({ before: highest, after }));
    below += Number(after < lowest && isLarge({ before: lowest, after }));
  }
  return Number(above >= TUNING.exceedances) - Number(below >= TUNING.exceedances);
}

/** For each place, the z-score of the values from there on against those before. Ties count for neither side. */
function zScores(values: number[]): number[] {
  const n = values.length;
  let lead = 0;
  return values.map((value, at) => {
    const score = lead / Math.sqrt((at * (n - at) * (n + 1)) / 3);
    // This value now passes to the older side, where it meets the newer ones and no longer the older ones.
    lead += values.reduce((total, other) => total + Math.sign(other - value), 0);
    return score;
  });
}
