/** As `results/index/unpack.ts`, in a tenth of the time. */
import { createHash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';

export const sha256Hex = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

// The copy gives the page a buffer of its own, as hyparquet's typed views need.
export const gunzipPage = (page: Uint8Array, size: number): Uint8Array =>
  new Uint8Array(gunzipSync(page, { maxOutputLength: Math.max(1, size) }));
