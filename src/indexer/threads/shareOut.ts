import { median } from 'd3-array';
import { messageOf } from '../../model/problems';
import type { ChosenJob } from '../chooseJobs';
import { perform, type JobReport, type OpenPass } from '../pass';

/** The work that must wait, going by the jobs done so far, for further threads to start. Each costs 70 MB, and seconds of CPU to warm up. */
const WORTH_THREADS_MS = 30_000;
/** The first jobs also pay for warming up, so they tell little until this much time has passed. */
const WARM_UP_MS = 3_000;

/** Works through the jobs on this thread, and on further ones where that pays. The first error ends the work. */
export async function shareOut(
  jobs: ChosenJob[],
  opened: OpenPass,
  threads: number,
  onReport: (report: JobReport) => Promise<void>
): Promise<void> {
  const { pass, signal } = opened;
  const waiting = [...jobs];
  const [start, tookMs, errors]: [number, number[], unknown[]] = [performance.now(), [], []];
  const fail = (error: unknown) => void errors.push(error);
  let helping: Promise<void> | undefined;

  async function workThrough(work: (job: ChosenJob) => Promise<JobReport>): Promise<void> {
    for (let job; errors.length === 0 && (job = waiting.shift());) {
      const begun = performance.now();
      await work(job).then(onReport).catch(fail);
      tookMs.push(performance.now() - begun);
      const isLong =
        performance.now() - start > WARM_UP_MS && Number(median(tookMs)) * waiting.length > WORTH_THREADS_MS;
      const helpers = Math.min(threads, waiting.length) - 1;
      if (isLong && helpers > 0) {
        helping ??= help(helpers).catch(fail);
      }
    }
  }

  async function help(count: number): Promise<void> {
    const { startThreads } = await import('../../node/threads/pool');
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
    await Promise.all(Array.from({ length: count }, () => workThrough(there))).finally(() => pool.destroy());
  }

  await workThrough((job) => perform(job, opened));
  await helping;
  if (errors.length > 0) {
    throw errors[0];
  }
}
