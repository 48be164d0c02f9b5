/** A directory as the test servers see it. Written apart from `directoryStorage`, so that each checks the other. */
import { readdirSync, Stats, statSync } from 'node:fs';
import { join } from 'node:path';

export interface ServedFile {
  name: string;
  path: string;
  stats: Stats;
}

/** Undefined if nothing is there, or if the name leads out of the root. */
export function findFile(root: string, name: string): ServedFile | undefined {
  const path = join(root, name);
  try {
    return name.split('/').includes('..') ? undefined : { name, path, stats: statSync(path) };
  } catch {
    return undefined;
  }
}

export function childrenOf(root: string, folder: string): ServedFile[] {
  const found = findFile(root, folder);
  return found?.stats.isDirectory() ? readdirSync(found.path).flatMap((name) => findFile(found.path, name) ?? []) : [];
}
