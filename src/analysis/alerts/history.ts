import { bisectRight, median } from 'd3-array';
import type { Detection } from '../../model/settings';
import { detectShifts, type Shift } from '../detectShifts';
import { MIN_RUNS, runToRunNoise, withoutGaps, type Measured } from '../shifts/signal';

/** Runs that the detector is shown, which keeps the cost of a replay in step with its length. */
const LOOKBACK_RUNS = 250;
/** The quick look compares the last this many values with twice as many before them. */
const QUICK_WINDOWS = [MIN_RUNS, 6, 12, 24, 48];
/** In noise widths: well below the smallest shift that the detector reports. */
const QUICK_EFFECT = 1.2;
/** Values that noise is measured on: enough to be steady, and few enough to forget an earlier level. */
const NOISE_WINDOWS = { long: 36, short: 12 };

/** 1 for up and -1 for down. */
export const directionOf = (shift: Shift) => Math.sign(shift.after - shift.before);

/** What was known of a series at each run: no method looks past the run that it is given. */
export class History {
  private readonly measured: Measured;

  constructor(
    private readonly series: ReadonlyArray<number | null>,
    private readonly detection: Detection
  ) {
    this.measured = withoutGaps(series);
  }

  shiftsAt(run: number): Shift[] {
    const offset = Math.max(0, run + 1 - LOOKBACK_RUNS);
    return detectShifts(this.series.slice(offset, run + 1), this.detection).map((shift) => ({
      ...shift,
      previous: shift.previous + offset,
      first: shift.first + offset,
      confirmed: shift.confirmed + offset,
      earliest: shift.earliest + offset,
      latest: shift.latest + offset,
      end: shift.end + offset,
    }));
  }

  /** A quick and lenient look for a move in one of `directions`. It spares the detector most runs of a quiet series. */
  mayHaveMoved(run: number, directions: readonly number[]): boolean {
    const { values, runs } = this.measured;
    const known = this.countAt(run);
    if (runs[known - 1] !== run) {
      return false;
    }
    const moves = recentMoves(values, known);
    const largest = Math.max(...directions.map((direction) => Math.max(...moves.map((move) => move * direction))));
    const exceeds = (window: number) => largest > QUICK_EFFECT * runToRunNoise(values, known - window, known);
    return largest > 0 && (exceeds(NOISE_WINDOWS.short) || exceeds(NOISE_WINDOWS.long));
  }

  /** Whether the newest values have all left the level that `shift` led to, and are back at the one before it. */
  hasRecovered(shift: Shift, run: number): boolean {
    const known = this.countAt(run);
    const newest = this.measured.values.slice(known - MIN_RUNS, known);
    const midpoint = (shift.before + shift.after) / 2;
    return (
      newest.every((value) => (midpoint - value) * directionOf(shift) > 0) &&
      !this.isBeyond(median(newest) ?? NaN, shift.before, shift)
    );
  }

  /** Whether `level` is past `baseline`, the way that `shift` went, by more than noise or a remnant of that shift. */
  isBeyond(level: number, baseline: number, shift: Shift): boolean {
    const size = Math.abs(shift.after - shift.before);
    const known = this.countAt(shift.previous);
    const noise = runToRunNoise(this.measured.values, known - NOISE_WINDOWS.long, known);
    const negligible = Math.max(3 * noise, size / 10, (this.detection.minSize ?? 0) * Math.abs(baseline));
    return (level - baseline) * directionOf(shift) > Math.min(size / 3, negligible);
  }

  private countAt(run: number): number {
    return bisectRight(this.measured.runs, run);
  }
}

/** For each quick window, how far its mean is from the mean before it. Medians of three keep out single bad runs. */
function recentMoves(values: number[], known: number): number[] {
  const depth = Math.min(known, 3 * Math.max(...QUICK_WINDOWS));
  const sums = [0];
  for (let age = 0; age < depth; age++) {
    const at = Math.max(1, Math.min(known - 2, known - 1 - age));
    const [a, b, c] = [values[at - 1], values[at], values[at + 1]];
    sums.push(sums[age] + (Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)) - values[known - 1]));
  }
  return QUICK_WINDOWS.filter((window) => window + MIN_RUNS <= known).map((window) => {
    const reach = Math.min(depth, 3 * window);
    return sums[window] / window - (sums[reach] - sums[window]) / (reach - window);
  });
}
