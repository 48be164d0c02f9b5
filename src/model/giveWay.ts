const LONGEST_TURN_MS = 12;

let turnStart = 0;
let pause: Promise<void> | undefined;

/**
 * Does a piece of synchronous work, after letting a page draw and take input if the thread has been busy. Waiters wake
 * together, so the work must follow the look at the clock directly, or all would find the turn still young.
 */
export async function inTurn<T>(work: () => T): Promise<T> {
  while (performance.now() - turnStart > LONGEST_TURN_MS) {
    await (pause ??= nextTurn());
  }
  return work();
}

/** For a long loop. Cached work would otherwise run as one chain of microtasks. */
export function giveWay(): Promise<void> {
  return inTurn(() => undefined);
}

async function nextTurn(): Promise<void> {
  // A timer queues behind the page's own. In a hidden tab it could take a second, and a message serves instead.
  const isWatched = globalThis.document?.visibilityState === 'visible';
  await new Promise<void>(isWatched ? (resume) => setTimeout(resume) : afterMessage);
  pause = undefined;
  turnStart = performance.now();
}

function afterMessage(resume: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resume();
  };
  port2.postMessage(null);
}
