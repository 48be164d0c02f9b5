import { join, posix } from 'node:path';
import { describeFile } from '../../formats/artifactName';
import { UserError } from '../../model/problems';
import { isIndex } from '../../results/openResults';
import { artifactReader } from '../../results/tree/artifactReader';
import { findJobs } from '../../results/tree/findJobs';
import { buildIds, hasProwMetadata, visibleFolders } from '../../results/tree/layout';
import { joinPath, type Storage } from '../../storage/storage';
import { directoryStorage } from '../directoryStorage';

/** Where a new run of the job must go for the tree to show it, and to hide nothing that it showed before. */
export async function jobFolder(tree: string, job: string): Promise<string> {
  if (tree.includes('://')) {
    throw new UserError('Runs are recorded in a directory. Copy that to the bucket or server afterwards.');
  }
  const storage = directoryStorage(tree);
  if (await isIndex(storage)) {
    throw new UserError(`${tree} is an index. Record the run in the tree that it is made from, and index that again.`);
  }
  const { places } = await findJobs({ storage, reader: artifactReader(storage, [], 0) }, new AbortController().signal);
  const own = places.find((place) => place.job === job);
  const ordinary = places.filter(({ runFolders, pulls }) => !runFolders && !pulls);
  const sibling = ordinary.at(0)?.folder;
  if (!own && (sibling === '' || (sibling === undefined && places.some(({ pulls }) => pulls)))) {
    throw new UserError(`${tree} holds the runs of ${places[0].job}, where a folder for each job is needed.`);
  }
  const folder = own?.folder ?? posix.join(posix.dirname(sibling ?? job), job);
  if (own && !(ordinary.includes(own) && (await takesBuilds(storage, folder)))) {
    throw new UserError(`In ${tree}, ${job} keeps its results in another layout. Record under another job's name.`);
  }
  return join(tree, folder);
}

/** Once a job has numbered builds, loose files beside them are no longer read. */
async function takesBuilds(storage: Storage, folder: string): Promise<boolean> {
  const listing = await storage.list(folder);
  if (hasProwMetadata(listing) || (await buildIds(storage, folder)).length > 0) {
    return !hasProwMetadata(listing);
  }
  const [inner] = visibleFolders(listing);
  return (
    listing.files.every(({ name }) => 'passedOver' in describeFile(name)) &&
    (inner === undefined || hasProwMetadata(await storage.list(joinPath(folder, inner))))
  );
}
