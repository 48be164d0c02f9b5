import { joinPath, type Listing } from '../../storage/storage';
import { isBuild } from './openBuild';
import { visibleFolders, type PlainFolder } from './openPlainFolder';
import { findResultFiles, type Tree } from './findResultFiles';

const PROW_LOGS = 'logs';

/** A Prow job's build ids. None where numbered folders are the exception, as in a plain report folder. */
export function buildIds(listing: Listing): string[] {
  const folders = visibleFolders(listing);
  const numbered = folders.filter((name) => /^\d+$/.test(name));
  return numbered.length * 2 >= folders.length ? numbered : [];
}

/** A source is a folder of jobs, a single job, or a folder of result files, which is a job named after itself. */
export async function findJobs(tree: Tree, signal: AbortSignal): Promise<PlainFolder[]> {
  const { storage } = tree;
  const root = await storage.list('', signal);
  const ownName = storage.address.split(/[\\/]/).filter(Boolean).at(-1) ?? 'results';
  if (buildIds(root).length > 0 || isBuild(root)) {
    return [{ job: ownName, folder: '', nested: true }];
  }
  const jobsIn = (parent: string, listing: Listing) =>
    visibleFolders(listing).map((job) => ({ job, folder: joinPath(parent, job), nested: true }));

  // People point at the bucket as often as at its `logs` folder.
  if (root.folders.includes(PROW_LOGS)) {
    const prowJobs = jobsIn(PROW_LOGS, await storage.list(PROW_LOGS, signal));
    if (prowJobs.length > 0 && buildIds(await storage.list(prowJobs[0].folder, signal)).length > 0) {
      return prowJobs;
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
