import { groups } from 'd3-array';
import { countBy } from '../../model/countBy';
import type { Warning } from '../../model/problems';
import { joinPath, type Listing, type Storage } from '../../storage/storage';
import { linkedJobs, LINKS } from './buildLinks';
import { findResultFiles, type Found, type Tree } from './findResultFiles';
import { buildIds, hasProwMetadata, visibleFolders, type JobPlace } from './layout';
import { holdsPulls, pullJobs } from './pullRequests';
import { jobsOrRuns } from './runFolders';
import { splitIntoRuns, subjectsOf } from './splitIntoRuns';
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
export async function findJobs(tree: Tree, signal?: AbortSignal): Promise<Layout> {
  const { storage, onlyFile, onlyLinks } = tree;
  if (onlyFile !== undefined) {
    return { places: [{ job: onlyFile, folder: '', runFolders: [] }] };
  }
  if (onlyLinks !== undefined) {
    return { places: await linkedJobs(storage, onlyLinks, signal) };
  }
  if (/\bpr-logs\/directory(\/[^/]+)?$/.test(storage.address)) {
    const message = `The links in ${storage.address} lead out of it. Make the pr-logs folder the source.`;
    return { places: [], warnings: [{ message }] };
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
  const { found: all, unread } = await findResultFiles(tree, '', root.files, signal);
  const isAlone = jobs.length === 0 && all.every(({ file }) => file === all[0].file);
  const histories = isAlone ? [] : separateHistories(all);
  for (const job of histories) {
    jobs.push({ job, folder: '', runFolders: [], ownsFile: (name) => name === job });
  }
  const found = all.filter(({ file }) => !histories.includes(file.name));
  // Beside job folders, a file that cannot be read is more likely a stray than a result.
  const hasOwn =
    jobs.length > 0 ? found.some(({ metric }) => metric) : found.length > 0 || unread.some(({ advice }) => advice);
  const warnings = jobs.length + found.length === 0 ? warningsOfNoResults(ownName, unread) : [];
  if (hasOwn && !jobs.some(({ job, runFolders }) => job === ownName && runFolders)) {
    const job = root.folders.includes(ownName) ? `${ownName} (top)` : ownName;
    jobs.push({ job, folder: '', runFolders: [], ownsFile: (name) => !histories.includes(name) });
  }
  return { places: jobs, warnings };
}

/** The files that hold many runs of what no other file measures. Each is a job, since their runs have nothing in common. */
function separateHistories(found: Found[]): string[] {
  const isHistory = (own: Found[]) =>
    own.every(({ part, run }) => part && !run?.id) && splitIntoRuns(own, false).length > 1;
  const files = groups(found, ({ file }) => file.name).map(([name, own]) => ({
    name,
    own,
    subjects: [...new Set(own.flatMap(subjectsOf))],
  }));
  const allSubjects = files.flatMap(({ subjects }) => subjects);
  const holders = countBy(allSubjects, String);
  return files
    .filter(({ own, subjects }) => isHistory(own) && subjects.every((subject) => holders.get(subject) === 1))
    .map(({ name }) => name);
}

/** People point at a bucket as often as at its `logs` folder, and at any folder on the way to a pull request. */
async function prowJobs(storage: Storage, root: Listing, ownName: string, signal?: AbortSignal): Promise<JobPlace[]> {
  const periodic = root.folders.includes(PROW_LOGS) ? await jobsInLogs(storage, signal) : [];
  const pullFolder = periodic.length > MOST_JOBS_BESIDE_PULLS ? undefined : await findPulls();
  const walked = pullFolder === undefined ? [] : await pullJobs(storage, pullFolder, signal);
  // Prow's links reach every build, also where there are too many pull requests to look into.
  const linked =
    walked.at(0)?.caveat && pullFolder?.endsWith('pull')
      ? await linkedJobs(storage, pullFolder.replace(/pull$/, LINKS), signal)
      : [];
  const presubmits = linked.length > 0 ? linked : walked;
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

async function jobsInLogs(storage: Storage, signal?: AbortSignal): Promise<JobPlace[]> {
  const names = visibleFolders(await storage.list(PROW_LOGS, signal));
  const jobs = names.map((job) => ({ job, folder: joinPath(PROW_LOGS, job) }));
  for (const { folder } of jobs.slice(0, PROBED_JOBS)) {
    if ((await buildIds(storage, folder, signal)).length > 0) {
      return jobs;
    }
  }
  return [];
}
