import { quantileSorted } from 'd3-array';

export interface SampleSummary {
  /** The median. */
  center: number;
  n: number;
  /** The median's 95% interval; below six runs, which cannot give one, the range. */
  low: number;
  high: number;
  /** The larger side of that interval, as a fraction of the median. Null when it is wide and the median is 0. */
  spread: number | null;
}

const COVERAGE = 0.95;

export function summarizeSample(sample: readonly number[]): SampleSummary {
  const sorted = [...sample].sort((a, b) => a - b);
  const center = quantileSorted(sorted, 0.5) ?? NaN;
  const [low, high] = medianInterval(sorted.length).map((rank) => sorted[rank - 1]);
  const side = Math.max(center - low, high - center);
  const spread = side === 0 ? 0 : side / Math.abs(center);
  return { center, n: sorted.length, low, high, spread: Number.isFinite(spread) ? spread : null };
}

/**
 * The 1-based ranks that enclose the median. The number of values below it is binomial(n, 1/2):
 * gather its likeliest counts, the lower on a tie, until they cover enough.
 */
function medianInterval(n: number): [low: number, high: number] {
  const weights = binomialWeights(n);
  const needed = COVERAGE * weights.reduce((total, weight) => total + weight, 0);
  let low = Math.floor(n / 2);
  let high = low;
  for (let covered = weights[low]; covered < needed;) {
    covered += low > 0 && low - 1 >= n - (high + 1) ? weights[--low] : weights[++high];
  }
  return [Math.max(1, low), Math.min(n, high + 1)];
}

/** Relative to the mode, so that large samples do not overflow. */
function binomialWeights(n: number): Float64Array {
  const weights = new Float64Array(n + 1);
  for (let k = Math.floor(n / 2), weight = 1; k >= 0; weight *= k / (n - k + 1), k--) {
    weights[k] = weights[n - k] = weight;
  }
  return weights;
}
