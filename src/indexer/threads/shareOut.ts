/**
 * Shares a pass out among threads. Each thread compiles the code that it runs, which is a third of a short pass's CPU,
 * so further threads first take the summaries and leave the indexing to this one.
 */
import { EventEmitter, once } from 'node:events';
import { messageOf } from '../../model/problems';
import type { ChosenJob } from '../chooseJobs';
import { perform, type JobReport, type OpenPass, type Task } from '../passWork';

/**
 * The work that must wait, going by the tasks done so far, for further threads to start, and for them to index too.
 * Each costs about 70 MB, and seconds of CPU to warm up.
 */
const WORTH_MS = { thread: 4_000, indexing: 15_000 };
/** The first tasks also pay for warming up, so they tell little until this much time has passed. */
const WARM_UP_MS = 1_500;

type Work = (task: Task) => Promise<JobReport>;

/** Tasks of one kind. */
interface Queue {
  waiting: Task[];
  running: number;
  done: number;
  /** Less the time that it took to find nothing new, which is no reason for a thread. */
  spentMs: number;
}

const queueOf = (waiting: Task[]): Queue => ({ waiting, running: 0, done: 0, spentMs: 0 });
const typicalMs = ({ spentMs, done }: Queue) => spentMs / Math.max(1, done);
const isIdle = ({ outcomes }: JobReport) =>
  outcomes.every(({ added, updated, rebuilt }) => added + updated + rebuilt === 0);

/** Works through the jobs on this thread, and on further ones where that pays. The first error ends the work. */
export async function shareOut(
  jobs: ChosenJob[],
  opened: OpenPass,
  threads: number,
  onReport: (report: JobReport) => Promise<void>
): Promise<void> {
  const { pass, signal } = opened;
  const [indexing, summing] = [queueOf(jobs.map((job) => ({ job }))), queueOf([])];
  const start = performance.now();
  const progress = new EventEmitter().setMaxListeners(threads);
  const errors: unknown[] = [];
  const fail = (error: unknown) => void errors.push(error);
  let helping: Promise<void> | undefined;

  /** `choose` gives the queues that this lane takes from now, in its order of preference. */
  async function lane(work: Work, choose: () => Queue[]): Promise<void> {
    while (errors.length === 0 && indexing.waiting.length + indexing.running + summing.waiting.length > 0) {
      const queue = choose().find(({ waiting }) => waiting.length > 0);
      const task = queue?.waiting.shift();
      if (!queue || !task) {
        await once(progress, 'done');
        continue;
      }
      queue.running++;
      await step(task, queue, work).catch(fail);
      queue.running--;
      progress.emit('done');
      helping ??= isWorthHelp() ? help(Math.min(threads, jobs.length) - 1).catch(fail) : undefined;
    }
  }

  async function step(task: Task, queue: Queue, work: Work): Promise<void> {
    const begun = performance.now();
    const report = await work(task);
    queue.done++;
    queue.spentMs += task.indexed || !isIdle(report) ? performance.now() - begun : 0;
    await (task.indexed || report.unwritable ? onReport(report) : summing.waiting.push({ ...task, indexed: report }));
  }

  function isWorthHelp(): boolean {
    const { length } = indexing.waiting;
    const aheadMs = (typicalMs(indexing) + typicalMs(summing)) * length;
    return threads > 1 && length > 1 && performance.now() - start > WARM_UP_MS && aheadMs > WORTH_MS.thread;
  }

  async function help(count: number): Promise<void> {
    const { startThreads } = await import('./pool');
    const pool = startThreads('indexThread', { minThreads: count, maxThreads: count });
    const there = (task: Task): Promise<JobReport> =>
      pool.run({ task, pass }, { signal }).catch((error: unknown) => {
        signal?.throwIfAborted();
        const failures = task.job.chosen.map((job) => ({ job, message: messageOf(error) }));
        return { outcomes: [], warnings: [], ...task.indexed, failures };
      });
    const choose = () =>
      typicalMs(indexing) * indexing.waiting.length > WORTH_MS.indexing ? [summing, indexing] : [summing];
    await Promise.all(Array.from({ length: count }, () => lane(there, choose))).finally(() => pool.destroy());
  }

  await lane(
    (task) => perform(task, opened),
    () => (helping ? [indexing, summing] : [summing, indexing])
  );
  await helping;
  if (errors.length > 0) {
    throw errors[0];
  }
}
