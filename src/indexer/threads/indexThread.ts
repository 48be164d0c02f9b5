/** The entry of a thread that `shareOut` starts for one pass. It is built as a file of its own. */
import { openPass, perform, type JobReport, type OpenPass, type Pass, type Task } from '../passWork';

let opened: OpenPass | undefined;

export default async function run({ task, pass }: { task: Task; pass: Pass }): Promise<JobReport> {
  return perform(task, (opened ??= await openPass(pass)));
}
