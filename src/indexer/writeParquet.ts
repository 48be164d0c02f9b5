import { sum } from 'd3-array';
import { ByteWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { gzipSync } from 'node:zlib';
import { pageBody, type ColumnValues } from './parquetPages';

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

type Codec = 'GZIP' | 'UNCOMPRESSED';

interface Page {
  column: ParquetColumn;
  /** Before compression. */
  size: number;
  stored: Uint8Array;
}

/** One row group, with a page for each column and no statistics: readers take whole files. */
export function writeParquet(
  columns: ParquetColumn[],
  codec: Codec,
  metadata: Record<string, string> = {}
): Uint8Array {
  const pages = columns.map((column): Page => {
    const body = pageBody(column.values);
    return { column, size: body.length, stored: codec === 'GZIP' ? gzipSync(body, { level: 1 }) : body };
  });
  const writer = new ByteWriter(sum(pages, ({ stored }) => stored.length) + FOOTER_BYTES);
  writer.appendBytes(MAGIC);
  const chunks = pages.map((page) => writeChunk(writer, page, codec));
  const rows = BigInt(columns[0].values.length);
  writeMetadata(writer, {
    version: 1,
    created_by: 'perftrends',
    schema: [{ name: 'root', num_children: columns.length }, ...columns.map(schemaOf)],
    num_rows: rows,
    row_groups: [{ columns: chunks, num_rows: rows, total_byte_size: BigInt(sum(pages, ({ size }) => size)) }],
    key_value_metadata: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    metadata_length: 0,
  });
  writer.appendBytes(MAGIC);
  return writer.getBytes();
}

function schemaOf({ name, values }: ParquetColumn): SchemaElement & Required<Pick<SchemaElement, 'type'>> {
  if (Array.isArray(values)) {
    return { name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' };
  }
  return values instanceof Int32Array
    ? { name, type: 'INT32', repetition_type: 'REQUIRED' }
    : { name, type: 'DOUBLE', repetition_type: 'OPTIONAL' };
}

function writeChunk(writer: ByteWriter, { column, size, stored }: Page, codec: Codec): ColumnChunk {
  const start = writer.offset;
  const rows = column.values.length;
  writePageHeader(writer, {
    type: 'DATA_PAGE',
    uncompressed_page_size: size,
    compressed_page_size: stored.length,
    data_page_header: {
      num_values: rows,
      encoding: 'PLAIN',
      definition_level_encoding: 'RLE',
      repetition_level_encoding: 'RLE',
    },
  });
  const headerSize = writer.offset - start;
  writer.appendBytes(stored);
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: schemaOf(column).type,
      encodings: ['PLAIN', 'RLE'],
      path_in_schema: [column.name],
      codec,
      num_values: BigInt(rows),
      total_uncompressed_size: BigInt(headerSize + size),
      total_compressed_size: BigInt(headerSize + stored.length),
      data_page_offset: BigInt(start),
    },
  };
}
