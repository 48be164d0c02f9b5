/** Tells folders that are jobs from those that a tool makes for each run. */
import { groups } from 'd3-array';
import { timeInName } from '../../formats/artifactName';
import { joinPath } from '../../storage/storage';
import { findResultFiles, type Tree } from './findResultFiles';
import { buildIds, hasProwMetadata, visibleFolders, type JobPlace } from './layout';
import { ANY_RUN, RUN_IDS } from './runMarks';
import { splitIntoRuns } from './splitIntoRuns';

const SAYS_NOTHING = new RegExp(`^(?:${ANY_RUN})?$`, 'i');

/** Folders that differ only in an id or a time are the runs of one job, named by what they share. */
export async function jobsOrRuns(tree: Tree, folders: string[], ownName: string, signal?: AbortSignal) {
  const taken = new Set(folders);
  const jobOfRun = (name: string) => {
    const id = RUN_IDS.find((pattern) => pattern.test(name));
    const shared = (id ? name.replace(id, '') : timeInName(name)?.before)?.replace(/[-_. ]+$/, '');
    const job = shared !== undefined && SAYS_NOTHING.test(shared) ? ownName : shared;
    return job === undefined || taken.has(job) ? undefined : job;
  };
  const places: JobPlace[][] = [];
  for (const [job, names] of groups(folders.toSorted(), jobOfRun)) {
    // A job's name may end in a date too, but then it has no siblings, or holds several runs.
    const areRuns =
      job !== undefined && (names.length > 1 || job === ownName) && (await holdsOneRun(tree, names[0], signal));
    places.push(
      areRuns
        ? [{ job, folder: '', runFolders: names, ownsFile: () => job === ownName }]
        : names.map((name) => ({ job: name, folder: name }))
    );
  }
  return places.flat();
}

async function holdsOneRun(tree: Tree, folder: string, signal?: AbortSignal): Promise<boolean> {
  const { storage } = tree;
  const listing = await storage.list(folder, signal);
  if (hasProwMetadata(listing)) {
    return true;
  }
  const [inner] = visibleFolders(listing).sort();
  const hasBuilds =
    (await buildIds(storage, folder, signal)).length > 0 ||
    (inner !== undefined && hasProwMetadata(await storage.list(joinPath(folder, inner), signal)));
  const { found } = await findResultFiles(tree, folder, listing.files, signal);
  return !hasBuilds && splitIntoRuns(found, true).length <= 1;
}
