import { describeFile } from '../../formats/artifactName';
import { listSome } from '../../model/suggest';
import { joinPath, type FileEntry, type Storage } from '../../storage/storage';
import type { ReadContext } from '../results';
import { isBuild, visibleFolders } from './layout';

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
