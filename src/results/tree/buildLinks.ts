/** Prow's `pr-logs/directory/JOB/BUILD.txt`, each of which holds the address of a presubmit's build. */
import { decodeText, unpack } from '../../formats/decode';
import { excerpt } from '../../formats/fields';
import { UserError } from '../../model/problems';
import { joinPath, type Storage } from '../../storage/storage';
import { isNumber, visibleFolders, type JobPlace } from './layout';
import type { Build } from './openBuild';

export const LINKS = 'directory';

/** `folder` is the folder of all jobs' links, or one job's. */
export async function linkedJobs(storage: Storage, folder: string, signal?: AbortSignal): Promise<JobPlace[]> {
  const name = folder.split('/').at(-1) ?? '';
  if (name !== LINKS) {
    return [{ job: name, folder, hasLinks: true }];
  }
  const jobs = visibleFolders(await storage.list(folder, signal));
  return jobs.map((job) => ({ job, folder: joinPath(folder, job), hasLinks: true }));
}

export async function linkedBuilds(
  storage: Storage,
  { job, folder }: JobPlace,
  signal?: AbortSignal
): Promise<Build[]> {
  const { files } = await storage.list(folder, signal);
  const ids = files.flatMap(({ name }) => /^\d+(?=\.txt$)/.exec(name)?.[0] ?? []);
  return ids.map((id) => ({ job, id, folder: joinPath(folder, `${id}.txt`), isLink: true }));
}

/** Only the address's end is used, so a link leads nowhere but into the same `pr-logs`, also in a copy of the bucket. */
export async function followed(storage: Storage, build: Build, signal?: AbortSignal): Promise<Build> {
  if (!build.isLink) {
    return build;
  }
  const address = decodeText(unpack(await storage.read(build.folder, signal))).trim();
  const [, path] = /\bpr-logs\/(pull\/.+?)\/?$/.exec(address) ?? [];
  if (!path) {
    throw new UserError(`The link ${excerpt(address)} does not lead into pr-logs/pull.`);
  }
  const pull = path.split('/').at(-3) ?? '';
  const folder = joinPath(...build.folder.split('/').slice(0, -3), path);
  return { job: build.job, id: build.id, folder, ...(isNumber(pull) && { pull }) };
}
