import { group, shuffle } from 'd3-array';
import type { Warning } from '../../model/problems';
import { oldestFirst, type Run } from '../../model/run';
import { HOUR_MS } from '../../model/units';
import type { Pruned } from '../../model/retention';
import { digestOf } from '../../results/index/indexFiles';
import { EVERY_RUN, type Results } from '../../results/results';
import type { StoredJob, StoredRun } from '../list/storedJob';
import type { RunUpdate } from '../write/updateSegment';

/** A run that ended this lately may still gain artifacts. Longer costs four requests a pass for each further run. */
const RECENT_MS = 6 * HOUR_MS;
/**
 * Finished runs that seem to lack artifacts, looked at in one pass: the newest, and some of the others by turns. Most
 * are failures that will never have any, so all are looked at only once one of these has changed.
 */
const SUSPECTS = { newest: 5, others: 2 };

export interface UpdateSearch {
  source: Results;
  /** Takes no run as settled. */
  verify?: boolean;
  pruned: Pruned;
  /** Runs that were just seen to have changed. */
  changed?: string[];
  signal?: AbortSignal;
}

export interface Updates {
  /** Oldest first. */
  updates: RunUpdate[];
  /** About runs that could not be listed, or about the job's folder. */
  unindexed: Warning[];
  /** Builds that the source has, opened or not. */
  listed: number;
  /** Absent for a plain folder, whose runs are known by their files. */
  lookout?: Lookout;
}

/** Enough to tell whether the source has changed, in a few bytes a run. */
export interface Lookout {
  /** Ids, as JSON. */
  settled: string;
  /** Of those, the ones that seem to lack artifacts, oldest first. */
  suspects: string[];
  /** The fingerprints of the suspects, and of the unsettled runs that are not due to be read again. */
  fingerprints: Map<string, string>;
}

/** Asks the source about the runs that are new, or that may have changed. */
export async function findUpdates(job: string, stored: StoredJob, search: UpdateSearch): Promise<Updates> {
  const { source, verify, changed = [] } = search;
  const all = [...stored.runs.values()].sort((a, b) => oldestFirst(a.run, b.run));
  const isOutdated = ({ segment }: StoredRun) =>
    source.reader !== undefined && stored.segments[segment].reader !== source.reader;
  const isSettled = (each: StoredRun, position: number) =>
    !verify &&
    position < all.length - 1 &&
    each.run.final === true &&
    Date.now() - (each.run.end ?? 0) > RECENT_MS &&
    each.retry.length === 0 &&
    !isOutdated(each);
  const lacksArtifacts = ({ run, flawed }: StoredRun, position: number) =>
    flawed ||
    run.metrics.length === 0 ||
    [all[position - 1], all[position + 1]].some((other) =>
      other?.run.metrics.some((name) => !run.metrics.includes(name))
    );

  const settled = new Set(all.filter(isSettled).map(({ run }) => run.id));
  const suspects = all.flatMap((each, at) => (settled.has(each.run.id) && lacksArtifacts(each, at) ? each.run.id : []));
  const isSuspect = new Set(suspects);
  const watched = all.filter(
    (each) => isSuspect.has(each.run.id) || (!settled.has(each.run.id) && each.retry.length === 0 && !isOutdated(each))
  );
  const lookout: Lookout = {
    settled: JSON.stringify([...settled]),
    suspects,
    fingerprints: new Map(watched.map(({ run, warnings }) => [run.id, runFingerprint(run, warnings)])),
  };
  const chosen = new Set([...chooseAmong(suspects), ...changed.filter((id) => isSuspect.has(id))]);
  chosen.forEach((id) => settled.delete(id));
  const found = await compare(job, stored, search, settled, isOutdated);
  if (suspects.length === chosen.size || !found.updates.some(({ id }) => chosen.has(id))) {
    return all.some(({ run }) => run.files ?? run.edition) ? found : { ...found, lookout };
  }
  suspects.forEach((id) => settled.delete(id));
  return compare(job, stored, search, settled, isOutdated);
}

