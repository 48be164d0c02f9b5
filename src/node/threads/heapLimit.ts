import { MIB } from '../../model/units';

/** Less refuses artifacts that are within the limits. */
const ENOUGH_MB = 1_536;

/**
 * A thread that needs more heap is ended, and only its task fails. That must happen before the kernel ends the whole
 * container, whose memory also holds the other threads and the files' bytes, so a thread gets half of it.
 * `containerBytes` is 0 or absent where there is no limit.
 */
export function heapLimitMb(containerBytes?: number): number {
  return Math.min(ENOUGH_MB, Math.floor((containerBytes || Infinity) / MIB / 2));
}
