import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { LIMITS } from '../model/limits';
import { messageOf, UserError } from '../model/problems';
import { MIB } from '../model/units';
import { gunzip } from './gunzip';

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
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const content = bytes.length > LIMITS.artifactBytes ? undefined : isGzip ? inflate(bytes) : bytes;
  if (!content) {
    throw new UserError(`The file holds more than the limit of ${LIMITS.artifactBytes / MIB} MiB.`);
  }
  return content;
}

function inflate(bytes: Uint8Array): Uint8Array | undefined {
  try {
    return gunzip(bytes, LIMITS.artifactBytes);
  } catch (error) {
    throw new UserError(`The gzip data is damaged (${messageOf(error)}).`);
  }
}
