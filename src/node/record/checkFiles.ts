/** Reads the files of a run as a query will once they are recorded, so that a tree never gains one that it cannot read. */
import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { describeFile, describeProfile } from '../../formats/artifactName';
import type { RunClues } from '../../formats/format';
import { UnknownShape } from '../../formats/readArtifact';
import { compileReader, readWithReaders } from '../../formats/userReaders';
import { UserError, type Warning } from '../../model/problems';
import { isProfile } from '../../model/profile';
import type { ReaderSetting } from '../../model/readerSetting';
import { ARTIFACTS } from '../../results/tree/layout';
import { directoryStorage } from '../directoryStorage';

export interface CheckedFile {
  /** In the run's folder. */
  name: string;
  /** The very bytes that were checked. */
  bytes: Uint8Array;
  clues: RunClues;
}

/** `paths` are files, or folders whose results are picked from among their files. They are bound for `folder`. */
export async function checkFiles(paths: string[], folder: string, settings: ReaderSetting[]) {
  const readers = settings.map(compileReader);
  const readersOf = (name: string) => readers.filter((reader) => reader.matches(join(folder, name)));
  const describe = (name: string) => describeFile(name, readersOf(name).length > 0);
  const files: CheckedFile[] = [];
  const warnings: Warning[] = [];
  const stamps = new Map<string, string | number>();
  let hasNumbers = false;

  for (const { path, isNamed } of (await Promise.all(paths.map(filesAt))).flat()) {
    const described = describe(basename(path));
    if ('passedOver' in described && !isNamed) {
      continue;
    }
    // A tree passes over a `bench.log`.
    const name = 'passedOver' in described ? `results-${files.length + 1}.txt` : basename(path);
    const bytes = await directoryStorage(dirname(path)).read(basename(path));
    const { contents, problems } = await readWithReaders(bytes, name, readersOf(name)).catch((error: unknown) => {
      if (error instanceof UnknownShape && (!isNamed || describeProfile(name))) {
        warnings.push(...(error.advice ? [{ message: `${path} is left out. ${error.message}`, file: path }] : []));
        return { contents: [], problems: [] };
      }
      throw error instanceof UserError ? new UserError(`Nothing was recorded. ${path}: ${error.message}`) : error;
    });
    if (contents.length === 0) {
      continue;
    }
    if (files.some((file) => file.name === name)) {
      throw new UserError(`Nothing was recorded. Two of the files are called ${name}; rename one.`);
    }
    const runs = new Set(contents.flatMap(({ run }) => run?.id ?? run?.commit ?? []));
    if (runs.size > 1) {
      throw new UserError(`Nothing was recorded. ${path} holds ${runs.size} runs, and is a source as it is.`);
    }
    const [{ run, metric }] = contents;
    const time = 'time' in described ? described.time : undefined;
    const stamp = run?.id ?? time;
    if (!isNamed && stamp !== undefined && !isProfile(metric)) {
      // Tools write one run after another into the same folder.
      const key = join(dirname(path), metric);
      if ((stamps.get(key) ?? stamp) !== stamp) {
        throw new UserError(`Nothing was recorded. ${dirname(path)} holds several runs; name the files of one.`);
      }
      stamps.set(key, stamp);
    }
    files.push({ name, bytes, clues: { ...run, start: run?.start ?? time } });
    warnings.push(...problems.map((problem) => ({ message: `${path}: ${problem}`, file: path })));
    for (const { tables } of contents) {
      hasNumbers ||= tables.some(({ columns }) => columns.some(({ values }) => values.some(Number.isFinite)));
    }
  }
  if (!hasNumbers) {
    const cause = warnings.at(0)?.message ?? '';
    throw new UserError(`Nothing was recorded, since there is no result in ${paths.join(', ')}. ${cause}`.trimEnd());
  }
  return { files, warnings };
}

async function filesAt(path: string): Promise<Array<{ path: string; isNamed: boolean }>> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) {
    return [{ path, isNamed: true }];
  }
  const { files, folders } = await directoryStorage(path).list('');
  if (folders.includes(ARTIFACTS)) {
    return filesAt(join(path, ARTIFACTS));
  }
  const names = files.filter(({ size }) => size !== 0).map(({ name }) => name);
  return names.sort().map((name) => ({ path: join(path, name), isNamed: false }));
}
