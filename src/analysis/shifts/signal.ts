import { pairs } from 'd3-array';
import { levelOf, noiseOf } from '../baseline';
import { TUNING } from '../tuning';

/** A level must hold for this many runs; anything shorter is a bad run or two. */
export const MIN_RUNS = 3;
/** Differences below this share of the values are rounding error. */
const RESOLUTION = 1e-9;

/** A series without its gaps, so that an index here is not a run's. */
export interface Measured {
  values: number[];
  /** The run that each value came from. */
  runs: number[];
}

/** A series made ready for fitting. */
export interface Signal extends Measured {
  logarithmic: boolean;
  /** On a scale where noise adds up: logarithms, unless values are negative or often zero. */
  scaled: number[];
  /** `scaled`, with outliers replaced by their neighbours' median. */
  clean: number[];
  /** The standard deviation of run-to-run noise on that scale; never 0. */
  noise: number;
}

export function withoutGaps(series: ReadonlyArray<number | null>): Measured {
  const measured: Measured = { values: [], runs: [] };
  for (let run = 0; run < series.length; run++) {
    const value = series[run];
    if (value !== null && Number.isFinite(value)) {
      measured.values.push(value);
      measured.runs.push(run);
    }
  }
  return measured;
}

export function toSignal({ values, runs }: Measured): Signal {
  const sizes: number[] = [];
  let isSigned = false;
  for (let i = 0; i < values.length; i++) {
    isSigned ||= values[i] < 0;
    if (values[i] !== 0) {
      sizes.push(Math.abs(values[i]));
    }
  }
  const logarithmic = !isSigned && sizes.length >= (1 - TUNING.rareZeros) * values.length;
  const zero = sizes.length < values.length ? Math.min(...sizes) / 2 : 0;
  const unit = levelOf(sizes) || 1;
  const scaled = values.map((value) => (logarithmic ? Math.log((value || zero) / unit) : value / unit));
  const noise = Math.max(RESOLUTION, noiseOf(scaled) || roundingNoise(scaled));
  const clean = scaled.map((_, i) => withoutOutlier(scaled, i, TUNING.outlierDeviations * noise));
  return { values, runs, logarithmic, scaled, clean, noise };
}

/** Values that mostly repeat, but not always, are rounded: their noise is that of rounding to their smallest move. */
function roundingNoise(values: number[]): number {
  const moves = pairs(values, (a, b) => Math.abs(b - a)).filter((move) => move > 0);
  return moves.length > MIN_RUNS ? Math.min(...moves) / Math.sqrt(12) : 0;
}

/** The value at `i`, or its neighbours' median if it is further than `limit` from that. A level of `MIN_RUNS` stays. */
function withoutOutlier(scaled: number[], i: number, limit: number): number {
  const half = MIN_RUNS - 1;
  const start = Math.max(0, Math.min(i - half, scaled.length - 2 * half - 1));
  const end = start + 2 * half + 1;
  let above = 0;
  let below = 0;
  for (let j = start; j < end; j++) {
    above += scaled[j] > scaled[i] + limit ? 1 : 0;
    below += scaled[j] < scaled[i] - limit ? 1 : 0;
  }
  return Math.max(above, below) > half ? levelOf(scaled.slice(start, end)) : scaled[i];
}
