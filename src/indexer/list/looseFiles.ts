/**
 * Finds runs in files that no manifest names: after an older manifest was put back, or one of format 1 was lost. Raw
 * files say whose rows they hold, and runs files and old segments hold the facts.
 */
import { timeOfBuild, type Run } from '../../model/run';
import { safeName, segmentSchema } from '../../results/index/format';
import { DamagedFile, parseIndexFile, readVerified } from '../../results/index/indexFiles';
import { readRawFile } from '../../results/index/readParquet';
import type { IndexFolder } from '../indexFolder';
import { readRunsFile } from '../runsFile';
import { isArchive } from '../segments';
import type { StoredJob } from './storedJob';

const RAW_OF_FORMAT_1 = /\/raw\/([^/]+)\/run=([^/]+)\/\w+\.parquet$/;

/** A run that the manifest lacks, or of which it lacks raw rows, with a raw file for each such metric. */
export interface Salvaged {
  run: Run;
  files: Map<string, string>;
}

interface RawRows {
  id: string;
  metric: string;
  start: number;
  path: string;
}

/** `names` gives metrics and run ids that the source has, since the paths of format 1 keep only their safe form. */
export async function salvage(
  folder: IndexFolder,
  stored: StoredJob,
  names: () => Promise<string[]>
): Promise<Salvaged[]> {
  if (![...stored.unused].some(isArchive)) {
    return [];
  }
  const { job, pruned: { before = -Infinity, rawBefore = -Infinity } = {} } = stored.manifest;
  // Newer files come later, and overrule older ones.
  const ages = new Map(Array.from(stored.unused, (path) => [path, folder.ageOf(path)]));
  const unused = [...stored.unused].sort((a, b) => Number(ages.get(b)) - Number(ages.get(a)));
  const facts = await factsIn(folder, unused);
  const known = [...facts.values(), ...Array.from(stored.runs.values(), ({ run }) => run)];
  let bySafeName: Map<string, string> | undefined;
  async function nameOf(safe: string): Promise<string> {
    if (!safe.includes('~')) {
      return safe;
    }
    bySafeName ??= new Map(
      [...known.flatMap(({ id, metrics }) => [id, ...metrics]), ...(await names())].map((name) => [
        safeName(name),
        name,
      ])
    );
    const name = bySafeName.get(safe) ?? guessName(safe);
    bySafeName.set(safe, name);
    return name;
  }

  const salvaged = new Map<string, Salvaged>();
  function adopt(run: Run): Salvaged {
    const entry = salvaged.get(run.id) ?? { run: unsettled(run), files: new Map<string, string>() };
    salvaged.set(run.id, entry);
    return entry;
  }
  [...facts.values()].filter(({ id, start }) => !stored.runs.has(id) && start >= before).forEach(adopt);
  for (const file of unused.filter((path) => isArchive(path) && path.split('/')[2] === 'raw')) {
    for (const { id, metric, start, path } of await rowsIn(folder, file, nameOf)) {
      const indexed = stored.runs.get(id);
      const bare: Run = { job, id, start, result: 'unknown', metadata: {}, metrics: [], revision: '' };
      const run = indexed?.run ?? facts.get(id) ?? bare;
      if (run.start >= before && !(indexed && (indexed.archived.includes(metric) || run.start < rawBefore))) {
        const entry = adopt(run);
        entry.files.set(metric, path);
        entry.run.metrics = [...new Set([...entry.run.metrics, metric])].sort();
      }
    }
  }
  return [...salvaged.values()];
}

/** A run that is read again if the source ever lists it. */
export function unsettled(run: Run): Run {
  return { ...run, revision: '', final: false };
}

async function factsIn(folder: IndexFolder, files: string[]): Promise<Map<string, Run>> {
  const facts = new Map<string, Run>();
  for (const path of files) {
    const kind = /^jobs\/[^/]+\/(runs|segments)\/\w+\.\w+$/.exec(path)?.[1];
    try {
      const segment =
        kind === 'segments'
          ? parseIndexFile(await readVerified(folder.storage, path), path, segmentSchema)
          : kind && (await readRunsFile(folder, path)).segment;
      (segment ? segment.runs : []).forEach((run) => facts.set(run.id, run));
    } catch (error) {
      if (!(error instanceof DamagedFile)) {
        throw error;
      }
    }
  }
  return facts;
}

async function rowsIn(
  folder: IndexFolder,
  path: string,
  nameOf: (safe: string) => Promise<string>
): Promise<RawRows[]> {
  const [, safeMetric, safeId] = RAW_OF_FORMAT_1.exec(path) ?? [];
  if (safeId) {
    const start = timeOfBuild(safeId) ?? Math.round(Date.now() - folder.ageOf(path));
    return [{ id: await nameOf(safeId), metric: await nameOf(safeMetric), start, path }];
  }
  const { runs = [], metric = '' } = (await readRawFile(folder.storage, path)).layout;
  return runs.map(([id, start]) => ({ id, metric, start, path }));
}

/** Each `_` of a safe name was itself or an odd character, and the digest at its end tells a right guess. */
export function guessName(safe: string): string {
  const [first, ...words] = safe.slice(0, safe.lastIndexOf('~')).split('_');
  const gaps = words.length <= 6 ? ['_', ' ', '/', '.', ':'] : words.length <= 14 ? ['_', ' '] : ['_'];
  const guesses = words.reduce(
    (starts, word) => starts.flatMap((start) => gaps.map((gap) => start + gap + word)),
    [first]
  );
  return guesses.find((guess) => safeName(guess) === safe) ?? guesses[0];
}
