import * as z from 'zod';
import {
  FORMAT_VERSION,
  jobPaths,
  JOBS_FOLDER,
  ROOT_MANIFEST,
  rootManifestSchema,
  safeName,
  type RootManifest,
} from '../../results/index/format';
import { NewerFormat, parseIndexFile, readManifest } from '../../results/index/indexFiles';
import type { IndexFolder } from '../indexFolder';
import { readRunsFile } from '../runsFile';
import { guessName } from '../list/looseFiles';

/** The root manifest only lists the job folders, so any indexer can make it again, whatever state it is in. */
export async function publishRoot(folder: IndexFolder, shards?: number): Promise<void> {
  async function ifChanged(): Promise<string | undefined> {
    const current = await readManifest(folder.storage, ROOT_MANIFEST, rootManifestSchema).catch((error: unknown) =>
      error instanceof NewerFormat ? Promise.reject(error) : undefined
    );
    // A job whose manifest was lost stays, so that readers say so.
    const isPublished = (job: string) => current?.jobs.includes(job) || folder.sizeOf(jobPaths(job).manifest) >= 0;
    const jobs = (await indexedJobs(folder)).filter(isPublished);
    const root: RootManifest = { version: FORMAT_VERSION, jobs, shards };
    return JSON.stringify(current) === JSON.stringify(root) ? undefined : JSON.stringify(root);
  }
  if (await ifChanged()) {
    await folder.locked(ROOT_MANIFEST, async () => {
      const text = await ifChanged();
      await (text && folder.replace(ROOT_MANIFEST, text));
    });
  }
}

/** Every job that has a folder in the index, even one whose manifest is gone. */
export async function indexedJobs(folder: IndexFolder): Promise<string[]> {
  const jobs: string[] = [];
  for (const name of (await folder.storage.list(JOBS_FOLDER)).folders) {
    // A folder has its job's name, unless that name was unsafe in a path.
    jobs.push(safeName(name) === name ? name : await jobIn(folder, name));
  }
  return jobs.sort();
}

async function jobIn(folder: IndexFolder, name: string): Promise<string> {
  const path = `${JOBS_FOLDER}/${name}`;
  const json = <Schema extends z.ZodType>(file: string, schema: Schema) =>
    parseIndexFile(folder.read(file) ?? new Uint8Array(), file, schema);
  const witnesses = [
    async () => json(ROOT_MANIFEST, rootManifestSchema).jobs.find((job) => safeName(job) === name),
    async () => json(`${path}/manifest.json`, z.object({ job: z.string() })).job,
    async () => (await readRunsFile(folder, folder.filesIn(`${path}/runs`)[0] ?? path)).job,
  ];
  for (const witness of witnesses) {
    const job = await witness().catch(() => undefined);
    if (job !== undefined) {
      return job;
    }
  }
  return guessName(name);
}
