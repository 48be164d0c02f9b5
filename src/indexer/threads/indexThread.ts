/** The entry of a thread that `shareOut` starts for one pass. It is built as a file of its own. */
import type { ChosenJob } from '../chooseJobs';
import { openPass, perform, type JobReport, type OpenPass, type Pass } from '../pass';

let opened: OpenPass | undefined;

export default async function run({ job, pass }: { job: ChosenJob; pass: Pass }): Promise<JobReport> {
  return perform(job, (opened ??= await openPass(pass)));
}
