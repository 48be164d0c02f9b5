import { UserError } from '../model/problems';
import { perfDashResults } from '../perfdash/perfDashResults';
import { openResults } from '../results/openResults';
import type { Results } from '../results/results';
import { treeResults, type TreeOptions } from '../results/tree/treeResults';
import { fileStorage } from './fileStorage';
import { openStorage, webTransport, type StorageOptions } from './openStorage';

/** Opens a SOURCE of the command line: one file, an index, a raw tree or, at a web address, perhaps a running perf-dash. */
export async function openSource(source: string, options: StorageOptions & TreeOptions = {}): Promise<Results> {
  const file = await fileStorage(source);
  if (file) {
    return treeResults(file, options);
  }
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
