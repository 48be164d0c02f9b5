/**
 * A column as the body of one PLAIN page. hyparquet-writer's own encoders take each value by itself, which was
 * the largest cost of indexing after parsing; here numbers are copied in runs.
 */
import { ByteWriter } from 'hyparquet-writer';

export type ColumnValues = string[] | Int32Array | Float64Array;

const LENGTH_BYTES = 4;
const MOST_BYTES_PER_CHARACTER = 3;

/** Parquet is little-endian, as is every machine that Node's builds support but s390x. */
export function pageBody(values: ColumnValues): Uint8Array {
  if (Array.isArray(values)) {
    return textPage(values);
  }
  return values instanceof Int32Array ? bytesOf(values) : nullablePage(values);
}

function bytesOf({ buffer, byteOffset, byteLength }: Int32Array | Float64Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function textPage(texts: string[]): Uint8Array {
  let room = 0;
  for (let row = 0; row < texts.length; row++) {
    room += LENGTH_BYTES + MOST_BYTES_PER_CHARACTER * texts[row].length;
  }
  const page = Buffer.allocUnsafe(room);
  let end = 0;
  for (let row = 0; row < texts.length; row++) {
    const length = texts[row] === '' ? 0 : page.write(texts[row], end + LENGTH_BYTES);
    end = page.writeUInt32LE(length, end) + length;
  }
  return page.subarray(0, end);
}

/** NaN becomes null: first come the lengths of the runs of numbers and of nulls, then the numbers. */
function nullablePage(values: Float64Array): Uint8Array {
  const levels = new ByteWriter(16);
  const numbers: Uint8Array[] = [];
  for (let start = 0, end = 0; start < values.length; start = end) {
    const isNull = Number.isNaN(values[start]);
    while (end < values.length && Number.isNaN(values[end]) === isNull) {
      end++;
    }
    // The lowest bit, left at 0, marks a run of one repeated level.
    levels.appendVarInt((end - start) * 2);
    levels.appendUint8(isNull ? 0 : 1);
    if (!isNull) {
      numbers.push(bytesOf(values.subarray(start, end)));
    }
  }
  return Buffer.concat([bytesOf(Int32Array.of(levels.offset)), levels.getBytes(), ...numbers]);
}
