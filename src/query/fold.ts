import type { Fold } from '../model/series';

/** Folds numbers into one. There must be at least one, and none NaN. */
export function fold(values: ArrayLike<number>, how: Fold): number {
  return foldEach(values, [how])[0];
}

/** Several folds of the same numbers, for the price of one sort. Sorting also makes sums independent of row order. */
export function foldEach(values: ArrayLike<number>, folds: readonly Fold[]): number[] {
  if (values.length === 1) {
    return folds.map((how) => (how === 'count' ? 1 : values[0]));
  }
  const sorted = new Float64Array(values).sort();
  return folds.map((how) => FOLD_SORTED[how](sorted));
}

const FOLD_SORTED: Record<Fold, (sorted: Float64Array) => number> = {
  max: (sorted) => sorted[sorted.length - 1],
  min: (sorted) => sorted[0],
  median: (sorted) => quantile(sorted, 0.5),
  p90: (sorted) => quantile(sorted, 0.9),
  mean: (sorted) => total(sorted) / sorted.length,
  sum: total,
  count: (sorted) => sorted.length,
};

function total(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) {
    sum += values[index];
  }
  return sum;
}

/** Interpolated between ranks, as in Prometheus and spreadsheets. */
function quantile(sorted: Float64Array, share: number): number {
  const rank = share * (sorted.length - 1);
  const below = sorted[Math.floor(rank)];
  return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
}
