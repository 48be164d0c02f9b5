import { joinPath, type Listing } from '../../storage/storage';
import { findResultFiles, type Tree } from './findResultFiles';
import { buildIds, hasProwMetadata, visibleFolders } from './layout';
import type { PlainFolder } from './openPlainFolder';

const PROW_LOGS = 'logs';
/** Each costs a listing, and some of a bucket's jobs are new, or have lost all their builds. */
const PROBED_JOBS = 20;

/** A source is a folder of jobs, a single job, or a folder of result files, which is a job named after itself. */
export async function findJobs(tree: Tree, signal: AbortSignal): Promise<PlainFolder[]> {
  const { storage } = tree;
  const root = await storage.list('', signal);
  const ownName = storage.address.split(/[\\/]/).filter(Boolean).at(-1) ?? 'results';
  if (hasProwMetadata(root) || (await buildIds(storage, '', signal)).length > 0) {
    return [{ job: ownName, folder: '', nested: true }];
  }
  // People point at the bucket as often as at its `logs` folder.
  const inLogs = root.folders.includes(PROW_LOGS) ? jobsIn(PROW_LOGS, await storage.list(PROW_LOGS, signal)) : [];
  for (const { folder } of inLogs.slice(0, PROBED_JOBS)) {
    if ((await buildIds(storage, folder, signal)).length > 0) {
      return inLogs;
    }
  }
  const jobs = jobsIn('', root);
  const found = await findResultFiles(tree, '', root.files, signal);
  // Beside job folders, a file that cannot be read is more likely a stray than a result.
  if (found.some(({ metric }) => metric !== undefined || jobs.length === 0)) {
    jobs.push({ job: root.folders.includes(ownName) ? `${ownName} (top)` : ownName, folder: '', nested: false });
  }
  return jobs;
}

function jobsIn(parent: string, listing: Listing): PlainFolder[] {
  return visibleFolders(listing).map((job) => ({ job, folder: joinPath(parent, job), nested: true }));
}
