import pLimit from 'p-limit';
import type { Run } from '../model/run';

const RUNS_AT_ONCE = 6;
const LONGEST_TURN_MS = 12;

let turnStart = 0;
let pause: Promise<void> | undefined;

/** Lets a page draw and take input. Cached work would otherwise run as one long chain of microtasks. */
export async function giveWay(): Promise<void> {
  while (performance.now() - turnStart > LONGEST_TURN_MS) {
    // A message, not a timer: browsers slow timers in hidden tabs to one a second.
    await (pause ??= new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        port1.close();
        pause = undefined;
        turnStart = performance.now();
        resolve();
      };
      port2.postMessage(null);
    }));
  }
}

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
