import type { Labels } from './labels';
import type { Quantity } from './table';

/** What tells one series from the others of its job and metric. */
export interface SeriesId extends Quantity {
  /** Canonical, in name order. */
  labels: Labels;
}

// The stats of one item share its labels object, and serialising it is most of a key's cost.
const labelKeys = new WeakMap<Labels, string>();

export function seriesKey({ labels, stat, unit }: SeriesId): string {
  let labelKey = labelKeys.get(labels);
  if (labelKey === undefined) {
    labelKey = JSON.stringify(labels);
    labelKeys.set(labels, labelKey);
  }
  return `${labelKey}\0${stat}\0${unit}`;
}

/** Ways to fold the members of one series in one run into a number. */
export const FOLDS = ['max', 'mean', 'median', 'p90', 'min', 'sum', 'count'] as const;
export type Fold = (typeof FOLDS)[number];
