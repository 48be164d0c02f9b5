import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** A short, stable digest of plain data. Not `crypto.subtle`, which pages served over plain HTTP lack. */
export function fingerprint(data: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(data)))).slice(0, 16);
}
