import { LRUCache } from 'lru-cache';
import type { IndexFolder } from './indexFolder';

/** One for each job of a large fleet. Past that, files are only read again. */
const MOST_FILES = 10_000;

/** Keeps what `derive` makes of a file until the file is replaced, so that an idle cycle of `serve` reads little. */
export function rememberFile<T>(derive: (bytes: Uint8Array) => T) {
  const known = new LRUCache<string, { stamp: string; value: T | undefined }>({ max: MOST_FILES });
  return (folder: IndexFolder, path: string): T | undefined => {
    const [key, stamp] = [`${folder.root}/${path}`, folder.stampOf(path)];
    let entry = known.get(key);
    if (entry?.stamp !== stamp) {
      const bytes = folder.read(path);
      known.set(key, (entry = { stamp, value: bytes && derive(bytes) }));
    }
    return entry.value;
  };
}
