/** Half a frame. Longer turns make typing lag; shorter ones spend more on pauses. */
const LONGEST_TURN_MS = 8;

let turnStart = 0;
let pause: Promise<void> | undefined;

/**
 * Does a piece of synchronous work, after letting a page draw and take input if the thread has been busy. Waiters wake
 * together, so the work must come directly after the clock is read, or all of them would find time left in the turn.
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

/** By a message, not a timer: browsers slow timers in hidden tabs to one a second. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      pause = undefined;
      turnStart = performance.now();
      resolve();
    };
    port2.postMessage(null);
  });
}
