import { bisectRight, median } from 'd3-array';
import type { Detection } from '../../model/settings';
import { detectShifts, type Shift } from '../detectShifts';
import { MIN_RUNS, runToRunNoise, withoutGaps, type Measured } from '../shifts/signal';
import { createQuickLook, type QuickLook } from './quickLook';

/** Runs that the detector is shown, which keeps the cost of a replay in step with its length. */
const LOOKBACK_RUNS = 250;
/** Values before a shift that its noise is measured on. */
const NOISE_WINDOW = 36;
/** In noise widths: three runs in a row do not fall short of half of this by chance. */
const CLEAR_EFFECT = 4;

/** 1 for up and -1 for down. */
export const directionOf = (shift: Shift) => Math.sign(shift.after - shift.before);

/** Positive for a value on the side of the shift's new level, negative on that of its old one. */
export const pastMidpoint = (value: number, shift: Shift) =>
  (value - (shift.before + shift.after) / 2) * directionOf(shift);

/** What was known of a series at each run: no method looks past the run that it is given. */
export class History {
  private readonly measured: Measured;
  private readonly quickLook: QuickLook;

  constructor(
    private readonly series: ReadonlyArray<number | null>,
    private readonly detection: Detection
  ) {
    this.measured = withoutGaps(series);
    this.quickLook = createQuickLook(this.measured.values);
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

  /** Whether `run` has a value, and a quick look sees a move in one of `directions` that is worth the detector's time. */
  mayHaveMoved(run: number, directions: readonly number[]): boolean {
    const known = this.countAt(run);
    return this.measured.runs[known - 1] === run && this.quickLook(known, directions);
  }

  /** Whether the newest values have all left the level that `shift` led to, and are back at the one before it. */
  hasRecovered(shift: Shift, run: number): boolean {
    const known = this.countAt(run);
    const newest = this.measured.values.slice(known - MIN_RUNS, known);
    return (
      newest.every((value) => pastMidpoint(value, shift) < 0) &&
      !this.isBeyond(median(newest) ?? NaN, shift.before, shift)
    );
  }

  /**
   * Whether a clear shift is back after a recovery so brief that the detector, in hindsight, sees none.
   * A faint one is left out: noise alone makes that seem to come and go.
   */
  hasRelapsed(shift: Shift, run: number): boolean {
    const { values, runs } = this.measured;
    const known = this.countAt(run);
    const recently = runs.slice(Math.max(0, known - 3 * MIN_RUNS), known - MIN_RUNS);
    return (
      values.slice(known - MIN_RUNS, known).every((value) => pastMidpoint(value, shift) > 0) &&
      Math.abs(shift.after - shift.before) > CLEAR_EFFECT * this.noiseBefore(shift) &&
      recently.some((earlier) => earlier > shift.confirmed && this.hasRecovered(shift, earlier))
    );
  }

  /** Whether `level` is past `baseline`, the way that `shift` went, by more than noise or a remnant of that shift. */
  isBeyond(level: number, baseline: number, shift: Shift): boolean {
    const size = Math.abs(shift.after - shift.before);
    const noise = this.noiseBefore(shift);
    const negligible = Math.max(3 * noise, size / 10, (this.detection.minSize ?? 0) * Math.abs(baseline));
    return (level - baseline) * directionOf(shift) > Math.min(size / 3, negligible);
  }

  private noiseBefore(shift: Shift): number {
    const known = this.countAt(shift.previous);
    return runToRunNoise(this.measured.values, known - NOISE_WINDOW, known);
  }

  private countAt(run: number): number {
    return bisectRight(this.measured.runs, run);
  }
}
