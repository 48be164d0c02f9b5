import type { Labels } from './labels';
import type { Quantity } from './table';

/** What tells one series from the others of its job and metric. */
export interface SeriesId extends Quantity {
  /** Canonical, in name order. */
  labels: Labels;
}

/** What an answer says of the series that it is about. `job` is the name that was asked for, an alias perhaps. */
export interface SeriesRef extends SeriesId {
  job: string;
  metric: string;
}

// The stats of one item come in a row and share its labels, and serialising those is most of a key's cost.
let last = { labels: {}, text: '{}' };

export function seriesKey({ labels, stat, unit }: SeriesId): string {
  if (labels !== last.labels) {
    last = { labels, text: JSON.stringify(labels) };
  }
  return `${last.text}\0${stat}\0${unit}`;
}

/** Ways to fold the members of one series in one run into a number. */
export const FOLDS = ['max', 'mean', 'median', 'p90', 'min', 'sum', 'count'] as const;
export type Fold = (typeof FOLDS)[number];

/** Tells a series from those of other jobs and metrics too. */
export const fullKey = (series: SeriesRef) => `${series.job}\0${series.metric}\0${seriesKey(series)}`;
