import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { Gunzip } from 'fflate';
import { LIMITS } from '../model/limits';
import { messageOf, UserError } from '../model/problems';
import { MIB } from '../model/units';
import { concatenate } from '../storage/storage';

/** Deflate expands at most 1,032 times, so one step overshoots the limit by no more than 17 MB. */
const INFLATE_STEP_BYTES = 16 * 1024;

export class NotText extends UserError {}

/** UTF-8, or UTF-16 with a byte order mark. Anything else is refused, since replacing characters would merge names. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new NotText('The file is not UTF-8 text. Save it as UTF-8, which spreadsheets call "CSV UTF-8".');
  }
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
