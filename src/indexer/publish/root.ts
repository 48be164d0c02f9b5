import {
  FORMAT_VERSION,
  jobManifestSchema,
  jobPaths,
  JOBS_FOLDER,
  ROOT_MANIFEST,
  rootManifestSchema,
  safeName,
  type RootManifest,
} from '../../results/index/format';
import { NewerFormat, readManifest } from '../../results/index/indexFiles';
import type { IndexFolder } from '../indexFolder';
import { guessName } from '../list/looseFiles';
import { readRunsFile } from '../runsFile';
import { kindOfFile } from '../segments';

/** The root manifest only lists the job folders, so any indexer can make it again, whatever state it is in. */
export async function publishRoot(folder: IndexFolder, shards?: number): Promise<void> {
  async function ifChanged(): Promise<string | undefined> {
    const current = await readManifest(folder.storage, ROOT_MANIFEST, rootManifestSchema).catch((error: unknown) =>
      error instanceof NewerFormat ? Promise.reject(error) : undefined
    );
    // A job whose manifest was lost stays, so that readers say so.
    const isPublished = (job: string) => current?.jobs.includes(job) || folder.has(jobPaths(job).manifest);
    const jobs = (await indexedJobs(folder)).filter(isPublished);
    const root: RootManifest = { version: FORMAT_VERSION, jobs, shards };
    return JSON.stringify(current) === JSON.stringify(root) ? undefined : JSON.stringify(root);
  }
  if (await ifChanged()) {
    await folder.update(ROOT_MANIFEST, ifChanged);
  }
}

/** Every job that has a folder in the index, even one whose manifest is gone. Other people's folders are none. */
export async function indexedJobs(folder: IndexFolder): Promise<string[]> {
  const root = await readManifest(folder.storage, ROOT_MANIFEST, rootManifestSchema).catch(() => undefined);
  const published = new Map(root?.jobs.map((job) => [safeName(job), job]));
  const jobs: Array<string | undefined> = [];
  for (const name of (await folder.storage.list(JOBS_FOLDER)).folders) {
    jobs.push(published.get(name) ?? (await jobIn(folder, name)));
  }
  return jobs.filter((job) => job !== undefined).sort();
}

const jobNameSchema = jobManifestSchema.pick({ job: true });

/** A folder has its job's name, unless that name was unsafe in a path. */
async function jobIn(folder: IndexFolder, name: string): Promise<string | undefined> {
  const path = `${JOBS_FOLDER}/${name}`;
  const files = folder.filesIn(path).filter(kindOfFile);
  const runsFile = files.find((file) => kindOfFile(file) === 'runs');
  const witness =
    (await readManifest(folder.storage, `${path}/manifest.json`, jobNameSchema).catch(() => undefined)) ??
    (runsFile ? await readRunsFile(folder, runsFile).catch(() => undefined) : undefined);
  return witness?.job ?? (files.length > 0 ? guessName(name) : undefined);
}
