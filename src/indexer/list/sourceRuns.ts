/** What the source has of a job. Opening every run in every pass would cost too much, so settled ones are left closed. */
import { group, least, rollup, shuffle } from 'd3-array';
import { fingerprint } from '../../model/fingerprint';
import type { Warning } from '../../model/problems';
import { laterOf, type Pruned } from '../../model/retention';
import { compareRunIds, idInSource, oldestFirst, timeOfBuild, type Run } from '../../model/run';
import { HOUR_MS } from '../../model/units';
import { EVERY_RUN, type Results } from '../../results/results';
import type { Search } from '../indexing';
import type { StoredJob, StoredRun } from './storedJob';

/** A run that ended this lately may still gain artifacts. Longer costs four requests a pass for each further run. */
const RECENT_MS = 6 * HOUR_MS;
/** Of runs that seldom change, a pass looks at the newest and at some others by turns, and at all if one has changed. */
const SAMPLE = { newest: 5, others: 2 };

/** Enough of a stored job to tell whether the source has changed, in a few bytes a run. Ids are the source's. */
export interface Outline {
  runCount: number;
  pruned?: Pruned;
  /** The starts of the oldest run, and of the oldest that has raw rows. */
  oldest: Pruned;
  /** Ids, as JSON. */
  settled: string;
  /** Of those, the ones that seem to lack artifacts, oldest first. Most are failures that will never have any. */
  suspects: string[];
  /** Of those, the ones whose id tells no time, and so may be given to another run; with their starts, oldest first. */
  reusable: Map<string, number>;
  /** The ids that a counter would give out again first: its lowest, and the one after the newest run's. */
  next: string[];
  /** Of the runs that may be opened, but for those that are due to be read again. */
  fingerprints: Map<string, string>;
}

export interface SourceListing {
  /** Runs that are new or may have changed, oldest first, each with what was wrong with it. */
  changed: Array<{ run: Run; warnings: Warning[] }>;
  /** Of all runs that the source has, opened or not. */
  ids: Set<string>;
  /** About runs that could not be listed, or about the job's folder. Absent where there is no source. */
  unindexed?: Warning[];
  /** Nothing has changed, failed or grown too old. */
  isQuiet: boolean;
}

/** The metrics of a run that the index would gain by reading again, though its files are the same. */
export function lacking({ run, segment, raw, retry }: StoredRun, { source, namer }: Search): string[] {
  const [hasOtherReader, hasOtherNames] = [isOutdated(segment, source), segment.naming !== namer.fingerprint];
  return run.metrics.filter(
    (metric) => hasOtherReader || retry.includes(metric) || (hasOtherNames && !raw.has(metric))
  );
}

export function isOutdated({ reader }: StoredRun['segment'], source?: Results): boolean {
  return source?.reader !== undefined && reader !== source.reader;
}

export function outlineOf({ runs, manifest }: StoredJob, search: Search): Outline {
  const stored = [...runs.values()].sort((a, b) => oldestFirst(a.run, b.run));
  // Of the runs that have had one id, the source can only have the last.
  const lastOf = rollup(
    stored,
    (same) => same[same.length - 1],
    ({ run }) => idInSource(run)
  );
  const all = stored.filter((each) => lastOf.get(idInSource(each.run)) === each);
  const [settled, suspects]: string[][] = [[], []];
  const [reusable, fingerprints] = [new Map<string, number>(), new Map<string, string>()];
  all.forEach((each, at) => {
    const { run, warnings, flawed, segment } = each;
    if (isOutdated(segment, search.source) || lacking(each, search).length > 0) {
      return;
    }
    const id = idInSource(run);
    const isSettled = !search.verify && at < all.length - 1 && run.final && Date.now() - (run.end ?? 0) > RECENT_MS;
    const nearby = [all[at - 1], all[at + 1]].flatMap((other) => other?.run.metrics ?? []);
    const isSuspect = flawed || run.metrics.length === 0 || nearby.some((name) => !run.metrics.includes(name));
    if (isSettled) {
      settled.push(id);
      suspects.push(...(isSuspect ? [id] : []));
    }
    if (isSettled && timeOfBuild(id) === undefined) {
      reusable.set(id, run.start);
    }
    if (!isSettled || isSuspect) {
      fingerprints.set(id, runFingerprint(run, warnings));
    }
  });
  const [ids, newest] = [[...reusable.keys()], all.at(-1)?.run];
  const later = ids.filter((id) => newest && compareRunIds(id, idInSource(newest)) > 0);
  const next = [ids, later].flatMap((some) => least(some, compareRunIds) ?? []);
  const oldest = { before: stored[0]?.run.start, rawBefore: stored.find(({ raw }) => raw.size > 0)?.run.start };
  const { pruned } = manifest;
  return {
    runCount: runs.size,
    pruned,
    oldest,
    settled: JSON.stringify(settled),
    suspects,
    reusable,
    next,
    fingerprints,
  };
}

