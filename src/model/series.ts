import type { Labels } from './labels';
import type { Quantity } from './table';

/** What tells one series from the others of its job and metric. */
export interface SeriesId extends Quantity {
  /** Canonical, in name order. */
  labels: Labels;
}

export function seriesKey({ labels, stat, unit }: SeriesId): string {
  return JSON.stringify([labels, stat, unit]);
}

/** Ways to fold the members of one series in one run into a number. */
export const FOLDS = ['max', 'mean', 'median', 'p90', 'min', 'sum', 'count'] as const;
export type Fold = (typeof FOLDS)[number];
