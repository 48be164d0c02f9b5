/**
 * A column as compressed Parquet pages. hyparquet-writer's own encoders take each value by itself, which was the
 * largest cost of indexing after parsing; here numbers are copied in runs.
 */
import { range, sum } from 'd3-array';
import { ByteWriter } from 'hyparquet-writer';
import { constants, crc32, deflateRawSync, type ZlibOptions } from 'node:zlib';

export type ColumnValues = string[] | Int32Array | Float64Array;

export interface Page {
  encoding: 'PLAIN' | 'RLE_DICTIONARY' | 'BYTE_STREAM_SPLIT';
  count: number;
  /** Before compression. */
  size: number;
  gzipped: Uint8Array;
}

export interface EncodedColumn {
  dictionary?: Page;
  data: Page;
  hasNulls?: boolean;
}

/** Higher levels save about a tenth of the text, for three times the CPU. */
const LEVEL = 1;
/** A column with more distinct texts is mostly names that never repeat, which a dictionary would only lengthen. */
const DICTIONARY_ENTRIES = 2048;
const LENGTH_BYTES = 4;
const MOST_BYTES_PER_CHARACTER = 3;

/** Parquet is little-endian, as is every machine that Node's builds support but s390x. */
export function encodeColumn(values: ColumnValues): EncodedColumn {
  if (Array.isArray(values)) {
    return withDictionary(values) ?? { data: pageOf('PLAIN', values.length, textBytes(values)) };
  }
  return values instanceof Int32Array ? { data: pageOf('PLAIN', values.length, bytesOf(values)) } : numbers(values);
}

function pageOf(encoding: Page['encoding'], count: number, ...parts: Uint8Array[]): Page {
  const size = sum(parts, ({ length }) => length);
  return { encoding, count, size, gzipped: gzipAroundNoise(parts, size) };
}

/** zlib clears its tables each time that it is set up, so a small page gets small ones. */
function zlibOptions({ length }: Uint8Array): ZlibOptions {
  return length <= 4096 ? { level: LEVEL, windowBits: 12, memLevel: 4, chunkSize: 1024 } : { level: LEVEL };
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function textBytes(texts: string[]): Uint8Array {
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

function withDictionary(texts: string[]): EncodedColumn | undefined {
  const entries = new Map<string, number>();
  // One bit-packed run, which counts in groups of eight. At 16 bits each, that is a plain array.
  const indices = new Uint16Array(Math.ceil(texts.length / 8) * 8);
  for (let row = 0; row < texts.length; row++) {
    let index = row > 0 && texts[row] === texts[row - 1] ? indices[row - 1] : entries.get(texts[row]);
    if (index === undefined) {
      if (entries.size === DICTIONARY_ENTRIES) {
        return undefined;
      }
      entries.set(texts[row], (index = entries.size));
    }
    indices[row] = index;
  }
  const header = new ByteWriter(16);
  header.appendUint8(16);
  header.appendVarInt((indices.length / 8) * 2 + 1);
  return {
    dictionary: pageOf('PLAIN', entries.size, textBytes([...entries.keys()])),
    data: pageOf('RLE_DICTIONARY', texts.length, Buffer.concat([header.getBytes(), bytesOf(indices)])),
  };
}

/** NaN becomes null. The numbers' first bytes come together, then their second ones, and so on. */
function numbers(values: Float64Array): EncodedColumn {
  const { levels, present } = withoutNaN(values);
  const count = present.length;
  const words = new Uint32Array(present.buffer, present.byteOffset, 2 * count);
  const split = new Uint8Array(8 * count);
  for (let half = 0; half < 2; half++) {
    for (let row = 0, at = 4 * half * count; row < count; row++, at++) {
      const word = words[2 * row + half];
      split[at] = word;
      split[at + count] = word >>> 8;
      split[at + 2 * count] = word >>> 16;
      split[at + 3 * count] = word >>> 24;
    }
  }
  const planes = Array.from({ length: 8 }, (_, plane) => split.subarray(plane * count, (plane + 1) * count));
  const parts = levels ? [levels, ...planes] : planes;
  return { data: pageOf('BYTE_STREAM_SPLIT', values.length, ...parts), hasNulls: Boolean(levels) };
}

/** `levels` are the lengths of the runs of numbers and of nulls, where there is a null. */
function withoutNaN(values: Float64Array): { levels?: Uint8Array; present: Float64Array } {
  if (!values.includes(NaN)) {
    return { present: values };
  }
  const runs = new ByteWriter(64);
  const present = new Float64Array(values.length);
  let count = 0;
  for (let start = 0, end = 0; start < values.length; start = end) {
    const isNull = Number.isNaN(values[start]);
    while (end < values.length && Number.isNaN(values[end]) === isNull) {
      present[count] = values[end++];
      count += Number(!isNull);
    }
    // The lowest bit, left at 0, marks a run of one repeated level.
    runs.appendVarInt((end - start) * 2);
    runs.appendUint8(isNull ? 0 : 1);
  }
  const levels = Buffer.concat([bytesOf(Int32Array.of(runs.offset)), runs.getBytes()]);
  return { levels, present: present.subarray(0, count) };
}

const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const LAST_BLOCK = Uint8Array.of(3, 0);
const LONGEST_STORED = 0xffff;
/** Fewer bytes than this gain little, and zlib takes longer to set up than a small column takes to write. */
const SHORTEST_DEFLATED = 256;

/**
 * One gzip stream, in which parts that are noise are stored as they are. Six of a measured number's eight bytes are,
 * and searching them for repeats would cost a fifth of a first index.
 */
function gzipAroundNoise(parts: Uint8Array[], size: number): Uint8Array {
  const blocks: Uint8Array[] = [];
  const noisy = parts.map(isNoise);
  for (let start = 0, end = 0; start < parts.length; start = end) {
    while (end < parts.length && noisy[end] === noisy[start]) {
      end++;
    }
    const part = end - start > 1 ? Buffer.concat(parts.slice(start, end)) : parts[start];
    const options = { ...zlibOptions(part), finishFlush: constants.Z_SYNC_FLUSH };
    blocks.push(
      ...(noisy[start] || part.length < SHORTEST_DEFLATED ? storedBlocks(part) : [deflateRawSync(part, options)])
    );
  }
  const checksum = parts.reduce((soFar, part) => (part.length > 0 ? crc32(part, soFar) : soFar), 0);
  return Buffer.concat([GZIP_HEADER, ...blocks, LAST_BLOCK, bytesOf(Uint32Array.of(checksum, size))]);
}

function storedBlocks(part: Uint8Array): Uint8Array[] {
  return range(0, part.length, LONGEST_STORED).flatMap((start) => {
    const bytes = part.subarray(start, start + LONGEST_STORED);
    const { length } = bytes;
    return [Uint8Array.of(0, length, length >> 8, ~length, ~length >> 8), bytes];
  });
}

/** Of 256 random bytes, about 162 are distinct. A wrong guess costs only space or time. */
function isNoise(part: Uint8Array): boolean {
  const seen = new Uint8Array(256);
  let distinct = 0;
  for (let at = Math.max(0, part.length - 256); at < part.length; at++) {
    distinct += 1 - seen[part[at]];
    seen[part[at]] = 1;
  }
  return distinct > 145;
}
