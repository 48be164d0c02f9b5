import { group, sum } from 'd3-array';
import type { Warning } from '../model/problems';
import { jobPaths } from '../results/index/format';
import { EVERY_RUN } from '../results/results';
import { JobPublisher, SEGMENT_RUNS } from './jobPublisher';
import { readStoredJob, runFingerprint, type StoredJob } from './storedJob';
import type { Indexing } from './updateMetric';
import { updateSegment, type RunUpdate } from './updateSegment';

export interface JobSummary {
  job: string;
  /** In the index after this pass. */
  runs: number;
  added: number;
  /** Looked at again, because they changed or had not been read whole. */
  updated: number;
  /** From the source, counting one for each metric of a run. */
  artifactsRead: number;
  /** Segments whose rollups were made again from the archive. */
  rebuilt: number;
  warnings: Warning[];
}

export interface JobIndexing extends Omit<Indexing, 'paths' | 'onRead'> {
  verify?: boolean;
  onProgress?(progress: { job: string; done: number; total: number }): void;
}

/** Brings one job up to date, publishing each segment as it is done. Throws `Overtaken` if another indexer publishes. */
export async function indexJob(job: string, options: JobIndexing): Promise<JobSummary> {
  const stored = await readStoredJob(options.folder, job, options.namer.fingerprint, options.verify ?? false);
  const { updates, unindexed } = await findUpdates(job, stored, options);
  const bySegment = group(updates, ({ id }) => stored.runs.get(id)?.segment);
  const newRuns = bySegment.get(undefined) ?? [];
  const summary: JobSummary = {
    job,
    runs: stored.runs.size + newRuns.length,
    added: newRuns.length,
    updated: updates.length - newRuns.length,
    artifactsRead: 0,
    rebuilt: stored.stale.size,
    warnings: [...unindexed],
  };
  const total = sum(updates, ({ run }) => run.metrics.length);
  const onRead = () => {
    summary.artifactsRead++;
    options.onProgress?.({ job, done: summary.artifactsRead, total });
  };
  const indexing: Indexing = { ...options, paths: jobPaths(job), onRead };

  const publisher = new JobPublisher(options.folder, job, stored, options.namer.fingerprint);
  for (let index = 0; index <= publisher.headIndex; index++) {
    const room = index === publisher.headIndex ? SEGMENT_RUNS - publisher.headRuns : 0;
    const batch = [...(bySegment.get(index) ?? []), ...newRuns.splice(0, room)];
    if (batch.length > 0 || stored.stale.has(index)) {
      const segment = await updateSegment(indexing, await publisher.segment(index), batch, stored.broken);
      await publisher.publish(index, segment, unindexed);
      const touched = new Set(batch.map(({ id }) => id));
      const warnings = [segment, ...segment.metrics].flatMap((part) => part.warnings);
      summary.warnings.push(...warnings.filter(({ run = '', transient }) => transient || touched.has(run)));
    }
  }
  await publisher.finish(unindexed);
  return summary;
}

async function findUpdates(job: string, stored: StoredJob, { source, signal }: JobIndexing) {
  const known = new Set([...stored.runs].filter(([, { done }]) => done).map(([id]) => id));
  const warnings: Warning[] = [];
  const runs = await source.runs(job, { ...EVERY_RUN, known }, { signal, warn: (warning) => warnings.push(warning) });
  const warningsByRun = group(warnings, ({ run }) => run);
  const listed = new Set(runs.map(({ id }) => id));
  const vanished = [...stored.runs].filter(([id]) => !listed.has(id));
  const formerOwners = new Map(vanished.flatMap(([id, { files = [] }]) => files.map((file) => [file, id] as const)));
  const updates = runs.flatMap((run): RunUpdate[] => {
    const formerId = run.files?.map((file) => formerOwners.get(file)).find(Boolean);
    const id = stored.runs.has(run.id) ? run.id : (formerId ?? run.id);
    const own = warningsByRun.get(run.id) ?? [];
    const { fingerprint, retry = [] } = stored.runs.get(id) ?? {};
    const isCurrent = known.has(id) || (fingerprint === runFingerprint(run, own) && retry.length === 0);
    return isCurrent ? [] : [{ run, id, warnings: own, retry }];
  });
  return { updates, unindexed: warnings.filter(({ run = '' }) => !listed.has(run) && !stored.runs.has(run)) };
}
