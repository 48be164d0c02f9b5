import { UserError } from '../model/problems';
import { perfDashResults } from '../perfdash/perfDashResults';
import { openResults } from '../results/openResults';
import type { Results } from '../results/results';
import type { TreeOptions } from '../results/tree/treeResults';
import { openStorage, webTransport, type StorageOptions } from './openStorage';

/** Opens a SOURCE of the command line: an index, a raw tree or, at a web address, perhaps a running perf-dash. */
export async function openSource(source: string, options: StorageOptions & TreeOptions = {}): Promise<Results> {
  const results = await openResults(await openStorage(source, options), options);
  if (results.rollups || !/^https?:/i.test(source)) {
    return results;
  }
  const { url, transport } = webTransport(source);
  const perfDash = perfDashResults(url, transport);
  try {
    await perfDash.jobs({ warn: () => undefined });
    return perfDash;
  } catch (error) {
    if (error instanceof UserError) {
      return results;
    }
    throw error;
  }
}
