/** Prow's presubmits: `pr-logs/pull/[ORG_REPO/]N/JOB/BUILD`, and `pr-logs/pull/batch/JOB/BUILD`. */
import { groups } from 'd3-array';
import { compareRunIds } from '../../model/run';
import { joinPath, type Storage } from '../../storage/storage';
import { buildIds, isBuild, isNumber, visibleFolders, type JobPlace } from './layout';

/** Each costs a listing with every query, and Kubernetes has over 100,000. Older ones are read by pointing at them. */
const NEWEST_PULLS = 500;

/** Some pull requests have lost all their builds. Each further look costs three listings of any other source. */
const PROBED_PULLS = 3;

/** Whether the numbered folders in this one are pull requests, as opposed to builds. */
export async function holdsPulls(storage: Storage, folder: string, signal?: AbortSignal): Promise<boolean> {
  for (const pull of (await pullsIn(storage, folder, signal)).slice(0, PROBED_PULLS)) {
    const listing = await storage.list(joinPath(folder, pull), signal);
    const [job] = visibleFolders(listing).sort();
    if (isBuild(listing) || job === undefined) {
      return false;
    }
    const build = isNumber(job) ? undefined : (await buildIds(storage, joinPath(folder, pull, job), signal)).at(0);
    if (build !== undefined && isBuild(await storage.list(joinPath(folder, pull, job, build), signal))) {
      return true;
    }
  }
  return false;
}

/** A job's runs lie under every pull request that ran it. `folder` holds pull requests, repositories or both. */
export async function pullJobs(storage: Storage, folder: string, signal?: AbortSignal): Promise<JobPlace[]> {
  const names = visibleFolders(await storage.list(folder, signal));
  const repos = names.filter((name) => !isNumber(name) && name !== 'batch').map((name) => joinPath(folder, name));
  const perRepo = await Promise.all(
    [folder, ...repos].map(async (repo) => (await pullsIn(storage, repo, signal)).map((pull) => joinPath(repo, pull)))
  );
  // In turns, so that a repository with high numbers does not crowd out the others.
  const ranked = perRepo.flatMap((pulls) => pulls.map((pull, age) => ({ pull, age }))).sort((a, b) => a.age - b.age);
  const pulls = ranked.slice(0, NEWEST_PULLS).map(({ pull }) => pull);
  const found = await Promise.all(
    [...pulls, ...(names.includes('batch') ? [joinPath(folder, 'batch')] : [])].map(async (pull) =>
      visibleFolders(await storage.list(pull, signal)).map((job) => ({ job, folder: joinPath(pull, job) }))
    )
  );
  const caveat =
    ranked.length > NEWEST_PULLS
      ? `Only the newest ${NEWEST_PULLS} of ${ranked.length} pull requests in ${joinPath(storage.address, folder)} are read. ` +
        "For others, make a repository's or a pull request's folder the source."
      : undefined;
  return groups(found.flat(), ({ job }) => job).map(([job, own]) => ({
    job,
    folder,
    pulls: own.map((each) => each.folder),
    caveat,
  }));
}

/** Newest first. */
async function pullsIn(storage: Storage, folder: string, signal?: AbortSignal): Promise<string[]> {
  return visibleFolders(await storage.list(folder, signal))
    .filter(isNumber)
    .sort((a, b) => compareRunIds(b, a));
}
