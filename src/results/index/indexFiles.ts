import * as z from 'zod';
import { messageOf, UserError } from '../../model/problems';
import { sha256Hex } from '../../model/sha256';
import { StorageError, type Storage } from '../../storage/storage';
import { DIGEST_LENGTH, FORMAT_VERSION, jobPaths, segmentSchema, type Segment } from './format';

export class NewerFormat extends UserError {}

export class DamagedFile extends UserError {
  constructor(
    readonly path: string,
    cause = 'its bytes have changed'
  ) {
    super(`The index file ${path} is damaged (${cause}). "perftrends index --verify" rebuilds it.`);
  }
}

export function isMissing(error: unknown): boolean {
  return error instanceof StorageError && error.fault === 'missing';
}

export function digestOf(bytes: Uint8Array): string {
  return sha256Hex(bytes).slice(0, DIGEST_LENGTH);
}

/** Reads a file whose name holds the digest of its bytes. */
export async function readVerified(storage: Storage, path: string, signal?: AbortSignal): Promise<Uint8Array> {
  const bytes = await storage.read(path, signal);
  if (!path.includes(`/${digestOf(bytes)}.`)) {
    throw new DamagedFile(path);
  }
  return bytes;
}

export async function readSegment(
  storage: Storage,
  job: string,
  digest: string,
  signal?: AbortSignal
): Promise<Segment> {
  const path = jobPaths(job).segment(digest);
  return parseIndexFile(await readVerified(storage, path, signal), path, segmentSchema);
}

/** Nothing where the manifest does not exist. */
export async function readManifest<Schema extends z.ZodType>(
  storage: Storage,
  path: string,
  schema: Schema,
  signal?: AbortSignal
): Promise<z.output<Schema> | undefined> {
  try {
    return parseIndexFile(await storage.read(path, signal), path, schema);
  } catch (error) {
    if (isMissing(error)) {
      return undefined;
    }
    throw error;
  }
}

const versioned = z.object({ version: z.int() });

export function parseIndexFile<Schema extends z.ZodType>(bytes: Uint8Array, path: string, schema: Schema) {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new DamagedFile(path, messageOf(error));
  }
  const version = versioned.safeParse(json).data?.version ?? 0;
  if (version > FORMAT_VERSION) {
    throw new NewerFormat(`The index file ${path} has format ${version}, which needs a newer Perf Trends.`);
  }
  const { data, error } = schema.safeParse(json);
  if (error) {
    throw new DamagedFile(path, `${error.issues[0].path.join('.') || 'it'} is not valid`);
  }
  return data;
}
