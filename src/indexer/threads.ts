import { Tinypool, type Options } from 'tinypool';

/** A thread that needs more is ended, and its task fails. Less refuses artifacts that are within the limits. */
const HEAP_MB = 1_536;
/** Larger spares collections, and is resident for the thread's whole life. */
const YOUNG_HEAP_MB = 24;

/** A pool of threads that run one of the entries which the build puts beside the command. */
export function startThreads(entry: 'indexThread' | 'serveThread', options: Options): Tinypool {
  return new Tinypool({
    filename: new URL(`./${entry}.mjs`, import.meta.url).href,
    // A thread that waits on atomics runs no timers, so it would hold its connections and garbage.
    useAtomics: false,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    ...options,
  });
}
