/** What "Save & test" says of the user's readers, which other files of the same runs must not pass for. */
import { checkReaders, compileReader } from '../../formats/userReaders';
import { messageOf, type Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import type { Engine } from '../../series/engine';
import { metricsOf } from '../../series/selectRuns';
import { joinPath } from '../../storage/storage';

/** `faults` are of readers that give nothing. `doubts` are of those that fail on some files, or met none. */
export async function examineReaders(
  { results, settings }: Engine,
  jobs: Array<{ runs: Run[]; warnings: Warning[] }>
): Promise<{ faults: string[]; doubts: string[] }> {
  const [faults, doubts]: string[][] = [[], []];
  // An index was written with readers of its own.
  for (const setting of results.rollups ? [] : settings.readers) {
    const { metric, matches, evaluate } = compileReader(setting);
    const typo = await checkReaders([setting]).catch(messageOf);
    const failure = jobs
      .flatMap(({ warnings }) => warnings)
      .findLast(({ file }) => file !== undefined && matches(joinPath(results.address, file)));
    const gave = jobs.some(({ runs }) => metricsOf(runs).includes(metric));
    if (typo) {
      faults.push(typo);
    } else if (failure) {
      (gave ? doubts : faults).push(`A file for the reader of ${metric} was not read. ${failure.message}`);
    } else if (evaluate && !gave) {
      doubts.push(`The reader of ${metric} gave nothing: check that "${setting.files}" matches its files.`);
    }
  }
  return { faults, doubts };
}
