import { groups, sum } from 'd3-array';
import { compareText } from '../model/labels';
import { seriesKey, type SeriesId } from '../model/series';
import type { Table } from '../model/table';
import type { Namer } from '../names/namer';
import { rollUp } from '../series/rollUp';
import { catalogOf, FURTHER_FOLDS, presenceOf, ROLLUP_KEYS, type MetricEntry } from '../results/index/format';
import type { ParquetFile } from '../results/index/readParquet';
import { writeParquet } from './writeParquet';

const VALUE_COLUMNS = { max: ['max'], folds: FURTHER_FOLDS } as const;
type FileKind = keyof typeof VALUE_COLUMNS;
const EVERY_FOLD = ['max', ...FURTHER_FOLDS] as const;
const COUNT_AT = EVERY_FOLD.indexOf('count');

/** One series' rows of each file, end to end: run, sample, then the file's values. Flat, as there are millions. */
interface SeriesRows extends Record<FileKind, number[]> {
  id: SeriesId;
}

const rowLength = (kind: FileKind) => 2 + VALUE_COLUMNS[kind].length;

/** Gathers the rollups of one metric over one segment. */
export class RollupBuilder {
  private readonly bySeries = new Map<string, SeriesRows>();

  constructor(private readonly namer: Namer) {}

  add(run: number, tables: Table[]): void {
    for (const { id, sample, folds } of rollUp(tables, this.namer, EVERY_FOLD)) {
      const rows = this.rowsOf(id);
      rows.max.push(run, sample, folds[0]);
      if (folds[COUNT_AT] > 1) {
        rows.folds.push(run, sample, ...folds.slice(1));
      }
    }
  }

  /** Takes over the rows of an earlier file, for the runs that `keep` allows. */
  carry(entry: MetricEntry, kind: FileKind, file: ParquetFile, keep: (run: number) => boolean): void {
    const catalog = catalogOf(entry);
    const [series, ...rest] = [...ROLLUP_KEYS, ...VALUE_COLUMNS[kind]].map((name) => file.column(name));
    for (let row = 0; row < series.length; row++) {
      if (keep(rest[0][row])) {
        this.rowsOf(catalog[series[row]].id)[kind].push(...rest.map((column) => column[row]));
      }
    }
  }

  /** `save` stores a file and gives its digest. */
  async finish(
    save: (bytes: Uint8Array) => Promise<string>
  ): Promise<Pick<MetricEntry, 'labels' | 'quantities' | 'series' | 'rollups'>> {
    const ordered = [...this.bySeries]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, rows], index) => ({ ...rows, index }));
    const labels = new Numbering<SeriesId['labels']>();
    const quantities = new Numbering<MetricEntry['quantities'][number]>();
    const series = ordered.map(({ id: { labels: own, stat, unit, better }, max }): MetricEntry['series'][number] => {
      const runs = max.filter((_, position) => position % rowLength('max') === 0);
      return [labels.numberOf(own), quantities.numberOf({ stat, unit, better }), presenceOf(runs).toString(16)];
    });
    const rollups: MetricEntry['rollups'] = [];
    for (const [unit, members] of groups(ordered, ({ id }) => id.unit)) {
      const hasFolds = members.some(({ folds }) => folds.length > 0);
      const max = await save(encode(members, 'max'));
      rollups.push({ unit, max, folds: hasFolds ? await save(encode(members, 'folds')) : undefined });
    }
    return { labels: labels.values, quantities: quantities.values, series, rollups };
  }

  private rowsOf(id: SeriesId): SeriesRows {
    const key = seriesKey(id);
    let rows = this.bySeries.get(key);
    if (!rows) {
      rows = { id, max: [], folds: [] };
      this.bySeries.set(key, rows);
    }
    return rows;
  }
}

function encode(members: Array<SeriesRows & { index: number }>, kind: FileKind): Uint8Array {
  const length = rowLength(kind);
  const rowCount = sum(members, (rows) => rows[kind].length) / length;
  const columns = [
    ...ROLLUP_KEYS.map((name) => ({ name, values: new Int32Array(rowCount) })),
    ...VALUE_COLUMNS[kind].map((name) => ({ name, values: new Float64Array(rowCount) })),
  ];
  const [series, ...rest] = columns.map(({ values }) => values);
  let row = 0;
  for (const { index, [kind]: flat } of members) {
    for (let start = 0; start < flat.length; start += length, row++) {
      series[row] = index;
      for (let column = 0; column < length; column++) {
        rest[column][row] = flat[start + column];
      }
    }
  }
  // Compressed inside the file, because many static hosts do not compress Parquet.
  return writeParquet(columns, 'GZIP');
}

/** Gives equal values one position in a list. */
class Numbering<T> {
  readonly values: T[] = [];
  private readonly positions = new Map<string, number>();

  numberOf(value: T): number {
    const key = JSON.stringify(value);
    const position = this.positions.get(key) ?? this.values.push(value) - 1;
    this.positions.set(key, position);
    return position;
  }
}
