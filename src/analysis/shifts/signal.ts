import { pairs, quantile } from 'd3-array';
import quickselect from 'quickselect';

/** A level must hold for this many runs; anything shorter is a bad run or two. */
export const MIN_RUNS = 3;
/** Once it is over, an excursion of up to this many runs was a bad spell and not a level. */
const LONGEST_EXCURSION = 5;
/** Noise is measured in blocks of at least this many runs, since it changes over a series' life. */
const NOISE_BLOCK = 60;
/** Noise widths from its neighbours' median that make a run an outlier. A short series knows its noise less well. */
const OUTLIER = { usual: 4, shortSeries: 5 };
/** The upper quartile of |a - b| for two independent standard normal values. */
const QUARTILE_OF_DIFFERENCES = 1.627;
/** Up to this share of zeros are outliers on a logarithmic scale, and no reason to leave it. */
const RARE_ZEROS = 0.05;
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
  /** The standard deviation of run-to-run noise around each scaled value; never 0. */
  noise: number[];
}

export function withoutGaps(series: ReadonlyArray<number | null>): Measured {
  const measured: Measured = { values: [], runs: [] };
  series.forEach((value, run) => {
    if (value !== null && Number.isFinite(value)) {
      measured.values.push(value);
      measured.runs.push(run);
    }
  });
  return measured;
}

export function toSignal({ values, runs }: Measured): Signal {
  const positive = values.filter((value) => value > 0);
  const logarithmic = values.every((value) => value >= 0) && positive.length >= (1 - RARE_ZEROS) * values.length;
  const zero = positive.length < values.length ? Math.min(...positive) / 2 : 0;
  const unit = select(values.filter((value) => value !== 0).map(Math.abs), 0.5) ?? 1;
  const scaled = values.map((value) => (logarithmic ? Math.log((value || zero) / unit) : value / unit));
  const noise = localNoise(scaled);
  const widths = values.length < NOISE_BLOCK ? OUTLIER.shortSeries : OUTLIER.usual;
  const clean = scaled.map((_, i) => withoutOutlier(scaled, i, widths * noise[i]));
  return { values, runs, logarithmic, scaled, clean, noise };
}

/** The standard deviation of noise in [start, end), from differences `lag` apart, which a step barely touches. */
export function runToRunNoise(values: number[], start: number, end: number, lag = 1): number {
  const differences: number[] = [];
  for (let i = Math.max(0, start) + lag; i < end; i++) {
    differences.push(Math.abs(values[i] - values[i - lag]));
  }
  return (select(differences, 0.75) ?? 0) / QUARTILE_OF_DIFFERENCES;
}

function localNoise(scaled: number[]): number[] {
  const noise = scaled.slice();
  const blocks = Math.max(1, Math.floor(scaled.length / NOISE_BLOCK));
  const edge = (block: number) => Math.round((block * scaled.length) / blocks);
  for (let block = 0; block < blocks; block++) {
    const [start, end] = [edge(block), edge(block + 1)];
    const deviation = runToRunNoise(scaled, start, end) || roundingNoise(scaled.slice(start, end));
    noise.fill(Math.max(RESOLUTION, deviation), start, end);
  }
  return noise;
}

/** Values that mostly repeat, but not always, are rounded: their noise is that of rounding to their smallest move. */
function roundingNoise(values: number[]): number {
  const moves = pairs(values, (a, b) => Math.abs(b - a)).filter((move) => move > 0);
  return moves.length > MIN_RUNS ? Math.min(...moves) / Math.sqrt(12) : 0;
}

/**
 * The value at `i`, or its neighbours' median if it is further than `limit` from that. Near either end an excursion
 * is not known to have both begun and ended, so the window narrows until it follows a level of `MIN_RUNS`.
 */
function withoutOutlier(scaled: number[], i: number, limit: number): number {
  const nearAnEnd = i < LONGEST_EXCURSION || scaled.length - i < LONGEST_EXCURSION + MIN_RUNS;
  const half = nearAnEnd ? MIN_RUNS - 1 : LONGEST_EXCURSION;
  const start = Math.max(0, Math.min(i - half, scaled.length - 2 * half - 1));
  const end = start + 2 * half + 1;
  let above = 0;
  let below = 0;
  for (let j = start; j < end; j++) {
    above += Number(scaled[j] > scaled[i] + limit);
    below += Number(scaled[j] < scaled[i] - limit);
  }
  return Math.max(above, below) > half ? (select(scaled.slice(start, end), 0.5) ?? NaN) : scaled[i];
}

/** Midway between the quartiles: as steady as a median, and still so where values flip between two levels. */
export function midhinge(values: number[]): number {
  return ((quantile(values, 0.25) ?? NaN) + (quantile(values, 0.75) ?? NaN)) / 2;
}

/** Reorders `values`. Quicker than d3's `quantile`, which copies them through a generator. */
function select(values: number[], share: number): number | undefined {
  const k = Math.floor(share * (values.length - 1));
  quickselect(values, k);
  return values[k];
}
