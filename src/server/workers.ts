import pLimit from 'p-limit';
import { startThreads } from '../node/threads/pool';
import type * as tasks from './serveThread';

type Tasks = typeof tasks;

/** Runs a task of `serveThread.ts` on another thread, after those that came before it. `signal` ends the task, and its thread. */
export type Worker = <Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  signal?: AbortSignal
) => ReturnType<Tasks[Name]>;

export interface Workers {
  /** A refresh can take hours, so it has a thread to itself. */
  indexer: Worker;
  /** Works out the verdicts, and keeps them for the links that lead to them. */
  evaluator: Worker;
  /** Answers requests that read the index, which must not hold up a verdict. Its thread ends when none comes. */
  reader: Worker;
  stop(): Promise<void>;
}

/** Longer spares a script that reads chart after chart the start of a thread, and holds 60 MB meanwhile. */
const READER_IDLE_MS = 60_000;

/** A thread that runs out of memory fails its task, and is replaced. */
export function startWorkers(): Workers {
  const pools = [1, 1, 0].map((minThreads) =>
    startThreads('serveThread', { minThreads, maxThreads: 1, idleTimeout: READER_IDLE_MS })
  );
  const [indexer, evaluator, reader] = pools.map((pool) => {
    // Tasks wait here, since the pool starts no thread for its own queue when a running task is ended.
    const inTurn = pLimit(1);
    return ((name, input, signal) => inTurn(() => pool.run(input, { name, signal }))) as Worker;
  });
  return {
    indexer,
    evaluator,
    reader,
    stop: async () => void (await Promise.all(pools.map((pool) => pool.destroy()))),
  };
}
