import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { Gunzip } from 'fflate';
import { LIMITS } from '../model/limits';
import { messageOf, UserError } from '../model/problems';
import { MIB } from '../model/units';
import { concatenate } from '../storage/storage';

/** Deflate expands at most 1,032 times, so one step overshoots the limit by no more than 17 MB. */
const INFLATE_STEP_BYTES = 16 * 1024;

/** UTF-8, or UTF-16 with a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** A stored file's content: inflated if it is gzip, and within the size limit either way. */
export function unpack(bytes: Uint8Array): Uint8Array {
  checkSize(bytes.length);
  return bytes[0] === 0x1f && bytes[1] === 0x8b ? inflate(bytes) : bytes;
}

function checkSize(size: number): void {
  if (size > LIMITS.artifactBytes) {
    throw new UserError(`The file holds more than the limit of ${LIMITS.artifactBytes / MIB} MiB.`);
  }
}

/** In steps, because the size that a gzip file declares cannot be trusted. */
function inflate(bytes: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    checkSize(size);
    chunks.push(chunk);
  });
  try {
    for (let start = 0; start < bytes.length; start += INFLATE_STEP_BYTES) {
      const end = start + INFLATE_STEP_BYTES;
      stream.push(bytes.subarray(start, end), end >= bytes.length);
    }
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`The gzip data is damaged (${messageOf(error)}).`);
  }
  return concatenate(chunks, size);
}
