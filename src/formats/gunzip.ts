/** The command's build takes `node/gunzip.ts` in this file's place. */
import { Gunzip } from 'fflate';
import { concatenate } from '../storage/storage';

/** Deflate expands at most 1,032 times, so one step overshoots the limit by no more than 17 MB. */
const STEP_BYTES = 16 * 1024;

/** Undefined where there are more than `most` bytes. In steps, because the size that a file declares cannot be trusted. */
export function gunzip(bytes: Uint8Array, most: number): Uint8Array | undefined {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    chunks.push(chunk);
  });
  for (let start = 0; start < bytes.length && size <= most; start += STEP_BYTES) {
    const end = start + STEP_BYTES;
    stream.push(bytes.subarray(start, end), end >= bytes.length);
  }
  return size <= most ? concatenate(chunks, size) : undefined;
}
