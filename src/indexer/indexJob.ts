/**
 * One job's share of a pass: list what the index and the source have, compare the two, write what is missing, and
 * publish it. A first index, a refresh, an upgrade and a repair all go this way, since a damaged file is set aside and
 * is then missing like any other.
 */
import { group, sum } from 'd3-array';
import pRetry from 'p-retry';
import type { Warning } from '../model/problems';
import { laterOf } from '../model/retention';
import { FORMAT_VERSION, jobPaths } from '../results/index/format';
import { DamagedFile, isMissing } from '../results/index/indexFiles';
import { compare, isNew, unchanged, type Member } from './compare/members';
import type { IndexFolder } from './indexFolder';
import type { Indexing, Search } from './indexing';
import { recall } from './list/quietJobs';
import { listSource, outlineOf } from './list/sourceRuns';
import { isExpired, readStoredJob, type StoredJob, type StoredRun, type StoredSegment } from './list/storedJob';
import { JobPublisher, Overtaken } from './publish/jobPublisher';
import { SEGMENT_RUNS } from './segments';
import { writeSegment } from './write/writeSegment';

export interface JobCounts {
  job: string;
  /** In the index after this pass. */
  runs: number;
  added: number;
  /** Looked at again, because they changed or had not been read whole. */
  updated: number;
  /** From the source, counting one for each metric of a run. */
  artifactsRead: number;
  /** Segments that were made again from the archive: for new naming rules, an upgrade or a repair. */
  rebuilt: number;
  /** Runs that were dropped, or lost their raw rows, to retention. */
  pruned: number;
  /** The source delivered all that was asked of it. */
  complete: boolean;
}

export interface JobOutcome extends JobCounts {
  warnings: Warning[];
  /** Whether the source has any run of it. */
  inSource: boolean;
}

export interface JobIndexing extends Search {
  onProgress?(progress: { job: string; done: number; total: number }): void;
}

export async function indexJob(job: string, options: JobIndexing): Promise<JobOutcome> {
  const { folder, verify } = options;
  const setAside = verify ? await folder.setAsideDamaged(job) : [];
  async function isSetAside(error: unknown): Promise<boolean> {
    const files = error instanceof DamagedFile ? await folder.setAsideDamaged(job) : [];
    setAside.push(...files);
    return files.length > 0;
  }
  const outcome = await unlessDisturbed(folder, () => updateJob(job, options), isSetAside);
  const damage = setAside.map((file) => ({ message: `The index file ${file} is damaged, and was set aside.`, file }));
  return { ...outcome, warnings: [...damage, ...outcome.warnings] };
}

/** Each retry follows another indexer's publication, so few are needed; each waits a moment. */
const RETRIES = { retries: 20, factor: 1, minTimeout: 100, randomize: true };

/** Starts `work` again whenever another indexer publishes the job, or merges a file that was there a moment ago. */
export function unlessDisturbed<T>(
  { storage }: IndexFolder,
  work: () => Promise<T>,
  isMended = async (_error: unknown) => false
): Promise<T> {
  const isGone = (error: Error) => isMissing(error) && error.message.startsWith(storage.address);
  return pRetry(work, {
    ...RETRIES,
    shouldRetry: ({ error }) => error instanceof Overtaken || isGone(error) || isMended(error),
  });
}

