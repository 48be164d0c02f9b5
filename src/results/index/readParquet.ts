import { sum } from 'd3-array';
import { parquetMetadata, parquetRead, type DecodedArray } from 'hyparquet';
import { UserError } from '../../model/problems';
import { bytesOfTable, type Table } from '../../model/table';
import { validate } from '../../model/validate';
import type { Storage } from '../../storage/storage';
import { LAYOUT_KEY, rawLayoutSchema, type RawLayout } from './format';
import { gunzipPage } from './gunzipPage';
import { readVerified } from './indexFiles';

export interface ParquetFile {
  bytes: number;
  column(name: string): DecodedArray;
  metadata(key: string): string | undefined;
}

/** Decodes a whole file of the index. Each has one row group, with a page for each column. */
export async function readParquet(bytes: Uint8Array): Promise<ParquetFile> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const columns = new Map<string, DecodedArray>();
  await parquetRead({
    file,
    metadata,
    compressors: { GZIP: gunzipPage },
    onChunk: ({ columnName, columnData }) => columns.set(columnName, columnData),
  });
  const rowCount = Number(metadata.num_rows);
  return {
    bytes: rowCount * columns.size * Float64Array.BYTES_PER_ELEMENT,
    column(name) {
      const values = columns.get(name) ?? [];
      if (values.length !== rowCount) {
        throw new UserError(`An index file lacks the column ${name}, or part of it.`);
      }
      return values;
    },
    metadata: (key) => metadata.key_value_metadata?.find((entry) => entry.key === key)?.value,
  };
}

export interface RawFile {
  layout: RawLayout;
  bytes: number;
  /** As they were before naming, but for columns that held nothing. */
  tablesOf(run: string): Table[];
}

export async function readRawFile(storage: Storage, path: string, signal?: AbortSignal): Promise<RawFile> {
  const file = await readParquet(await readVerified(storage, path, signal));
  const layout = validate(rawLayoutSchema, JSON.parse(file.metadata(LAYOUT_KEY) ?? '{}'), `The index file ${path}`);
  const nextTable = tablesIn(file, layout);
  const ofOnlyRun = layout.rowCounts?.map(nextTable);
  const byRun = new Map(layout.runs?.map(([id, , rowCounts]) => [id, rowCounts.map(nextTable)]));
  return rawFileOf(layout, ofOnlyRun, byRun);
}

/** A function of its own, so that its closure does not keep the decoded file in memory beside the tables. */
function rawFileOf(layout: RawLayout, ofOnlyRun: Table[] | undefined, byRun: Map<string, Table[]>): RawFile {
  return {
    layout,
    bytes: sum(ofOnlyRun ?? [...byRun.values()].flat(), bytesOfTable),
    tablesOf: (run) => ofOnlyRun ?? byRun.get(run) ?? [],
  };
}

/** Cuts a file's rows into tables, one after the other. */
function tablesIn(file: ParquetFile, layout: RawLayout): (rowCount: number) => Table {
  const orders = new Map(layout.labelOrders);
  let [end, tableCount] = [0, 0];
  return (rowCount) => {
    const order = orders.get(tableCount++) ?? [];
    const start = (end += rowCount) - rowCount;
    const rowsOf = (column: string) => file.column(column).slice(start, end);
    const labels = layout.labels.map(({ name, column }) => ({
      name,
      values: Array.from<unknown, string>(rowsOf(column), String),
    }));
    const columns = layout.values.map(({ column, ...meaning }) => ({ ...meaning, values: withNaN(rowsOf(column)) }));
    return {
      rowCount,
      labels: labels
        .filter(({ values }) => values.some((value) => value !== ''))
        .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name)),
      columns: columns.filter(({ values }) => !values.every(Number.isNaN)),
    };
  };
}

function withNaN(nullable: ArrayLike<unknown>): Float64Array {
  return new Float64Array(nullable.length).map((_, row) => Number(nullable[row] ?? NaN));
}
