import { Tinypool, type Options } from 'tinypool';
import { heapLimitMb } from './heapLimit';

/** Larger spares collections, and is resident for the thread's whole life, which in a server is mostly idle. */
const YOUNG_HEAP_MB = { indexThread: 24, serveThread: 12 };

/** A pool of threads that run one of the entries which the build puts beside the command. */
export function startThreads(entry: keyof typeof YOUNG_HEAP_MB, options: Options): Tinypool {
  return new Tinypool({
    filename: new URL(`./${entry}.mjs`, import.meta.url).href,
    // A thread that waits on atomics runs no timers, so it would hold its connections and garbage.
    useAtomics: false,
    resourceLimits: {
      maxOldGenerationSizeMb: heapLimitMb(process.constrainedMemory()),
      maxYoungGenerationSizeMb: YOUNG_HEAP_MB[entry],
    },
    ...options,
  });
}
