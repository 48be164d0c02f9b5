import { sum } from 'd3-array';
import { ByteWriter, parquetWrite, type ColumnSource } from 'hyparquet-writer';
import { gzipSync } from 'node:zlib';

const ALL_AT_ONCE = 2 ** 31;
const USUAL_CELL_BYTES = 10;
const FOOTER_BYTES = 4096;

/** One row group and no statistics: readers take whole files, and both cost time to write. */
export function writeParquet(columnData: ColumnSource[], metadata: Record<string, string> = {}): Uint8Array {
  const writer = new ByteWriter(sum(columnData, ({ data }) => data.length) * USUAL_CELL_BYTES + FOOTER_BYTES);
  void parquetWrite({
    writer,
    columnData,
    kvMetadata: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    compressors: { GZIP: (page) => gzipSync(page, { level: 1 }) },
    statistics: false,
    rowGroupSize: ALL_AT_ONCE,
    pageSize: 0,
  });
  return writer.getBytes();
}
