/**
 * Which stored run, if any, a listed one is. An id in the source is only a place: build numbers start again, and a
 * script writes each run over the last one's file. A later run in a place is stored beside the earlier ones.
 */
import { group } from 'd3-array';
import { isProfile } from '../../model/profile';
import { idInSource, isImported, oldestFirst, type Run } from '../../model/run';
import { seriesKey, type SeriesId } from '../../model/series';
import type { Table } from '../../model/table';
import { readRawFile } from '../../results/index/readParquet';
import { idOfTime } from '../../results/tree/runMarks';
import { rollUp } from '../../series/rollUp';
import type { Indexing } from '../indexing';
import { foldedRowsOf } from '../list/foldedRows';
import type { StoredRun } from '../list/storedJob';

/** A run's id in the index, which never changes once it is given. */
export interface Identity extends Pick<Run, 'id' | 'edition'> {
  had?: StoredRun;
}

/** `listed` are the ids that the source has now. `indexing` is warned of what was wrong with the files that were compared. */
export function identifier(indexing: Indexing, listed: Set<string>): (given: Run) => Promise<Identity> {
  const { runs } = indexing.stored;
  const all = [...runs.values()].sort((a, b) => oldestFirst(a.run, b.run));
  const byPlace = group(all, ({ run }) => idInSource(run));
  // An id that is made from a run's earliest file changes when that file goes, and its other files still tell the run.
  const moved = all.filter(({ run }) => !listed.has(idInSource(run)));
  const byFile = new Map(moved.flatMap((each) => each.run.files?.map((file) => [file, each] as const) ?? []));

  async function among(earlier: StoredRun[], given: Run): Promise<StoredRun | undefined> {
    const isOfSameCommit = ({ commit }: Run) => !given.edition || !commit || commit === given.commit;
    const same = earlier.find(({ run }) => run.start === given.start && run.start > 0 && isOfSameCommit(run));
    const last = earlier.findLast(({ run }) => run.revision === given.revision) ?? earlier[earlier.length - 1];
    return same ?? ((await isAnother(indexing, last, given)) ? undefined : last);
  }

  return async (given) => {
    const dated = [given.edition, idOfTime(given.start)].filter(Boolean).join('-');
    const editions = [given.edition ?? dated, dated, `${dated}-${given.revision}`];
    const ids = [given.id, ...editions.map((edition) => `${given.id}@${edition}`)];
    const earlier = [...new Set([...ids.flatMap((id) => runs.get(id) ?? []), ...(byPlace.get(given.id) ?? [])])];
    earlier.sort((a, b) => oldestFirst(a.run, b.run));
    const had =
      earlier.length > 0 ? await among(earlier, given) : given.files?.map((file) => byFile.get(file)).find(Boolean);
    if (had) {
      return {
        id: had.run.id,
        edition: editions[ids.indexOf(had.run.id) - 1] ?? had.run.edition ?? given.edition,
        had,
      };
    }
    const free = ids.findIndex((id, at) => (at === 0 ? earlier.length === 0 : !runs.has(id)));
    return { id: ids[free], edition: editions[free - 1] ?? given.edition };
  };
}

/**
 * For two runs with different starts. That alone proves nothing: where no file states it, a start is the time of the
 * earliest file, which moves when that expires or the tree is copied.
 */
async function isAnother(indexing: Indexing, had: StoredRun, given: Run): Promise<boolean> {
  const { end, result, edition, revision, metrics } = had.run;
  if (isImported(had.run) || isImported(given)) {
    return false;
  }
  const endsOtherwise = end !== undefined && (given.end ?? end) !== end;
  // Only a build that states its start is running.
  const hasBegunAnew = given.result === 'running' && (end !== undefined || result === 'running');
  if (endsOtherwise || hasBegunAnew || (edition && given.edition && !edition.startsWith(given.edition))) {
    return true;
  }
  // A merged profile changes with each file that is added.
  const comparable = metrics.filter((name) => given.metrics.includes(name) && !isProfile(name));
  for (const metric of revision === given.revision ? [] : comparable) {
    if (await hasOtherValues(indexing, had, given, metric)) {
      return true;
    }
  }
  return false;
}

/** A run that is still being written, or is expiring, has more values or fewer, but never both. */
async function hasOtherValues(indexing: Indexing, had: StoredRun, given: Run, metric: string): Promise<boolean> {
  const { folder, source, namer, signal, warn } = indexing;
  const file = had.raw.get(metric);
  // Rollups may have been named by other rules.
  const nameOf = (id: SeriesId) => (file || had.segment.naming === namer.fingerprint ? seriesKey(id) : id.stat);
  const valuesIn = (tables: Table[]) =>
    rollUp(tables, namer, ['max']).map(({ id, folds }) => `${nameOf(id)} ${folds[0]}`);
  const now = new Set(valuesIn((await source?.tables(given, metric, { signal, warn })) ?? []));
  const before = new Set(
    file
      ? valuesIn((await readRawFile(folder.storage, file)).tablesOf(had.run.id))
      : (await foldedRowsOf(indexing, had, metric)).map(({ id, folds }) => `${nameOf(id)} ${folds.max}`)
  );
  return [...now].some((value) => !before.has(value)) && [...before].some((value) => !now.has(value));
}
