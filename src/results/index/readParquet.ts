import { gunzipSync } from 'fflate';
import { parquetMetadata, parquetRead, type DecodedArray } from 'hyparquet';
import { UserError } from '../../model/problems';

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
