import { Dirent } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import pLimit from 'p-limit';
import { LIMITS } from '../model/limits';
import { messageOf } from '../model/problems';
import { checkEntryCount, tooLargeError } from '../storage/failures';
import { segmentsOf } from '../storage/paths';
import { Listing, Storage, StorageError } from '../storage/storage';

/** Keeps the process well below its limit on open files. */
const whenFileIsFree = pLimit(32);

/** A directory of this machine. Symbolic links are followed. */
export function directoryStorage(root: string): Storage {
  const address = resolve(root);
  const locate = (path: string) => join(address, ...segmentsOf(path.replaceAll(sep, '/')));
  return {
    address,
    async list(folder, signal) {
      signal?.throwIfAborted();
      const listing = await listDirectory(locate(folder));
      signal?.throwIfAborted();
      return listing;
    },
    async read(file, signal) {
      const path = locate(file);
      try {
        return await whenFileIsFree(readWithinLimit, path, signal);
      } catch (error) {
        signal?.throwIfAborted();
        throw error instanceof StorageError ? error : fileSystemError(path, error);
      }
    },
  };
}

async function listDirectory(path: string): Promise<Listing> {
  const entries = await readdir(path, { withFileTypes: true }).catch((cause): Dirent[] => {
    const error = fileSystemError(path, cause);
    if (error.fault !== 'missing') {
      throw error;
    }
    return [];
  });
  checkEntryCount(path, entries.length);
  // Folders need no stat, which keeps a job with thousands of runs at one call.
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  const others = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  const details = await Promise.all(others.map((name) => stat(join(path, name)).catch(() => undefined)));
  const listing: Listing = { folders, files: [] };
  others.forEach((name, index) => {
    const stats = details[index];
    if (!stats) {
      // A broken link stays, so that reading it gives a warning and it is not lost in silence.
      listing.files.push({ name });
    } else if (stats.isDirectory()) {
      listing.folders.push(name);
    } else if (stats.isFile()) {
      listing.files.push({ name, size: stats.size, modified: Math.floor(stats.mtimeMs) });
    }
  });
  return listing;
}

async function readWithinLimit(path: string, signal?: AbortSignal): Promise<Uint8Array> {
  signal?.throwIfAborted();
  const stats = await stat(path);
  if (!stats.isFile()) {
    throw new StorageError('missing', `${path} is not a file.`);
  }
  if (stats.size > LIMITS.artifactBytes) {
    throw tooLargeError(path);
  }
  // Not the Buffer itself, whose `slice` does not copy as other storages' bytes do.
  const { buffer, byteOffset, length } = await readFile(path, { signal });
  return new Uint8Array(buffer, byteOffset, length);
}

function fileSystemError(path: string, error: unknown): StorageError {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOENT':
    case 'ENOTDIR':
    case 'ENAMETOOLONG':
      return new StorageError('missing', `${path} was not found.`);
    case 'EACCES':
    case 'EPERM':
      return new StorageError('denied', `Access to ${path} was denied. Check its permissions.`);
    default:
      return new StorageError('unavailable', `Could not read ${path}: ${messageOf(error)}.`);
  }
}
