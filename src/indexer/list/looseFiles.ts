/** Reads files that no manifest names. Runs files and old segments hold runs' facts, and raw files say whose rows they hold. */
import { timeOfBuild } from '../../model/run';
import { safeName, segmentSchema } from '../../results/index/format';
import { parseIndexFile, readVerified } from '../../results/index/indexFiles';
import { readRawFile } from '../../results/index/readParquet';
import type { IndexFolder } from '../indexFolder';
import { readRunsFile } from '../runsFile';
import { kindOfFile } from '../segments';

export async function* looseSegments(folder: IndexFolder, files: string[]) {
  for (const file of files) {
    if (kindOfFile(file) === 'runs') {
      const { segment, pruned } = await readRunsFile(folder, file);
      yield { content: segment, pruned, load: async () => (await readRunsFile(folder, file)).segment };
    } else if (kindOfFile(file) === 'segments') {
      const load = async () => parseIndexFile(await readVerified(folder.storage, file), file, segmentSchema);
      yield { content: await load(), load };
    }
  }
}

const RAW_OF_FORMAT_1 = /\/raw\/([^/]+)\/run=([^/]+)\/\w+\.parquet$/;

/** `names` are known metrics and run ids, since the paths of format 1 keep only their safe form. */
export async function* looseRows(folder: IndexFolder, files: string[], names: string[]) {
  const bySafeName = new Map([...new Set(names)].map((name) => [safeName(name), name]));
  const nameOf = (safe: string) => bySafeName.get(safe) ?? guessName(safe);
  for (const file of files.filter((path) => kindOfFile(path) === 'raw')) {
    const [, safeMetric, safeId] = RAW_OF_FORMAT_1.exec(file) ?? [];
    if (safeId) {
      const start = timeOfBuild(safeId) ?? Math.round(Date.now() - folder.ageOf(file));
      yield { id: nameOf(safeId), metric: nameOf(safeMetric), start, file };
    } else {
      const { runs = [], metric = '' } = (await readRawFile(folder.storage, file)).layout;
      yield* runs.map(([id, start]) => ({ id, metric, start, file }));
    }
  }
}

/** Each `_` of a safe name was itself or an odd character, and the digest at its end tells a right guess. */
export function guessName(safe: string): string {
  if (!safe.includes('~')) {
    return safe;
  }
  const [first, ...words] = safe.slice(0, safe.lastIndexOf('~')).split('_');
  const gaps = words.length <= 6 ? ['_', ' ', '/', '.', ':'] : words.length <= 14 ? ['_', ' '] : ['_'];
  const guesses = words.reduce(
    (starts, word) => starts.flatMap((start) => gaps.map((gap) => start + gap + word)),
    [first]
  );
  return guesses.find((guess) => safeName(guess) === safe) ?? guesses[0];
}
