/** What a thread does in a pass of the indexer. All that it takes and gives is plain data. */
import { findingsKey } from '../incidents/judgedBy';
import type { Config } from '../model/config';
import { messageOf, type Warning } from '../model/problems';
import type { Settings } from '../model/settings';
import { openRepository } from '../node/gitRepository';
import { openSource } from '../node/openSource';
import type { StorageOptions } from '../node/openStorage';
import { jobPaths } from '../results/index/format';
import { indexResults } from '../results/index/indexResults';
import type { ImportTarget, Results } from '../results/results';
import { createEngine } from '../series/engine';
import type { ChosenJob, Failure } from './chooseJobs';
import { IndexFolder, IndexWriteError } from './indexFolder';
import { indexJob, type JobIndexing, type JobOutcome } from './indexJob';
import { readStoredJob } from './list/storedJob';
import { updateSummary, type Judging } from './publish/summaries';

export interface Pass extends StorageOptions, Pick<JobIndexing, 'verify' | 'cutoffs'> {
  /** Without one, the index is only kept in order: repaired, upgraded and summarised. */
  source?: string;
  out: string;
  settings: Settings & Partial<Config>;
  /** A local clone, whose commits are stored as incidents' candidates. */
  repo?: string;
}

/** A pass, as one thread has opened it. */
export interface OpenPass extends Judging, Pick<JobIndexing, 'onProgress'> {
  pass: Pass;
  source?: Results;
  /** Of jobs that the source knows by other names than the index does. */
  renamed?: Map<string, string>;
}

export interface JobReport {
  outcomes: JobOutcome[];
  failures: Failure[];
  warnings: Warning[];
  /** Why the index cannot be written, which ends the pass. */
  unwritable?: string;
}

export async function openPass(pass: Pass): Promise<OpenPass> {
  const { source, endpoint, settings, out, repo } = pass;
  const folder = new IndexFolder(out);
  const options = { endpoint, readers: settings.readers, readsOnce: true };
  const results = source === undefined ? undefined : await openSource(source, options);
  const imported = await results?.importInto?.(importTarget(folder, settings));
  const repository = repo === undefined ? undefined : await openRepository(repo);
  const engine = { ...createEngine(indexResults(folder.storage), settings), repository };
  return { pass, folder, engine, key: findingsKey(engine), source: imported ?? results, renamed: imported?.renamed };
}

function importTarget(folder: IndexFolder, { aliases }: Settings): ImportTarget {
  const has = (job: string) => folder.has(jobPaths(job).manifest);
  return {
    joins: (name, job) =>
      !has(name) && (has(job) || aliases.some((alias) => alias.name === name && alias.jobs.includes(job))),
    runs: async (job) => Array.from((await readStoredJob(folder, job)).runs.values(), ({ run }) => run),
  };
}

/** Indexes a job under each of its names, and judges it. Whatever goes wrong with one job costs only that job. */
export async function perform(job: ChosenJob, opened: OpenPass): Promise<JobReport> {
  const { pass, engine, folder, source, signal, onProgress } = opened;
  const { cutoffs, verify } = pass;
  const report: JobReport = { outcomes: [], failures: [], warnings: [] };
  async function attempt(name: string, work: () => Promise<unknown>): Promise<void> {
    if (report.unwritable) {
      return;
    }
    try {
      await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof IndexWriteError) {
        report.unwritable = error.message;
      } else {
        report.failures.push({ job: name, message: messageOf(error) });
      }
    }
  }
  const indexing = { folder, source, signal, onProgress, cutoffs, verify, namer: engine.namer };
  for (const name of job.chosen) {
    await attempt(name, async () => report.outcomes.push(await indexJob(name, indexing)));
  }
  await attempt(job.name, async () => {
    let verdicts = await updateSummary(job, opened);
    // Nothing else reads the rollups of old runs, so this is where their damage shows.
    if (report.failures.length === 0 && verdicts?.warnings.some(({ code }) => code === 'slow-index')) {
      for (const name of job.chosen) {
        report.warnings.push(...(await indexJob(name, { ...indexing, source: undefined, verify: true })).warnings);
      }
      verdicts = await updateSummary(job, opened, true);
    }
    report.warnings.push(...(verdicts?.warnings.filter(({ code }) => code === 'no-candidates') ?? []));
  });
  return report;
}
