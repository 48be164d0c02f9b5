import { gunzipSync } from 'fflate';
import { parquetMetadata, parquetRead, type DecodedArray } from 'hyparquet';
import { UserError } from '../../model/problems';
import type { Table } from '../../model/table';
import { validate } from '../../model/validate';
import type { Storage } from '../../storage/storage';
import { RAW_LAYOUT_KEY, rawLayoutSchema } from './format';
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
    compressors: { GZIP: (input, length) => gunzipSync(input, { out: new Uint8Array(length) }) },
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

/** The tables of one run and metric, as they were before naming. */
export async function readRawFile(storage: Storage, path: string, signal?: AbortSignal): Promise<Table[]> {
  const file = await readParquet(await readVerified(storage, path, signal));
  const layout = validate(rawLayoutSchema, JSON.parse(file.metadata(RAW_LAYOUT_KEY) ?? '{}'), `The index file ${path}`);
  let start = 0;
  return layout.rowCounts.map((rowCount) => {
    const rowsOf = (column: string) => file.column(column).slice(start, start + rowCount);
    const labels = layout.labels.map(({ name, column }) => ({
      name,
      values: Array.from<unknown, string>(rowsOf(column), String),
    }));
    const columns = layout.values.map(({ column, ...meaning }) => ({ ...meaning, values: withNaN(rowsOf(column)) }));
    start += rowCount;
    return { rowCount, labels, columns };
  });
}

function withNaN(nullable: ArrayLike<unknown>): Float64Array {
  return new Float64Array(nullable.length).map((_, row) => Number(nullable[row] ?? NaN));
}
