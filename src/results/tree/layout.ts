/** Tells Prow's layout from plain folders, by their listings. */
import { describeFile } from '../../formats/artifactName';
import { listSome } from '../../model/suggest';
import { joinPath, type FileEntry, type Listing, type Storage } from '../../storage/storage';
import type { ReadContext } from '../results';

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

/** Each costs a listing with every query, for the sake of a warning. */
const PROBED_FOLDERS = 10;

/** In a job of numbered builds nothing else is read. That is worth saying where something else looks like results. */
export async function warnOfSkipped(
  storage: Storage,
  folder: string,
  ids: string[],
  context: ReadContext
): Promise<void> {
  const listing = await storage.list(folder, context.signal);
  const builds = new Set(ids);
  const skipped = listing.files.filter(isReport).map(({ name }) => name);
  const others = visibleFolders(listing).filter((name) => !builds.has(name) && name !== 'latest');
  for (const name of others.sort().slice(0, PROBED_FOLDERS)) {
    const inside = await storage.list(joinPath(folder, name), context.signal);
    if (isBuild(inside) || inside.files.some(isReport)) {
      skipped.push(`${name}/`);
    }
  }
  if (skipped.length > 0) {
    const place = joinPath(storage.address, folder);
    context.warn({
      message: `Only numbered folders are runs in ${place}, so these are not read: ${listSome(skipped)}.`,
    });
  }
}

function isReport({ name }: FileEntry): boolean {
  return 'metric' in describeFile(name);
}
