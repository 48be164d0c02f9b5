import { group, sum } from 'd3-array';
import pRetry from 'p-retry';
import type { Warning } from '../model/problems';
import { type Pruned } from '../model/retention';
import { FORMAT_VERSION, jobPaths } from '../results/index/format';
import { DamagedFile, digestOf, isMissing } from '../results/index/indexFiles';
import { EVERY_RUN } from '../results/results';
import { findUpdates, lookAgain, type Updates } from './compare/findUpdates';
import { digestIn, type IndexFolder } from './indexFolder';
import { JobPublisher, Overtaken } from './publish/jobPublisher';
import { recall } from './compare/quietJobs';
import { salvage } from './list/looseFiles';
import { laterOf, SEGMENT_RUNS } from './segments';
import { readStoredJob, type StoredJob, type StoredRun } from './list/storedJob';
import type { Indexing } from './write/updateMetric';
import { updateSegment, type RunUpdate, type SegmentIndexing } from './write/updateSegment';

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

export interface JobIndexing extends Omit<Indexing, 'paths' | 'onRead'> {
  verify?: boolean;
  /** Runs that began before these times are dropped, or keep only their rollups. */
  cutoffs?: Pruned;
  onProgress?(progress: { job: string; done: number; total: number }): void;
}

/** Each retry follows another indexer's publication, so few are needed; each waits a moment. */
const RETRIES = { retries: 20, factor: 1, minTimeout: 100, randomize: true };

const NOTHING_DONE = { added: 0, updated: 0, artifactsRead: 0, rebuilt: 0, pruned: 0, complete: true };

/** Brings one job up to date, publishing each segment as it is done. It repairs whatever damage it meets. */
export async function indexJob(job: string, options: JobIndexing): Promise<JobOutcome> {
  const { folder, verify } = options;
  const warnings = verify ? await setAsideDamaged(folder, job) : [];
  return unlessDisturbed(folder, async () => {
    try {
      return await updateJob(job, options, [...warnings]);
    } catch (error) {
      const found = error instanceof DamagedFile ? await setAsideDamaged(folder, job) : [];
      warnings.push(...found);
      if (found.length === 0) {
        throw error;
      }
      return updateJob(job, options, [...warnings]);
    }
  });
}

/** Starts `work` again whenever another indexer publishes the job, or merges a file that was there a moment ago. */
export function unlessDisturbed<T>({ storage }: IndexFolder, work: () => Promise<T>): Promise<T> {
  return pRetry(work, {
    ...RETRIES,
    shouldRetry: ({ error }) =>
      error instanceof Overtaken || (isMissing(error) && error.message.startsWith(storage.address)),
  });
}

/** To the rest of the pass a damaged file is then a missing one, which it knows how to replace. */
async function setAsideDamaged(folder: IndexFolder, job: string): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const file of folder.filesIn(jobPaths(job).folder)) {
    const digest = file.endsWith('.parquet') && digestIn(file);
    const bytes = digest && folder.read(file);
    if (bytes && digestOf(bytes) !== digest) {
      await folder.setAside(file);
      warnings.push({ message: `The index file ${file} is damaged, and was set aside.`, file });
    }
  }
  return warnings;
}

export function isExpired(
  { run, archived }: StoredRun,
  { before = -Infinity, rawBefore = -Infinity }: Pruned
): boolean {
  return run.start < before || (run.start < rawBefore && archived.length > 0);
}

