/**
 * Shares a pass out among threads. Each thread compiles the code that it runs, which is a third of a short pass's CPU,
 * so further threads first take the summaries and leave the indexing to this one.
 */
import { sum } from 'd3-array';
import { EventEmitter, once } from 'node:events';
import { messageOf } from '../model/problems';
import type { ChosenJob } from './chooseJobs';
import { perform, type JobReport, type OpenPass, type Task } from './passWork';

/**
 * The work that must wait, going by the tasks done so far, for further threads to start, and for them to index too.
 * Each costs about 70 MB, and seconds of CPU to warm up.
 */
const WORTH_MS = { thread: 4_000, indexing: 15_000 };
/** The first tasks also pay for warming up, so they tell little until this much time has passed. */
const WARM_UP_MS = 1_500;

/** Tasks of one kind, and how long such tasks take. */
class Queue {
  running = 0;
  private done = 0;
  private spentMs = 0;

  constructor(readonly waiting: Task[]) {}

  get aheadMs(): number {
    return this.done === 0 ? 0 : (this.spentMs / this.done) * this.waiting.length;
  }

  async timed<T>(work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    this.running++;
    try {
      return await work();
    } finally {
      this.running--;
      this.done++;
      this.spentMs += performance.now() - start;
    }
  }
}

/** Works through the jobs on this thread, and on further ones where that pays. The first error ends the work. */
export async function shareOut(
  jobs: ChosenJob[],
  opened: OpenPass,
  threads: number,
  onReport: (report: JobReport) => Promise<void>
): Promise<void> {
  const { pass, signal } = opened;
  const [indexing, summing] = [new Queue(jobs.map((job) => ({ job }))), new Queue([])];
  const start = performance.now();
  const progress = new EventEmitter().setMaxListeners(threads);
  const errors: unknown[] = [];
  const fail = (error: unknown) => void errors.push(error);
  let helping: Promise<void> | undefined;

  /** `choose` gives the queues that this lane takes from now, in its order of preference. */
  async function lane(work: (task: Task) => Promise<JobReport>, choose: () => Queue[]): Promise<void> {
    while (errors.length === 0 && indexing.waiting.length + indexing.running + summing.waiting.length > 0) {
      const queue = choose().find(({ waiting }) => waiting.length > 0);
      const task = queue?.waiting.shift();
      if (!queue || !task) {
        await once(progress, 'done');
        continue;
      }
      await queue
        .timed(async () => {
          const report = await work(task);
          await (task.indexed || report.unwritable
            ? onReport(report)
            : summing.waiting.push({ ...task, indexed: report }));
        })
        .catch(fail);
      progress.emit('done');
      helping ??= isWorthHelp() ? help(Math.min(threads, jobs.length) - 1).catch(fail) : undefined;
    }
  }

  function isWorthHelp(): boolean {
    const queues = [indexing, summing];
    const isLong = performance.now() - start > WARM_UP_MS && sum(queues, ({ aheadMs }) => aheadMs) > WORTH_MS.thread;
    return threads > 1 && isLong && sum(queues, ({ waiting }) => waiting.length) > 2;
  }

  async function help(count: number): Promise<void> {
    const { startThreads } = await import('./threads');
    const pool = startThreads('indexThread', { minThreads: count, maxThreads: count });
    const there = (task: Task): Promise<JobReport> =>
      pool.run({ task, pass }, { signal }).catch((error: unknown) => {
        signal?.throwIfAborted();
        const failures = task.job.chosen.map((job) => ({ job, message: messageOf(error) }));
        return { outcomes: [], warnings: [], ...task.indexed, failures };
      });
    const choose = () => (indexing.aheadMs > WORTH_MS.indexing ? [summing, indexing] : [summing]);
    await Promise.all(Array.from({ length: count }, () => lane(there, choose))).finally(() => pool.destroy());
  }

  await lane(
    (task) => perform(task, opened),
    () => (threads > 1 ? [indexing, summing] : [summing, indexing])
  );
  await helping;
  if (errors.length > 0) {
    throw errors[0];
  }
}
