/** As `formats/gunzip.ts`, but faster. */
import { gunzipSync } from 'node:zlib';

export function gunzip(bytes: Uint8Array, most: number): Uint8Array | undefined {
  try {
    const { buffer, byteOffset, length } = gunzipSync(bytes, { maxOutputLength: most });
    return new Uint8Array(buffer, byteOffset, length);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      return undefined;
    }
    throw error;
  }
}
