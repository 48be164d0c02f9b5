import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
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
  const file = await stat(source).catch(() => undefined);
  if (file?.isFile()) {
    return fileResults(source, file, options);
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

/** A job of one run, named after the file. */
function fileResults(path: string, { size, mtimeMs }: Stats, options: TreeOptions): Results {
  const name = basename(path);
  const storage: Storage = {
    ...directoryStorage(dirname(path)),
    list: async () => ({ folders: [], files: [{ name, size, modified: Math.floor(mtimeMs) }] }),
  };
  return { ...treeResults(storage, { ...options, onlyFile: name }), address: path };
}
