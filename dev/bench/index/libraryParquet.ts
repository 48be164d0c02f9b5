/** `writeParquet` by hyparquet-writer alone, which the benchmark builds into the command to see what our encoders save. */
import { parquetWriteBuffer } from 'hyparquet-writer';
import { gzipSync } from 'node:zlib';
import type { ParquetColumn } from '../../../src/node/parquet/writeParquet';
import { LAYOUT_KEY } from '../../../src/results/index/format';

export function writeParquet(columns: ParquetColumn[], layout?: object): Uint8Array {
  const columnData = columns.map(({ name, values }) => {
    if (Array.isArray(values)) {
      return { name, data: values, type: 'STRING', nullable: false } as const;
    }
    if (values instanceof Int32Array) {
      return { name, data: values, type: 'INT32', nullable: false, encoding: 'PLAIN' } as const;
    }
    const nullable = values.includes(NaN);
    const data = nullable ? Array.from(values, (value) => (Number.isNaN(value) ? null : value)) : values;
    return { name, data, type: 'DOUBLE', nullable, encoding: 'BYTE_STREAM_SPLIT' } as const;
  });
  const buffer = parquetWriteBuffer({
    columnData: columnData.map((column) => ({ ...column, offsetIndex: false })),
    codec: 'GZIP',
    compressors: { GZIP: (page) => gzipSync(page, { level: 1 }) },
    statistics: false,
    rowGroupSize: columns[0].values.length,
    pageSize: 0,
    kvMetadata: layout && [{ key: LAYOUT_KEY, value: JSON.stringify(layout) }],
  });
  return new Uint8Array(buffer);
}
