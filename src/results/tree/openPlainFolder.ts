import { fingerprint } from '../../model/fingerprint';
import { joinPath } from '../../storage/storage';
import type { ReadContext } from '../results';
import { findResultFiles, type Found, type Tree } from './findResultFiles';
import { ARTIFACTS, hasProwMetadata, visibleFolders } from './layout';
import { openBuild } from './openBuild';
import { runRecord, type RunRecord } from './runRecord';
import { splitIntoRuns } from './splitIntoRuns';

/** Deeper finds more stray results, and walks more of a folder that holds none. */
const DEEPEST = 4;

export interface PlainFolder {
  job: string;
  folder: string;
  /** Whether the folders inside hold runs of this job too. */
  nested: boolean;
}

/** The runs in a folder with no Prow layout. A run's id starts with the folders between the job and its files. */
export async function openPlainFolder(
  tree: Tree,
  { job, folder: top, nested }: PlainFolder,
  context: ReadContext
): Promise<RunRecord[]> {
  async function visit(trail: string[]): Promise<RunRecord[]> {
    const folder = joinPath(top, ...trail);
    const listing = await tree.storage.list(folder, context.signal);
    if (hasProwMetadata(listing)) {
      return [await openBuild(tree, { job, id: joinPath(...trail) || job, folder }, context.signal)];
    }
    const found = await findResultFiles(tree, folder, listing.files, context.signal);
    const own = splitIntoRuns(found).map(([id, files]) =>
      runRecord({ job, id: joinPath(...trail, id), files: stampsOf(files) }, files)
    );
    // Below `artifacts` there is a folder of logs for each node.
    const inner = nested && folder.split('/').at(-1) !== ARTIFACTS ? visibleFolders(listing).sort() : [];
    if (trail.length === DEEPEST && inner.length > 0) {
      context.warn({
        message: `Folders inside ${folder} are not read: results may lie ${DEEPEST} folders below a job.`,
      });
      return own;
    }
    return own.concat(...(await Promise.all(inner.map((name) => visit([...trail, name])))));
  }
  return withoutCopies(await visit([]));
}

/** A report with a time in its name is the same report wherever it lies. */
function stampsOf(found: Found[]): string[] | undefined {
  const stamps = found.flatMap(({ named, metric, time, file }) =>
    named && time !== undefined ? fingerprint([metric, time, file.size]) : []
  );
  return stamps.length > 0 ? stamps : undefined;
}

/** One run can lie in two folders, as a copy or behind a `latest` link. */
function withoutCopies(records: RunRecord[]): RunRecord[] {
  const seen = new Set<string>();
  return records.filter(({ run: { files } }) => {
    const isCopy = files?.every((stamp) => seen.has(stamp));
    files?.forEach((stamp) => seen.add(stamp));
    return !isCopy;
  });
}
