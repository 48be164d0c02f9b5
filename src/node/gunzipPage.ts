/** As `results/index/gunzipPage.ts`, in a tenth of the time. */
import { constants, gunzipSync } from 'node:zlib';

// The copy gives the page a buffer of its own, as hyparquet's typed views need.
export const gunzipPage = (page: Uint8Array, size: number): Uint8Array =>
  new Uint8Array(gunzipSync(page, { maxOutputLength: Math.max(1, size), chunkSize: size + constants.Z_MIN_CHUNK }));
