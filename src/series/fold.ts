import quickselect from 'quickselect';
import type { Fold } from '../model/series';

/** Folds numbers into one. There must be at least one, and none NaN. */
export function fold(values: ArrayLike<number>, how: Fold): number {
  if (values.length === 1) {
    return how === 'count' ? 1 : values[0];
  }
  return FOLDERS[how](values);
}

const FOLDERS: Record<Fold, (values: ArrayLike<number>) => number> = {
  max: (values) => extreme(values, 1),
  min: (values) => extreme(values, -1),
  median: (values) => quantile(values, 0.5),
  p90: (values) => quantile(values, 0.9),
  mean: (values) => total(values) / values.length,
  sum: total,
  count: (values) => values.length,
};

// Plain loops, because the indexer folds eight million numbers seven ways and d3's iterate generically.
function extreme(values: ArrayLike<number>, sign: 1 | -1): number {
  let best = values[0];
  for (let index = 1; index < values.length; index++) {
    if (sign * values[index] > sign * best) {
      best = values[index];
    }
  }
  return best;
}

function total(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) {
    sum += values[index];
  }
  return sum;
}

/** Interpolated between ranks, as in Prometheus and spreadsheets. */
function quantile(values: ArrayLike<number>, share: number): number {
  const rank = share * (values.length - 1);
  const lower = Math.floor(rank);
  const parted = new Float64Array(values);
  // Six times as fast as d3's. It only indexes, though its types ask for an Array.
  quickselect(parted as unknown as number[], lower);
  return rank === lower
    ? parted[lower]
    : parted[lower] + (extreme(parted.subarray(lower + 1), -1) - parted[lower]) * (rank - lower);
}
