/** What every byte of an index goes through. The command's build takes `node/unpack.ts` in this file's place. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { gunzipSync } from 'fflate';

export const sha256Hex = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

export const gunzipPage = (page: Uint8Array, size: number): Uint8Array =>
  gunzipSync(page, { out: new Uint8Array(size) });
