import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { describeFile } from '../formats/artifactName';
import type { Storage } from '../storage/storage';
import { directoryStorage } from './directoryStorage';

/** A storage that holds just this file; nothing where the path is no file. */
export async function fileStorage(path: string): Promise<Storage | undefined> {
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
