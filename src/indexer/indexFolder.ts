import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { open, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { messageOf, UserError } from '../model/problems';
import { jobPaths } from '../results/index/format';
import { digestOf } from '../results/index/indexFiles';
import type { Storage } from '../storage/storage';
import { directoryStorage } from '../node/directoryStorage';
import { kindOfFile } from './segments';

/** A lock is held for milliseconds, so one this old was left by a killed process. Longer stalls the next one. */
const LOCK = { realpath: false, stale: 5_000, retries: { retries: 100, factor: 1, minTimeout: 200 } };

/** The directory that an index is written to. Every file appears whole or not at all, and is flushed before it does. */
export class IndexFolder {
  readonly storage: Storage;

  constructor(readonly root: string) {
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
      mkdirSync(dirname(file), { recursive: true });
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
      mkdirSync(dirname(file), { recursive: true });
      return lock(file, LOCK);
    });
    try {
      return await action();
    } finally {
      await release();
    }
  }

  /** Replaces a file that all indexers share. `ifChanged` gives its new content, or nothing to leave it. */
  update(path: string, ifChanged: () => Promise<Uint8Array | string | undefined>): Promise<void> {
    return this.locked(path, async () => {
      const content = await ifChanged();
      if (content) {
        await this.replace(path, content);
      }
    });
  }

  /** Nothing where there is no file. */
  read(path: string): Uint8Array | undefined {
    return unlessMissing(() => readFileSync(join(this.root, path)));
  }

  /** Changes whenever the file's content does; nothing where there is no file. */
  revisionOf(path: string): string | undefined {
    const bytes = this.read(path);
    return bytes && digestOf(bytes);
  }

  /** Changes whenever the file is written or replaced, and costs no read. */
  stampOf(path: string): string {
    const stats = unlessMissing(() => statSync(join(this.root, path)));
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  }

  /** The paths of all files below a folder. */
  filesIn(folder: string): string[] {
    const entries = unlessMissing(() => readdirSync(join(this.root, folder), { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) =>
      entry.isDirectory() ? this.filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`
    );
  }

  /** NaN where there is no file. */
  sizeOf(path: string): number {
    return unlessMissing(() => statSync(join(this.root, path)).size) ?? NaN;
  }

  has(path: string): boolean {
    return this.sizeOf(path) >= 0;
  }

  ageOf(path: string): number {
    return Date.now() - (unlessMissing(() => statSync(join(this.root, path)).mtimeMs) ?? NaN);
  }

  /** Gives a job's files that do not fit their digests a name that nothing reads, for whoever wants to look. */
  async setAsideDamaged(job: string): Promise<string[]> {
    const isDamaged = (path: string) =>
      kindOfFile(path) && (this.revisionOf(path) ?? digestIn(path)) !== digestIn(path);
    const damaged = this.filesIn(jobPaths(job).folder).filter(isDamaged);
    for (const file of damaged.map((path) => join(this.root, path))) {
      await this.writing(() => rename(file, `${file}.damaged`));
    }
    return damaged;
  }

  /** `successors` took these files' place. Their names reach the disk first, or a power cut could lose both. */
  async remove(paths: string[], successors: Iterable<string> = []): Promise<void> {
    await this.writing(async () => {
      // Windows cannot open a folder.
      const isNeeded = paths.length > 0 && process.platform !== 'win32';
      for (const folder of isNeeded ? new Set(Array.from(successors, (path) => dirname(path))) : []) {
        const handle = await open(join(this.root, folder));
        await handle.sync().finally(() => handle.close());
      }
      for (const path of paths) {
        await rm(join(this.root, path), { force: true });
        // Format 1 has a folder for each run.
        if (path.includes('/run=')) {
          await rmdir(dirname(join(this.root, path))).catch(() => undefined);
        }
      }
    });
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

/** What a file is a draft of, or the file itself. A killed process leaves drafts behind. */
export function withoutDraftEnding(path: string): string {
  return path.replace(/\.[0-9a-f-]{36}\.tmp$/, '');
}

/** The digest that a data file is named after. */
export function digestIn(path: string): string {
  return basename(path, extname(path));
}

function unlessMissing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') {
      throw new UserError(`Cannot read the index (${messageOf(error)}).`);
    }
    return undefined;
  }
}