export async function listSource(job: string, outline: Outline, search: Search): Promise<SourceListing> {
  const { source, signal, cutoffs } = search;
  const { before = -Infinity, rawBefore = -Infinity } = laterOf(cutoffs, outline.pruned);
  const isExpired = Number(outline.oldest.before) < before || Number(outline.oldest.rawBefore) < rawBefore;
  const settled = new Set<string>(JSON.parse(outline.settled));

  async function opening(unsettled: string[]): Promise<SourceListing> {
    unsettled.forEach((id) => settled.delete(id));
    const [warnings, ids]: [Warning[], Set<string>] = [[], new Set()];
    const window = { ...EVERY_RUN, from: before, known: { has: (id: string) => ids.add(id) && settled.has(id) } };
    const runs = (await source?.runs(job, window, { signal, warn: (each) => warnings.push(each) })) ?? [];
    const [byRun, opened] = [group(warnings, ({ run }) => run), new Set(runs.map(({ id }) => id))];
    const changed = runs
      .map((run) => ({ run, warnings: byRun.get(run.id) ?? [] }))
      .filter((each) => outline.fingerprints.get(each.run.id) !== runFingerprint(each.run, each.warnings));
    const unindexed = warnings.filter(({ run = '' }) => !opened.has(run));
    const isQuiet = !isExpired && changed.length + unindexed.length === 0;
    return { changed, ids: new Set([...ids, ...opened]), unindexed: source && unindexed, isQuiet };
  }

  const sample = sampleOf(outline.suspects);
  const listing = await opening([...sample, ...(await reusedIds(job, outline, search))]);
  const isTelling =
    sample.length < outline.suspects.length && listing.changed.some(({ run }) => sample.includes(run.id));
  return isTelling ? opening(outline.suspects) : listing;
}

/** Builds that no longer state the start that the index has. On this machine all are asked, since that costs little. */
async function reusedIds(job: string, { reusable, next }: Outline, { source, signal }: Search): Promise<string[]> {
  async function differing(ids: string[]) {
    const starts = ids.length > 0 ? await source?.startsOf?.(job, ids, { signal, warn() {} }) : [];
    return (starts ?? []).flatMap((start, at) => (start === reusable.get(ids[at]) ? [] : { id: ids[at], start }));
  }
  const all = [...reusable.keys()];
  const sampled = source && isRemote(source) ? await differing([...new Set([...next, ...sampleOf(all)])]) : undefined;
  return (sampled?.every(({ start }) => start === undefined) ? sampled : await differing(all)).map(({ id }) => id);
}

export const isRemote = ({ address }: Results) => address.includes('://');

function sampleOf(ids: string[]): string[] {
  const older = ids.slice(0, -SAMPLE.newest);
  return [...ids.slice(older.length), ...shuffle(older).slice(0, SAMPLE.others)];
}

export function runFingerprint(run: Run, warnings: Warning[]): string {
  const { start, end, result, commit, repo, version, link, metadata, metrics, revision, final } = run;
  const messages = warnings.map(({ message }) => message).sort();
  const facts = [start, end, result, commit, repo, version, link, metadata, metrics, revision, final, messages];
  return fingerprint(facts);
}