/** The same questions, without the index. `changed` has the empty id for trouble with the job's folder. */
export async function lookAgain(job: string, { suspects, fingerprints, ...lookout }: Lookout, search: UpdateSearch) {
  const settled = new Set<string>(JSON.parse(lookout.settled));
  chooseAmong(suspects).forEach((id) => settled.delete(id));
  const { runs, warningsOf, unlisted, listed } = await ask(job, search, settled);
  const differing = runs.filter(
    (run) => !settled.has(run.id) && fingerprints.get(run.id) !== runFingerprint(run, warningsOf(run))
  );
  return { changed: [...differing.map(({ id }) => id), ...unlisted.map(({ run = '' }) => run)], listed };
}

function chooseAmong(suspects: string[]): string[] {
  const older = suspects.slice(0, -SUSPECTS.newest);
  return [...suspects.slice(older.length), ...shuffle(older).slice(0, SUSPECTS.others)];
}

async function ask(job: string, { source, pruned, signal }: UpdateSearch, settled: Set<string>) {
  const warnings: Warning[] = [];
  const seen = new Set<string>();
  const known = { has: (id: string) => seen.add(id) && settled.has(id) };
  const window = { ...EVERY_RUN, from: pruned.before ?? -Infinity, known };
  const runs = await source.runs(job, window, { signal, warn: (each) => warnings.push(each) });
  const [byRun, ids] = [group(warnings, ({ run }) => run), new Set(runs.map(({ id }) => id))];
  return {
    runs,
    ids,
    warningsOf: ({ id }: Run) => byRun.get(id) ?? [],
    unlisted: warnings.filter(({ run = '' }) => !ids.has(run)),
    listed: Math.max(seen.size, runs.length),
  };
}

async function compare(
  job: string,
  stored: StoredJob,
  search: UpdateSearch,
  settled: Set<string>,
  isOutdated: (run: StoredRun) => boolean
): Promise<Updates> {
  const { runs, ids, warningsOf, unlisted, listed } = await ask(job, search, settled);
  const vanished = [...stored.runs.values()].filter(({ run }) => run.files && !ids.has(run.id));
  const formerOwners = new Map(vanished.flatMap(({ run }) => run.files?.map((file) => [file, run.id] as const) ?? []));
  const updates = runs.flatMap((run): RunUpdate[] => {
    const formerId = run.files?.map((file) => formerOwners.get(file)).find(Boolean);
    const id = editionId(run, stored) ?? (stored.runs.has(run.id) ? run.id : (formerId ?? run.id));
    const own = warningsOf(run);
    const before = stored.runs.get(id);
    const isCurrent =
      before &&
      before.retry.length === 0 &&
      !isOutdated(before) &&
      (settled.has(id) || runFingerprint(before.run, before.warnings) === runFingerprint(run, own));
    return isCurrent ? [] : [{ run, id, warnings: own, retry: before?.retry }];
  });
  return { updates, unindexed: unlisted.filter(({ run = '' }) => !stored.runs.has(run)), listed };
}

/** A file that was overwritten with another run's results gives a further run, and the earlier one stays. */
function editionId({ id, edition, start, commit }: Run, { runs }: StoredJob): string | undefined {
  const [first, own] = [runs.get(id)?.run, `${id}@${edition}`];
  const isAnother =
    first &&
    (first.edition ? first.edition !== edition : first.start !== start && (!commit || first.commit !== commit));
  return edition && (isAnother || runs.has(own)) ? own : undefined;
}

function runFingerprint(run: Run, warnings: Warning[]): string {
  const { start, end, result, commit, repo, version, link, metadata, metrics, revision, final } = run;
  const messages = warnings.map(({ message }) => message).sort();
  const facts = [start, end, result, commit, repo, version, link, metadata, metrics, revision, final, messages];
  return digestOf(Buffer.from(JSON.stringify(facts)));
}
