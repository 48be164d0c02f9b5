import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { describeFile } from '../formats/artifactName';
import type { Results } from '../results/results';
import { treeResults } from '../results/tree/treeResults';
import type { Storage } from '../storage/storage';
import { directoryStorage } from './directoryStorage';
import { openSource } from './openSource';
import type { StorageOptions } from './openStorage';

/** Opens one side of a comparison: any SOURCE, or a single file. */
export async function openFiles(path: string, options: StorageOptions): Promise<Results> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) {
    return openSource(path, options);
  }
  const name = basename(path);
  // A file that the user names is read whatever it is called, `bench.log` included.
  const listedAs = 'passedOver' in describeFile(name) ? 'results.txt' : name;
  const folder = directoryStorage(dirname(path));
  const onlyThisFile: Storage = {
    address: path,
    list: async () => ({ folders: [], files: [{ name: listedAs, size: stats.size, modified: stats.mtimeMs }] }),
    read: (_, signal) => folder.read(name, signal),
  };
  return treeResults(onlyThisFile);
}
