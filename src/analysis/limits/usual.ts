// What is normal for one series: its present level, and how far its runs have strayed from the level of their time.
import { count, extent } from 'd3-array';
import { trackChanges } from '../lives';
import { fittedLevels } from '../lives/life';
import { runToRunNoise, withoutGaps } from '../shifts/signal';
import { middle, type Level } from './trial';

/** Runs that make a level. Fewer follow wander better, and know the level less well. */
export const LEVEL_RUNS = 25;
/** So many runs in a row share one level. Fewer cost more medians. */
const RUNS_TO_A_LEVEL = 5;
/** Of a drift, whose older runs lag behind it. */
const DRIFT_LEVEL_RUNS = 5;
/** Up to this share of zeros are no reason to leave the logarithmic scale. */
const STRAY_ZEROS = 0.05;

export interface Usual extends Level {
  /** How many runs the level rests on. */
  count: number;
  /** For each of `runs`, which are those that have a value. */
  residuals: number[];
  runs: number[];
}

/** `given` has a value. `since` is the earliest run that the level may rest on. */
export function usualOf(given: Array<number | null>, since = 0): Usual {
  const history = withoutStrayZeros(given);
  const { values, runs } = withoutGaps(history);
  const logarithmic = values.every((value) => value > 0);
  const scale = logarithmic ? Math.log : Number;
  const scaled = values.map((value) => scale(value));
  const plain = fromEarlierLevels(scaled);
  // A spell that came and went is part of what the series does, and stays in its tails.
  const lives = mayHaveMoved(scaled, plain)
    ? trackChanges(history, {}).filter(({ faded, recovery }) => !(faded && recovery))
    : [];
  const fitted = lives.length > 0 ? fittedLevels(history, lives) : undefined;
  const residuals = fitted
    ? fromEarlierLevels(scaled.map((value, index) => value - scale(fitted[runs[index]] ?? NaN)))
    : plain;
  const last = lives.at(-1);
  const edge = last?.recovery?.first ?? (last?.shape === 'drift' ? last.latest + 1 - DRIFT_LEVEL_RUNS : last?.first);
  const present = runs.filter((run) => run >= Math.max(since, edge ?? 0)).length;
  const recent = values.slice(-Math.min(LEVEL_RUNS, present || 1));
  return { logarithmic, residuals, runs, level: middle(recent), count: recent.length };
}

/** Each less the level of the runs before it, as a new run will be. The first few borrow later runs for theirs. */
function fromEarlierLevels(values: number[]): number[] {
  const residuals: number[] = [];
  for (let start = 0; start < values.length; start += RUNS_TO_A_LEVEL) {
    const end = Math.min(values.length, start + RUNS_TO_A_LEVEL);
    const earlier = values.slice(Math.max(0, start - LEVEL_RUNS), start);
    const level = middle(start < LEVEL_RUNS ? earlier.concat(values.slice(end, end + LEVEL_RUNS - start)) : earlier);
    for (let run = start; run < end; run++) {
      residuals.push(values[run] - level);
    }
  }
  return residuals;
}

/** In run-to-run noise, well under what the detector reports. Lower only costs time. */
const MOVED = { levels: 1.2, lastEight: 1.2, threeInARow: 1.8 };

/** Spares the detector most steady series, where it would take a third of a check's time. */
function mayHaveMoved(values: number[], residuals: number[]): boolean {
  const noise = runToRunNoise(values, 0, values.length);
  const [lowest = 0, highest = 0] = extent(values, (value, run) => value - residuals[run]);
  const endsStreak = (residual: number, run: number) =>
    Math.abs(residual) > MOVED.threeInARow * noise &&
    [1, 2].every((back) => Math.sign(residual) * residuals[run - back] > MOVED.threeInARow * noise);
  return (
    values.length < LEVEL_RUNS ||
    highest - lowest > MOVED.levels * noise ||
    Math.abs(middle(residuals.slice(-8))) > MOVED.lastEight * noise ||
    residuals.some(endsStreak)
  );
}

function withoutStrayZeros(history: Array<number | null>): Array<number | null> {
  const zeros = history.filter((value) => value === 0).length;
  const isStray = zeros > 0 && zeros <= STRAY_ZEROS * count(history) && history.findLast((each) => each !== null) !== 0;
  return isStray ? history.map((value) => value || null) : history;
}
