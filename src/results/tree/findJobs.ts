import type { Warning } from '../../model/problems';
import { joinPath, type Listing, type Storage } from '../../storage/storage';
import { findResultFiles, type Tree } from './findResultFiles';
import { buildIds, hasProwMetadata, visibleFolders, type JobPlace } from './layout';
import { holdsPulls, pullJobs } from './pullRequests';
import { jobsOrRuns } from './runFolders';
import { warningsOfNoResults } from './unreadFiles';

const PROW_LOGS = 'logs';
/** Each costs a listing, and some of a bucket's jobs are new, or have lost all their builds. */
const PROBED_JOBS = 20;
/** Beside more periodic jobs than this, listing the pull requests too would slow every query of a large Prow. */
const MOST_JOBS_BESIDE_PULLS = 100;

export interface Layout {
  places: JobPlace[];
  warnings?: Warning[];
}

/** A source is a folder of jobs, a single job, or a folder of result files, which is a job named after itself. */
export async function findJobs(tree: Tree, signal: AbortSignal): Promise<Layout> {
  const { storage, onlyFile } = tree;
  if (onlyFile !== undefined) {
    return { places: [{ job: onlyFile, folder: '', runFolders: [] }] };
  }
  const root = await storage.list('', signal);
  const ownName = storage.address.split(/[\\/]/).filter(Boolean).at(-1) ?? 'results';
  if (hasProwMetadata(root)) {
    return { places: [{ job: ownName, folder: '' }] };
  }
  const ofProw = await prowJobs(storage, root, ownName, signal);
  if (ofProw.length > 0) {
    return { places: ofProw };
  }
  if ((await buildIds(storage, '', signal)).length > 0) {
    return { places: [{ job: ownName, folder: '' }] };
  }
  const jobs = await jobsOrRuns(tree, visibleFolders(root), ownName, signal);
  const { found, unread } = await findResultFiles(tree, '', root.files, signal);
  // Beside job folders, a file that cannot be read is more likely a stray than a result.
  const hasOwn =
    jobs.length > 0 ? found.some(({ metric }) => metric) : found.length > 0 || unread.some(({ advice }) => advice);
  const warnings = jobs.length + found.length === 0 ? warningsOfNoResults(ownName, unread) : [];
  if (hasOwn && !jobs.some(({ job, runFolders }) => job === ownName && runFolders)) {
    jobs.push({ job: root.folders.includes(ownName) ? `${ownName} (top)` : ownName, folder: '', runFolders: [] });
  }
  return { places: jobs, warnings };
}

/** People point at a bucket as often as at its `logs` folder, and at any folder on the way to a pull request. */
async function prowJobs(storage: Storage, root: Listing, ownName: string, signal: AbortSignal): Promise<JobPlace[]> {
  const periodic = root.folders.includes(PROW_LOGS) ? await jobsInLogs(storage, signal) : [];
  const pullFolder = periodic.length > MOST_JOBS_BESIDE_PULLS ? undefined : await findPulls();
  const presubmits = pullFolder === undefined ? [] : await pullJobs(storage, pullFolder, signal);
  const taken = new Set(periodic.map(({ job }) => job));
  return [
    ...periodic,
    ...presubmits.map((each) => (taken.has(each.job) ? { ...each, job: `${each.job} (pull)` } : each)),
  ];

  async function findPulls(): Promise<string | undefined> {
    if (root.folders.includes('pr-logs')) {
      return 'pr-logs/pull';
    }
    const folder = root.folders.includes('pull') ? 'pull' : '';
    const repo = visibleFolders(await storage.list(folder, signal)).find((name) => name.includes('_'));
    const isPulls =
      (ownName === 'pr-logs' && folder === 'pull') ||
      /[\\/]pr-logs[\\/]pull$/.test(storage.address) ||
      (await holdsPulls(storage, folder, signal)) ||
      (repo !== undefined && (await holdsPulls(storage, joinPath(folder, repo), signal)));
    return isPulls ? folder : undefined;
  }
}

async function jobsInLogs(storage: Storage, signal: AbortSignal): Promise<JobPlace[]> {
  const names = visibleFolders(await storage.list(PROW_LOGS, signal));
  const jobs = names.map((job) => ({ job, folder: joinPath(PROW_LOGS, job) }));
  for (const { folder } of jobs.slice(0, PROBED_JOBS)) {
    if ((await buildIds(storage, folder, signal)).length > 0) {
      return jobs;
    }
  }
  return [];
}
