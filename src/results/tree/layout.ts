/** Tells Prow's layout from plain folders, by their listings. */
import { joinPath, type Listing, type Storage } from '../../storage/storage';

export const ARTIFACTS = 'artifacts';
export const STARTED = 'started.json';
export const FINISHED = 'finished.json';

export function visibleFolders({ folders }: Listing): string[] {
  return folders.filter((name) => !name.startsWith('.') && name !== 'node_modules' && name !== '__MACOSX');
}

export function hasProwMetadata({ files }: Listing): boolean {
  return files.some(({ name }) => name === STARTED || name === FINISHED);
}

export function isBuild(listing: Listing): boolean {
  return hasProwMetadata(listing) || listing.folders.includes(ARTIFACTS);
}

/** A Prow job's build ids. None where numbered folders are the exception, or are years that hold reports. */
export async function buildIds(storage: Storage, folder: string, signal?: AbortSignal): Promise<string[]> {
  const folders = visibleFolders(await storage.list(folder, signal));
  const numbered = folders.filter((name) => /^\d+$/.test(name));
  if (numbered.length === 0 || numbered.length * 2 < folders.length) {
    return [];
  }
  const mayBeYears = numbered.every((name) => /^20\d\d$/.test(name));
  return !mayBeYears || isBuild(await storage.list(joinPath(folder, numbered[0]), signal)) ? numbered : [];
}
