/** Tells Prow's layout from plain folders, by their listings. */
import { describeFile } from '../../formats/artifactName';
import { listSome } from '../../model/suggest';
import { joinPath, type FileEntry, type Listing, type Storage } from '../../storage/storage';
import type { ReadContext } from '../results';

export const ARTIFACTS = 'artifacts';
export const STARTED = 'started.json';
export const FINISHED = 'finished.json';

/** Where a job's runs are. */
export interface JobPlace {
  job: string;
  folder: string;
  /** Where not all the folders inside belong to the job: those that do, each of which holds one run. */
  runFolders?: string[];
  /** Where some of the files in `folder` are another job's: whether one is this job's. */
  ownsFile?(name: string): boolean;
  /** The folder holds Prow's links to builds. */
  hasLinks?: boolean;
  /** For a presubmit: its folder of builds under each pull request. */
  pulls?: string[];
  /** What the reader of any answer about the job should know. */
  caveat?: string;
}

export function visibleFolders({ folders }: Listing): string[] {
  return folders.filter((name) => !name.startsWith('.') && name !== 'node_modules' && name !== '__MACOSX');
}

export function isNumber(name: string): boolean {
  return /^\d+$/.test(name);
}

export function hasProwMetadata({ files }: Listing): boolean {
  return files.some(({ name }) => name === STARTED || name === FINISHED);
}

export function isBuild(listing: Listing): boolean {
  return hasProwMetadata(listing) || listing.folders.includes(ARTIFACTS);
}

/** A Prow job's build ids. None where numbered folders are the exception, or are years that hold reports. */
export async function buildIds(storage: Storage, folder: string, signal?: AbortSignal): Promise<string[]> {
  const folders = visibleFolders(await storage.list(folder, signal));
  const numbered = folders.filter(isNumber);
  if (numbered.length === 0 || numbered.length * 2 < folders.length) {
    return [];
  }
  const mayBeYears = numbered.every((name) => /^20\d\d$/.test(name));
  return !mayBeYears || isBuild(await storage.list(joinPath(folder, numbered[0]), signal)) ? numbered : [];
}

/**
 * In a job of numbered builds, another folder is a build only if it has Prow's files, as a recorded `1234-2` has.
 * Nothing else is read, which is worth saying where it looks like results.
 */
export async function otherBuilds(storage: Storage, folder: string, context: ReadContext): Promise<string[]> {
  const listing = await storage.list(folder, context.signal);
  const names = visibleFolders(listing).filter((name) => !isNumber(name) && name !== 'latest');
  const others = await Promise.all(
    names.sort().map(async (name) => ({ name, inside: await storage.list(joinPath(folder, name), context.signal) }))
  );
  const skipped = [
    ...listing.files.filter(isReport).map(({ name }) => name),
    ...others
      .filter(({ inside }) => !hasProwMetadata(inside) && (isBuild(inside) || inside.files.some(isReport)))
      .map(({ name }) => `${name}/`),
  ];
  if (skipped.length > 0) {
    const place = joinPath(storage.address, folder);
    context.warn({
      message: `Only numbered folders, and those with a started.json, are runs in ${place}, so these are not read: ${listSome(skipped)}.`,
    });
  }
  return others.filter(({ inside }) => hasProwMetadata(inside)).map(({ name }) => name);
}

function isReport({ name }: FileEntry): boolean {
  return 'metric' in describeFile(name);
}
