import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { resolve, sep } from 'node:path';
import { giveWay } from '../model/giveWay';
import { LIMITS } from '../model/limits';
import { messageOf } from '../model/problems';
import { checkEntryCount, tooLargeError } from '../storage/failures';
import { checkPath, Listing, Storage, StorageError } from '../storage/storage';

/**
 * A directory of this machine. Symbolic links are followed. Calls are synchronous, because handing each to the thread
 * pool costs several times what the call does.
 */
export function directoryStorage(root: string): Storage {
  const address = resolve(root);
  const base = address.endsWith(sep) ? address.slice(0, -1) : address;
  const locate = (path: string) =>
    path === '' ? address : base + sep + checkPath(path.replaceAll(sep, '/')).replaceAll('/', sep);
  return {
    address,
    async list(folder, signal) {
      await nextTurn(signal);
      return listDirectory(locate(folder));
    },
    async read(file, signal) {
      await nextTurn(signal);
      const path = locate(file);
      try {
        return readWithinLimit(path);
      } catch (error) {
        throw error instanceof StorageError ? error : fileSystemError(path, error);
      }
    },
  };
}

/** Lets the process answer requests and signals between two files. */
async function nextTurn(signal?: AbortSignal): Promise<void> {
  await giveWay();
  signal?.throwIfAborted();
}

function listDirectory(path: string): Listing {
  const entries = entriesOf(path);
  checkEntryCount(path, entries.length);
  const listing: Listing = { folders: [], files: [] };
  for (const entry of entries) {
    const { name } = entry;
    // Folders need no stat, which keeps a job with thousands of runs at one call.
    const stats = entry.isDirectory() ? undefined : statsOf(path + sep + name);
    if ((stats ?? entry).isDirectory()) {
      listing.folders.push(name);
    } else if (!stats) {
      // A broken link stays, so that reading it gives a warning and it is not lost in silence.
      listing.files.push({ name });
    } else if (stats.isFile()) {
      listing.files.push({ name, size: stats.size, modified: Math.floor(stats.mtimeMs) });
    }
  }
  return listing;
}

function entriesOf(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (cause) {
    const error = fileSystemError(path, cause);
    if (error.fault !== 'missing') {
      throw error;
    }
    return [];
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function readWithinLimit(path: string): Uint8Array {
  // Opening a pipe would otherwise wait for a writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) {
      throw new StorageError('missing', `${path} is not a file.`);
    }
    if (stats.size > LIMITS.artifactBytes) {
      throw tooLargeError(path);
    }
    // Not the Buffer itself, whose `slice` does not copy as other storages' bytes do.
    const { buffer, byteOffset, length } = readFileSync(file);
    return new Uint8Array(buffer, byteOffset, length);
  } finally {
    closeSync(file);
  }
}

function fileSystemError(path: string, error: unknown): StorageError {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOENT':
    case 'ENOTDIR':
    case 'EISDIR':
    case 'ENAMETOOLONG':
      return new StorageError('missing', `${path} was not found.`);
    case 'EACCES':
    case 'EPERM':
      return new StorageError('denied', `Access to ${path} was denied. Check its permissions.`);
    default:
      return new StorageError('unavailable', `Could not read ${path}: ${messageOf(error)}.`);
  }
}