async function updateJob(job: string, options: JobIndexing, warnings: Warning[]): Promise<JobOutcome> {
  const { folder, source, signal, namer, verify, cutoffs } = options;
  const { quiet, remember } = (source && !verify && recall(folder, job, source, namer.fingerprint)) || {};
  const cuts = laterOf(cutoffs, quiet?.pruned);
  const glance = source && quiet && (await lookAgain(job, quiet.lookout, { source, signal, pruned: cuts }));
  if (quiet && glance?.changed.length === 0 && !quiet.oldest.some((each) => isExpired(each, cuts))) {
    return { job, runs: quiet.runCount, ...NOTHING_DONE, warnings, inSource: glance.listed > 0 };
  }
  const stored = await readStoredJob(folder, job);
  const publisher = new JobPublisher(folder, job, stored);
  const namesInSource = async () =>
    (await source?.runs(job, EVERY_RUN, { signal, warn() {} }))?.flatMap(({ id, metrics }) => [id, ...metrics]) ?? [];
  const salvaged = await salvage(folder, stored, namesInSource);
  const pruned = laterOf(cutoffs, stored.manifest.pruned);
  const expired = [...stored.runs.values()].filter((each) => isExpired(each, pruned));
  const found: Updates = source
    ? await findUpdates(job, stored, { ...options, source, pruned, changed: glance?.changed })
    : { updates: [], unindexed: stored.manifest.warnings, listed: 0 };

  const updates = new Map<string, RunUpdate>(
    salvaged.map((each) => [each.run.id, { id: each.run.id, salvaged: each }])
  );
  found.updates.forEach((update) => updates.set(update.id, { ...updates.get(update.id), ...update }));
  const bySegment = group(updates.values(), ({ id }) => stored.runs.get(id)?.segment);
  const newRuns = (bySegment.get(undefined) ?? []).sort((a, b) => startOf(a) - startOf(b));
  const dropped = expired.filter(({ run }) => run.start < (pruned.before ?? -Infinity));
  const outcome: JobOutcome = {
    job,
    runs: stored.runs.size + newRuns.length - dropped.length,
    added: newRuns.length,
    updated: updates.size - newRuns.length,
    artifactsRead: 0,
    rebuilt: 0,
    pruned: expired.length,
    complete: true,
    warnings,
    inSource: found.listed > 0,
  };
  warnings.push(...found.unindexed, ...remarksOn(stored, [...updates.values()]));

  const total = sum(found.updates, ({ run }) => run?.metrics.length);
  const indexing: SegmentIndexing = {
    ...options,
    naming: namer.fingerprint,
    paths: jobPaths(job),
    pruned,
    present: stored.present,
    warn: (warning) => void warnings.push(warning),
    onRead() {
      outcome.artifactsRead++;
      options.onProgress?.({ job, done: outcome.artifactsRead, total });
    },
  };
  // Half of a repair would show readers a history with a hole in it, and end alerts that are still firing.
  const isRepair = stored.unreadable.length > 0 || stored.restored > 0 || salvaged.length > 0;
  let isPending = isRepair || textOf(found.unindexed) !== textOf(stored.manifest.warnings);
  // A retention's cutoffs move with the clock, and are recorded only when they have cut something.
  const publish = () => publisher.publish(found.unindexed, laterOf(stored.manifest.pruned, expired[0] && pruned));

  for (let index = 0; index <= publisher.headIndex; index++) {
    const room = index === publisher.headIndex ? SEGMENT_RUNS - publisher.headRuns : 0;
    const batch = [...(bySegment.get(index) ?? []), ...newRuns.splice(0, room)];
    const { version, naming, isWhole } = stored.segments.at(index) ?? {};
    const isStale = Boolean(naming) && (version !== FORMAT_VERSION || naming !== namer.fingerprint || !isWhole);
    if (batch.length > 0 || isStale || expired.some(({ segment }) => segment === index)) {
      const old = await publisher.segment(index);
      const segment = await updateSegment(indexing, old, batch);
      await publisher.stage(index, old, segment);
      if (!isRepair) {
        await publish();
        isPending = false;
      }
      outcome.rebuilt += Number(isStale && old.runs.length > 0);
      const touched = new Set(batch.map(({ id }) => id));
      const own = [segment, ...segment.metrics].flatMap((part) => part.warnings);
      warnings.push(...own.filter(({ run = '', transient }) => transient || touched.has(run)));
    }
  }
  if (isPending) {
    await publish();
  }
  await publisher.sweep();
  if (found.lookout && publisher.revision === stored.revision && updates.size + warnings.length === 0) {
    remember?.(stored, found.lookout);
  }
  return { ...outcome, complete: !warnings.some(({ undelivered }) => undelivered) };
}

const startOf = ({ run, salvaged }: RunUpdate) => (run ?? salvaged?.run)?.start ?? 0;

const textOf = (warnings: Warning[]) => JSON.stringify(warnings.map(({ message }) => message).sort());

/** What a person would want to know of this pass, though no reader needs to. */
function remarksOn({ manifest: { job }, runs, unreadable, restored }: StoredJob, updates: RunUpdate[]): Warning[] {
  const recovered = restored + updates.filter(({ salvaged, id }) => salvaged && !runs.has(id)).length;
  const hasResults = [...runs.values(), ...updates].some(({ run }) => run?.metrics.length);
  const empty = updates.filter(({ run }) => hasResults && run?.result === 'success' && run.metrics.length === 0);
  return [
    ...unreadable.map((file) => ({ message: `The index file ${file} was damaged or missing, and is replaced.`, file })),
    ...(recovered > 0 ? [{ message: `${job}: ${recovered} runs were recovered from the index's own files.` }] : []),
    ...empty.map(({ id }) => ({
      message: `Run ${id} of ${job} passed but has no results. Later passes look at it again.`,
      run: id,
    })),
  ];
}
