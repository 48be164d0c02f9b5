import { mean, pairs, quantileSorted } from 'd3-array';
import type { Shift } from './detectShifts';
import { midhinge, withoutGaps } from './shifts/signal';

/** The two levels are measured anew on each block of so many values, and the one before it. */
const BLOCK = 12;
/** The squared mean deviation over the variance: 0.64 for Gaussian noise, and 1 for two equally common levels. */
const FLAT = 0.78;
/** The levels are at least this many of their own widths apart. */
const APART = 8;
/** So many values in a row on neither level make a step. Fewer would report a bad spell. */
const STREAK = 6;

/** Steps of a series that flips between two levels. Its flips hide them from the detector, but the new values are on neither. */
export function twoLevelShifts(series: ReadonlyArray<number | null>): Shift[] {
  const { values, runs } = withoutGaps(series);
  const shifts: Shift[] = [];
  let known: Levels | undefined;
  for (let now = BLOCK, since = 0, streak = 0; now < values.length; now++) {
    if (streak === 0 && now - since >= BLOCK && (now - since) % BLOCK === 0) {
      known = levelsOf(values.slice(Math.max(since, now - 2 * BLOCK), now));
    }
    streak = known && distance(values[now], known) > 2 * known.width ? streak + 1 : 0;
    if (known && streak === STREAK) {
      since = now + 1 - STREAK;
      const recent = values.slice(since, now + 1);
      const [low, high, first] = [Math.min(...recent), Math.max(...recent), runs[since]];
      if ((low - known.low) * (high - known.high) > 0) {
        const edge = { previous: runs[since - 1], first, earliest: first, latest: first, end: series.length };
        const levels = { before: (known.low + known.high) / 2, after: midhinge(recent) };
        shifts.push({ shape: 'step', ...edge, confirmed: runs[now], ...levels });
      }
      known = undefined;
    }
  }
  return shifts;
}

interface Levels {
  low: number;
  high: number;
  /** How far from its level any of the values was. */
  width: number;
}

const distance = (value: number, { low, high }: Omit<Levels, 'width'>) =>
  Math.min(Math.abs(value - low), Math.abs(value - high));

function levelsOf(values: number[]): Levels | undefined {
  const center = values.reduce((total, value) => total + value) / values.length;
  const deviation = values.reduce((total, value) => total + Math.abs(value - center), 0);
  const squares = values.reduce((total, value) => total + (value - center) ** 2, 0);
  if (!(deviation ** 2 > FLAT * squares * values.length)) {
    return undefined;
  }
  const sorted = [...new Float64Array(values).sort()];
  const levels = { low: quantileSorted(sorted, 0.15) ?? NaN, high: quantileSorted(sorted, 0.85) ?? NaN };
  const width = Math.max(...values.map((value) => distance(value, levels)));
  const flips = () => mean(pairs(values, (a, b) => Number(a > center !== b > center))) ?? 0;
  return levels.high - levels.low > APART * width && flips() >= 0.25 ? { ...levels, width } : undefined;
}
