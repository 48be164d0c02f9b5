import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { lock } from 'proper-lockfile';
import { messageOf, UserError } from '../model/problems';
import { DIGEST_LENGTH } from '../results/index/format';
import type { Storage } from '../storage/storage';
import { directoryStorage } from '../node/directoryStorage';

/** A lock is held for milliseconds, so one this old was left by a killed process. Longer stalls the next one. */
const LOCK = { realpath: false, stale: 5_000, retries: { retries: 100, factor: 1, minTimeout: 200 } };

/** The directory that an index is written to. Every file appears whole or not at all, and is flushed before it does. */
export class IndexFolder {
  readonly storage: Storage;

  constructor(private readonly root: string) {
    this.storage = directoryStorage(root);
  }

  /** Stores an immutable file under the digest of its bytes, which it gives. */
  async save(pathOf: (digest: string) => string, bytes: Uint8Array): Promise<string> {
    const digest = digestOf(bytes);
    await this.replace(pathOf(digest), bytes);
    return digest;
  }

  async replace(path: string, content: Uint8Array | string): Promise<void> {
    const file = join(this.root, path);
    const draft = `${file}.${randomUUID()}.tmp`;
    await this.writing(async () => {
      await mkdir(dirname(file), { recursive: true });
      try {
        await writeFile(draft, content, { flush: true });
        await rename(draft, file);
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
    });
  }

  /** Keeps other indexers from changing a manifest between a look at it and its replacement. */
  async locked<T>(path: string, action: () => Promise<T>): Promise<T> {
    const file = join(this.root, path);
    const release = await this.writing(async () => {
      await mkdir(dirname(file), { recursive: true });
      return lock(file, LOCK);
    });
    try {
      return await action();
    } finally {
      await release();
    }
  }

  /** Changes whenever the file's content does; nothing where there is no file. */
  async revisionOf(path: string): Promise<string | undefined> {
    const bytes = await readFile(join(this.root, path)).catch(ifMissing(undefined));
    return bytes && digestOf(bytes);
  }

  /** The paths of all files below a folder. */
  async filesIn(folder: string): Promise<string[]> {
    const entries = await readdir(join(this.root, folder), { recursive: true, withFileTypes: true }).catch(
      ifMissing([])
    );
    return entries
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)).split(sep).join('/'));
  }

  async removeIfOlder(path: string, ageMs: number): Promise<void> {
    const file = join(this.root, path);
    const found = await stat(file).catch(ifMissing(undefined));
    if (found && Date.now() - found.mtimeMs > ageMs) {
      await rm(file, { force: true });
    }
  }

  private async writing<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      throw new IndexWriteError(
        `Cannot write the index in ${this.root} (${messageOf(error)}). What it held is intact.`
      );
    }
  }
}

/** The disk is full or refuses; other jobs would fare no better. */
export class IndexWriteError extends UserError {}

function digestOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, DIGEST_LENGTH);
}

function ifMissing<T>(fallback: T): (error: NodeJS.ErrnoException) => T {
  return (error) => {
    if (error.code !== 'ENOENT') {
      throw error;
    }
    return fallback;
  };
}
