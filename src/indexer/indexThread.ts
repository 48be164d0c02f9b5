/** The entry of a thread that `shareOut` starts for one pass. It is built as a file of its own. */
import type { ChosenJob } from './chooseJobs';
import { openPass, workOn, type JobReport, type OpenPass, type Pass } from './passWork';

let opened: OpenPass | undefined;

export default async function run({ job, pass }: { job: ChosenJob; pass: Pass }): Promise<JobReport> {
  return workOn(job, (opened ??= await openPass(pass)));
}
