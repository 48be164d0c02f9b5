import { joinPath, type Listing } from '../../storage/storage';
import type { Reading } from '../results';
import { isBuild, openBuild } from './openBuild';
import { findResultFiles, type Tree } from './findResultFiles';
import { runRecord, type RunRecord } from './runRecord';
import { splitIntoRuns } from './splitIntoRuns';

const DEEPEST = 4;

export function visibleFolders({ folders }: Listing): string[] {
  return folders.filter((name) => !name.startsWith('.') && name !== 'node_modules' && name !== '__MACOSX');
}

export interface PlainFolder {
  job: string;
  folder: string;
  /** Whether the folders inside hold runs of this job too. */
  nested: boolean;
}

/** The runs in a folder with no Prow layout. A run's id starts with the folders between the job and its files. */
export function openPlainFolder(
  tree: Tree,
  { job, folder: top, nested }: PlainFolder,
  reading: Reading
): Promise<RunRecord[]> {
  async function visit(trail: string[]): Promise<RunRecord[]> {
    const folder = joinPath(top, ...trail);
    const listing = await tree.storage.list(folder, reading.signal);
    if (isBuild(listing)) {
      return [await openBuild(tree, { job, id: joinPath(...trail) || job, folder }, reading.signal)];
    }
    const found = await findResultFiles(tree, folder, listing.files, reading.signal);
    const own = splitIntoRuns(found).map(([id, files]) => runRecord({ job, id: joinPath(...trail, id) }, files));
    const inner = nested ? visibleFolders(listing) : [];
    if (trail.length === DEEPEST && inner.length > 0) {
      reading.warn({
        message: `Folders inside ${folder} are not read: results may lie ${DEEPEST} folders below a job.`,
      });
      return own;
    }
    return own.concat(...(await Promise.all(inner.map((name) => visit([...trail, name])))));
  }
  return visit([]);
}
