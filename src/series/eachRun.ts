import pLimit from 'p-limit';
import type { Run } from '../model/run';

/** More hide a slow network better, and hold more artifacts in memory. */
const RUNS_AT_ONCE = 6;

/** Visits a few runs at a time, newest first, so that a partial chart shows what matters most. */
export async function eachRun(
  runs: Run[],
  signal: AbortSignal | undefined,
  visit: (run: Run, position: number) => Promise<void>
): Promise<void> {
  const limit = pLimit(RUNS_AT_ONCE);
  try {
    await limit.map([...runs.entries()].reverse(), async ([position, run]) => {
      signal?.throwIfAborted();
      await visit(run, position);
    });
  } finally {
    limit.clearQueue();
  }
}