async function updateJob(job: string, options: JobIndexing): Promise<JobOutcome> {
  const { folder, cutoffs, onProgress } = options;

  // List. A job that was idle in the last pass is known by its outline, and is read only if something has changed.
  const { quiet, remember } = recall(job, options);
  let stored = quiet ? undefined : await readStoredJob(folder, job);
  const outline = quiet ?? outlineOf(stored!, options);
  const listing = await listSource(job, outline, options);
  const counts = { job, runs: outline.runCount, added: 0, updated: 0, artifactsRead: 0, rebuilt: 0, pruned: 0 };
  const inSource = listing.ids.size > 0;
  if (quiet && listing.isQuiet) {
    return { ...counts, complete: true, warnings: [], inSource };
  }
  stored ??= await readStoredJob(folder, job);

  // Compare.
  const warnings: Warning[] = [];
  const pruned = laterOf(cutoffs, stored.manifest.pruned);
  const indexing: Indexing = {
    ...options,
    paths: jobPaths(job),
    stored,
    pruned,
    warn: (warning) => void warnings.push(warning),
    onRead() {
      counts.artifactsRead++;
      onProgress?.({ job, done: counts.artifactsRead, total });
    },
  };
  const changed = await compare(indexing, listing);
  const total = sum(changed.values(), ({ due }) => due.length);
  const all = new Map([...Array.from(stored.runs, ([id, had]) => [id, unchanged(had)] as const), ...changed]);
  const members = [...all.values()].filter(({ run }) => run.start >= (pruned.before ?? -Infinity));
  const expired = [...stored.runs.values()].filter((each) => isExpired(each, pruned));
  const unindexed = listing.unindexed?.filter(({ run = '' }) => !stored.runs.has(run)) ?? stored.manifest.warnings;
  warnings.push(...unindexed, ...remarksOn(stored, members));

  // Write and publish.
  const { rebuilt, isChanged } = await writeWhatIsMissing(indexing, members, expired, unindexed);
  if (!isChanged && warnings.length === 0) {
    remember(outline);
  }
  return {
    ...counts,
    runs: members.length,
    added: members.filter(isNew).length,
    updated: members.filter((member) => member.given && !isNew(member)).length,
    rebuilt,
    pruned: expired.length,
    complete: !warnings.some(({ undelivered }) => undelivered),
    warnings,
    inSource,
  };
}

/** Publishes each segment as it is done. `unindexed` are the warnings that the manifest is to have. */
async function writeWhatIsMissing(indexing: Indexing, members: Member[], expired: StoredRun[], unindexed: Warning[]) {
  const { folder, stored, namer } = indexing;
  const hasSecrets = stored.segments.some((segment) => segment.hasSecrets);
  const publisher = new JobPublisher(folder, stored, hasSecrets);
  // A retention's cutoffs move with the clock, and are recorded only when they have cut something.
  const pruned = laterOf(stored.manifest.pruned, expired[0] && indexing.pruned);
  const bySegment = group(members, (member) => (isNew(member) ? undefined : member.had?.segment));
  const arriving = (bySegment.get(undefined) ?? []).sort((a, b) => a.run.start - b.run.start);
  // Half of a repair would show readers a history with a hole in it, and end alerts that are still firing.
  const isRepair = stored.unreadable.length > 0 || arriving.some(({ had }) => had);
  let isPending = isRepair || textOf(unindexed) !== textOf(stored.manifest.warnings);
  let rebuilt = 0;
  for (let index = 0; index <= publisher.headIndex; index++) {
    const old = stored.segments.at(index);
    const staying = (old && bySegment.get(old)) ?? [];
    const runs = [...staying, ...arriving.splice(0, index === publisher.headIndex ? SEGMENT_RUNS - staying.length : 0)];
    const isStale = staying.length > 0 && !isUpToDate(old!, namer);
    if (isStale || runs.some((run) => run.given ?? isNew(run)) || expired.some(({ segment }) => segment === old)) {
      await publisher.stage(index, await writeSegment(indexing, runs));
      if (!isRepair) {
        await publisher.publish(unindexed, pruned);
        isPending = false;
      }
      rebuilt += Number(isStale);
    }
  }
  if (isPending) {
    await publisher.publish(unindexed, pruned);
  }
  await publisher.sweep();
  return { rebuilt, isChanged: publisher.revision !== stored.revision };
}

function isUpToDate({ version, naming, rules = [], isWhole, hasSecrets }: StoredSegment, namer: Indexing['namer']) {
  const followsRules = naming === namer.fingerprint && rules.length === namer.rules.length;
  return version === FORMAT_VERSION && followsRules && isWhole && !hasSecrets;
}

const textOf = (warnings: Warning[]) => JSON.stringify(warnings.map(({ message }) => message).sort());

/** What a person would want to know of this pass, though no reader needs to. */
function remarksOn({ manifest: { job }, unreadable }: StoredJob, members: Member[]): Warning[] {
  const recovered = members.filter(({ had, given }) => had?.segment.isLoose && !given).length;
  const hasResults = members.some(({ run }) => run.metrics.length > 0);
  const empty = members.filter(({ given }) => hasResults && given?.result === 'success' && given.metrics.length === 0);
  return [
    ...unreadable.map((file) => ({ message: `The index file ${file} was damaged or missing, and is replaced.`, file })),
    ...(recovered > 0 ? [{ message: `${job}: ${recovered} runs were recovered from the index's own files.` }] : []),
    ...empty.map(({ run: { id } }) => ({
      message: `Run ${id} of ${job} passed but has no results. Later passes look at it again.`,
      run: id,
    })),
  ];
}
