import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { describeFile } from '../formats/artifactName';
import { UserError } from '../model/problems';
import { perfDashResults } from '../perfdash/perfDashResults';
import { openResults } from '../results/openResults';
import type { Results } from '../results/results';
import { treeResults, type TreeOptions } from '../results/tree/treeResults';
import type { Storage } from '../storage/storage';
import { directoryStorage } from './directoryStorage';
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

/** A storage that holds just this file; nothing where the path is no file. */
async function fileStorage(path: string): Promise<Storage | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) {
    return undefined;
  }
  const name = basename(path);
  // A file that the user names is read whatever it is called, `bench.log` included.
  const listedAs = 'passedOver' in describeFile(name) ? 'results.txt' : name;
  const folder = directoryStorage(dirname(path));
  return {
    address: path,
    list: async () => ({
      folders: [],
      files: [{ name: listedAs, size: stats.size, modified: Math.floor(stats.mtimeMs) }],
    }),
    read: (_, signal) => folder.read(name, signal),
  };
}
