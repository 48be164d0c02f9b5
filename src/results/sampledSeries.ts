import type { SeriesId } from '../model/series';

/** One series over some runs. */
export interface SampledSeries {
  id: SeriesId;
  /**
   * For each run in the order asked, a number for each of its tables; holes where there is none. Most runs have one
   * table, and its number stands bare, since an array for each would be most of a query's memory.
   */
  samples: Array<number | number[] | undefined>;
}

export function samplesByTable({ samples }: SampledSeries, run: number): number[] {
  const held = samples[run];
  return typeof held === 'number' ? [held] : (held ?? []);
}

export function setSample(series: SampledSeries, run: number, table: number, value: number): void {
  if (table === 0 && typeof series.samples[run] !== 'object') {
    series.samples[run] = value;
  } else {
    (series.samples[run] = samplesByTable(series, run))[table] = value;
  }
}
