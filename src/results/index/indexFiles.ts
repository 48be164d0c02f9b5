import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import * as z from 'zod';
import { messageOf, UserError } from '../../model/problems';
import { validate } from '../../model/validate';
import { StorageError, type Storage } from '../../storage/storage';
import { DIGEST_LENGTH, FORMAT_VERSION, jobPaths, segmentSchema, type Segment } from './format';

export class NewerFormat extends UserError {}

/** Reads a file whose name holds the digest of its bytes. */
export async function readVerified(storage: Storage, path: string, signal?: AbortSignal): Promise<Uint8Array> {
  const bytes = await storage.read(path, signal);
  if (!path.includes(`/${bytesToHex(sha256(bytes)).slice(0, DIGEST_LENGTH)}.`)) {
    throw new UserError(`The index file ${path} is damaged; "perftrends index --verify" repairs what it can.`);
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
  return validate(segmentSchema, parse(await readVerified(storage, path, signal), path), `The index file ${path}`);
}

/** Nothing where the manifest does not exist. */
export async function readManifest<Schema extends z.ZodType>(
  storage: Storage,
  path: string,
  schema: Schema,
  signal?: AbortSignal
): Promise<z.output<Schema> | undefined> {
  try {
    const manifest = parse(await storage.read(path, signal), path);
    const version = z.object({ version: z.int() }).safeParse(manifest).data?.version ?? 0;
    if (version > FORMAT_VERSION) {
      throw new NewerFormat(`The index at ${storage.address} has format ${version}, which needs a newer Perf Trends.`);
    }
    return validate(schema, manifest, `The index file ${path}`);
  } catch (error) {
    if (error instanceof StorageError && error.fault === 'missing') {
      return undefined;
    }
    throw error;
  }
}

function parse(bytes: Uint8Array, path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new UserError(`The index file ${path} is damaged (${messageOf(error)}).`);
  }
}
