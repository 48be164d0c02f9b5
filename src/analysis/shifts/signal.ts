import { quickselect } from 'd3-array';

/** A level must hold for this many runs; anything shorter is a bad run or two. */
export const MIN_RUNS = 3;
/** A run this many noise widths from its neighbours' median is an outlier. Gaussian noise almost never gets there. */
const OUTLIER = 4;
/** Noise is measured in blocks of about this many runs, since it changes over a series' life. */
const NOISE_BLOCK = 60;
/** The upper quartile of |a - b| for two independent standard normal values. */
const QUARTILE_OF_DIFFERENCES = 1.627;
/** Differences below this share of the values are rounding error. */
const RESOLUTION = 1e-9;

/** A series made ready for fitting. Its arrays skip the gaps, so their indexes are not those of the runs. */
export interface Signal {
  /** The run that each value came from. */
  runs: number[];
  values: number[];
  /** On a scale where noise adds up: logarithms if every value is positive. */
  scaled: number[];
  /** `scaled`, with outliers replaced by their neighbours' median. */
  clean: number[];
  /** The standard deviation of run-to-run noise around each value; never 0. */
  noise: number[];
  unscale: (level: number) => number;
}

export function toSignal(series: ReadonlyArray<number | null>): Signal {
  const { runs, values } = withoutGaps(series);
  const logarithmic = values.every((value) => value > 0);
  const unit = median(values.filter((value) => value !== 0).map(Math.abs)) ?? 1;
  const scaled = values.map((value) => (logarithmic ? Math.log(value / unit) : value / unit));
  const noise = localNoise(scaled);
  const clean = scaled.map((value, i) => {
    const usual = neighboursMedian(scaled, i);
    return Math.abs(value - usual) > OUTLIER * noise[i] ? usual : value;
  });
  return { runs, values, scaled, clean, noise, unscale: (level) => unit * (logarithmic ? Math.exp(level) : level) };
}

export function withoutGaps(series: ReadonlyArray<number | null>): Pick<Signal, 'runs' | 'values'> {
  const runs: number[] = [];
  const values: number[] = [];
  series.forEach((value, run) => {
    if (value !== null && Number.isFinite(value)) {
      runs.push(run);
      values.push(value);
    }
  });
  return { runs, values };
}

/** The standard deviation of noise in [start, end), from differences between neighbours, which a step barely touches. */
export function runToRunNoise(values: number[], start: number, end: number): number {
  const differences: number[] = [];
  for (let i = start + 1; i < end; i++) {
    differences.push(Math.abs(values[i] - values[i - 1]));
  }
  return (select(differences, 0.75) ?? 0) / QUARTILE_OF_DIFFERENCES;
}

function median(values: number[]): number | undefined {
  return select(values, 0.5);
}

/** Reorders `values`. Several times quicker than d3's `quantile`, which copies through a generator. */
function select(values: number[], quantile: number): number | undefined {
  const k = Math.floor(quantile * (values.length - 1));
  return k < 0 ? undefined : quickselect(values, k)[k];
}

function localNoise(scaled: number[]): number[] {
  const noise = scaled.slice();
  const blocks = Math.max(1, Math.floor(scaled.length / NOISE_BLOCK));
  const edge = (block: number) => Math.round((block * scaled.length) / blocks);
  for (let block = 0; block < blocks; block++) {
    const [start, end] = [edge(block), edge(block + 1)];
    noise.fill(Math.max(RESOLUTION, runToRunNoise(scaled, start, end)), start, end);
  }
  return noise;
}

/** The median of the five values around `i`: it follows a level of three runs, and ignores one of two. */
function neighboursMedian(x: number[], i: number): number {
  if (x.length < 5) {
    return x[i];
  }
  const at = Math.max(0, Math.min(i - 2, x.length - 5));
  const low = Math.max(Math.min(x[at], x[at + 1]), Math.min(x[at + 2], x[at + 3]));
  const high = Math.min(Math.max(x[at], x[at + 1]), Math.max(x[at + 2], x[at + 3]));
  return Math.max(Math.min(low, high), Math.min(Math.max(low, high), x[at + 4]));
}
