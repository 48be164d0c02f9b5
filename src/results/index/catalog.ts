import { seriesKey, type SeriesId } from '../../model/series';
import type { MetricEntry } from './format';

export interface CatalogSeries {
  id: SeriesId;
  key: string;
  /** A bit for each run of the segment that has it. */
  presence: bigint;
}

const catalogs = new WeakMap<MetricEntry, CatalogSeries[]>();

/** An entry's series, in the order by which its rollup files number them. */
export function catalogOf(entry: MetricEntry): CatalogSeries[] {
  const catalog =
    catalogs.get(entry) ??
    entry.series.map(([labels, quantity, presence]) => {
      const id = { labels: entry.labels[labels], ...entry.quantities[quantity] };
      return { id, key: seriesKey(id), presence: BigInt(`0x${presence}`) };
    });
  catalogs.set(entry, catalog);
  return catalog;
}

export function presenceOf(positions: Iterable<number>): bigint {
  let bits = BigInt(0);
  for (const position of positions) {
    bits |= BigInt(1) << BigInt(position);
  }
  return bits;
}
