import type { Table } from '../../model/table';
import { validate } from '../../model/validate';
import type { Storage } from '../../storage/storage';
import { RAW_LAYOUT_KEY, rawLayoutSchema } from './format';
import { readVerified } from './indexFiles';
import { readParquet } from './readParquet';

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
