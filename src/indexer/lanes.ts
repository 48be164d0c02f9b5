import { messageOf } from '../model/problems';
import type { ChosenJob } from './chooseJobs';
import { workOn, type JobReport, type OpenPass } from './passWork';

/**
 * A further thread costs about 70 MB, and a second or two of CPU to start and warm up. So threads join only when the
 * jobs that wait would take this one longer than this, going by the jobs done so far.
 */
const WORTH_A_THREAD_MS = 4_000;
/** The first jobs also pay for warming up, so they tell little until this much time has passed. */
const WARM_UP_MS = 1_500;

/** Works through the jobs on this thread, and on further ones where that pays. The first error ends the work. */
export async function shareOut(
  jobs: ChosenJob[],
  opened: OpenPass,
  threads: number,
  onReport: (report: JobReport) => Promise<void>
): Promise<void> {
  const { pass, signal } = opened;
  const waiting = [...jobs];
  const start = performance.now();
  const errors: unknown[] = [];
  const fail = (error: unknown) => void errors.push(error);
  let helping: Promise<void> | undefined;

  async function lane(work: (job: ChosenJob) => Promise<JobReport>): Promise<void> {
    for (let job = waiting.shift(); job && errors.length === 0; job = waiting.shift()) {
      await work(job).then(onReport).catch(fail);
      const elapsed = performance.now() - start;
      const ahead = (elapsed / (jobs.length - waiting.length)) * waiting.length;
      if (threads > 1 && waiting.length > 1 && elapsed > WARM_UP_MS && ahead > WORTH_A_THREAD_MS) {
        helping ??= help(Math.min(threads, waiting.length) - 1).catch(fail);
      }
    }
  }

  async function help(count: number): Promise<void> {
    const { startThreads } = await import('./threads');
    const pool = startThreads('indexThread', { minThreads: count, maxThreads: count });
    const there = (job: ChosenJob): Promise<JobReport> =>
      pool.run({ job, pass }, { signal }).catch((error: unknown) => {
        signal?.throwIfAborted();
        return {
          outcomes: [],
          warnings: [],
          failures: job.chosen.map((name) => ({ job: name, message: messageOf(error) })),
        };
      });
    await Promise.all(Array.from({ length: count }, () => lane(there))).finally(() => pool.destroy());
  }

  await lane((job) => workOn(job, opened));
  await helping;
  if (errors.length > 0) {
    throw errors[0];
  }
}
