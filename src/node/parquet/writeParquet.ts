import { sum } from 'd3-array';
import { ByteWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { LAYOUT_KEY } from '../../results/index/format';
import { encodeColumn, type ColumnValues, type EncodedColumn, type Page } from './parquetPages';

const MAGIC = new TextEncoder().encode('PAR1');
/** A guess: too little costs one copy of the file. */
const FOOTER_BYTES = 8192;

export interface ParquetColumn {
  name: string;
  /** In a Float64Array, NaN stands for null. */
  values: ColumnValues;
}

// The writer has a copy of hyparquet of its own, so its types are taken from its functions.
type Footer = Parameters<typeof writeMetadata>[1];
type SchemaElement = Footer['schema'][number];
type ColumnChunk = Footer['row_groups'][number]['columns'][number];

type Encoded = ParquetColumn & EncodedColumn;

/**
 * One row group, with a data page for each column and no statistics: readers take whole files. Pages are compressed
 * inside the file, because many static hosts do not compress Parquet.
 */
export function writeParquet(columns: ParquetColumn[], layout?: object): Uint8Array {
  const encoded = columns.map((column): Encoded => ({ ...column, ...encodeColumn(column.values) }));
  const pages = encoded.flatMap(({ dictionary, data }) => (dictionary ? [dictionary, data] : [data]));
  const writer = new ByteWriter(sum(pages, ({ gzipped }) => gzipped.length) + FOOTER_BYTES);
  writer.appendBytes(MAGIC);
  const chunks = encoded.map((column) => writeChunk(writer, column));
  const rows = BigInt(columns[0].values.length);
  writeMetadata(writer, {
    version: 1,
    created_by: 'perftrends',
    schema: [{ name: 'root', num_children: columns.length }, ...encoded.map(schemaOf)],
    num_rows: rows,
    row_groups: [{ columns: chunks, num_rows: rows, total_byte_size: BigInt(sum(pages, ({ size }) => size)) }],
    key_value_metadata: layout && [{ key: LAYOUT_KEY, value: JSON.stringify(layout) }],
    metadata_length: 0,
  });
  writer.appendBytes(MAGIC);
  return writer.getBytes();
}

function schemaOf({ name, values, hasNulls }: Encoded): SchemaElement & Required<Pick<SchemaElement, 'type'>> {
  const repetition_type = hasNulls ? 'OPTIONAL' : 'REQUIRED';
  return Array.isArray(values)
    ? { name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type }
    : { name, type: values instanceof Int32Array ? 'INT32' : 'DOUBLE', repetition_type };
}

function writeChunk(writer: ByteWriter, column: Encoded): ColumnChunk {
  const { dictionary, data } = column;
  const start = writer.offset;
  let saved = 0;
  const writePage = (page: Page) => {
    const header = { num_values: page.count, encoding: page.encoding };
    const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
    const offset = BigInt(writer.offset);
    writePageHeader(writer, {
      uncompressed_page_size: page.size,
      compressed_page_size: page.gzipped.length,
      ...(page === dictionary
        ? { type: 'DICTIONARY_PAGE', dictionary_page_header: header }
        : { type: 'DATA_PAGE', data_page_header: { ...header, ...levels } }),
    });
    writer.appendBytes(page.gzipped);
    saved += page.size - page.gzipped.length;
    return offset;
  };
  const offsets = { dictionary_page_offset: dictionary && writePage(dictionary), data_page_offset: writePage(data) };
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: schemaOf(column).type,
      encodings: [...(dictionary ? [dictionary.encoding] : []), data.encoding, 'RLE'],
      path_in_schema: [column.name],
      codec: 'GZIP',
      num_values: BigInt(data.count),
      total_uncompressed_size: BigInt(writer.offset - start + saved),
      total_compressed_size: BigInt(writer.offset - start),
      ...offsets,
    },
  };
}
