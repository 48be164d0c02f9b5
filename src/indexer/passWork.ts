/** What a thread does in a pass of the indexer. All that it takes and gives is plain data. */
import { messageOf } from '../model/problems';
import type { Settings } from '../model/settings';
import { DAY_MS } from '../model/units';
import { createNamer, type Namer } from '../names/namer';
import { openSource } from '../node/openSource';
import type { StorageOptions } from '../node/openStorage';
import { jobPaths } from '../results/index/format';
import type { ImportTarget, Results } from '../results/results';
import type { ChosenJob, Failure } from './chooseJobs';
import { IndexFolder, IndexWriteError } from './indexFolder';
import { indexJob, type JobIndexing, type JobOutcome } from './indexJob';
import { readStoredJob } from './storedJob';

/** Each artifact is read once, so only the small ones that had to be opened to learn their metric are worth keeping. */
const CACHE_BYTES = 256 * 1024;

/** The jobs are found once for a pass, however long it takes. */
const ONE_PASS_MS = 7 * DAY_MS;

export interface Pass extends StorageOptions, Pick<JobIndexing, 'verify' | 'cutoffs'> {
  /** Without one, the index is only kept in order: repaired, upgraded and summarised. */
  source?: string;
  out: string;
  settings: Settings;
}

/** A pass, as one thread has opened it. */
export interface OpenPass extends Pick<JobIndexing, 'signal' | 'onProgress'> {
  pass: Pass;
  source?: Results;
  /** Of jobs that the source knows by other names than the index does. */
  renamed?: Map<string, string>;
  namer: Namer;
  folder: IndexFolder;
}

export interface JobReport {
  outcomes: JobOutcome[];
  failures: Failure[];
  /** Why the index cannot be written, which ends the pass. */
  unwritable?: string;
}

export async function openPass(pass: Pass): Promise<OpenPass> {
  const { source, endpoint, settings, out } = pass;
  const folder = new IndexFolder(out);
  const options = { endpoint, readers: settings.readers, cacheBytes: CACHE_BYTES, jobsLifeMs: ONE_PASS_MS };
  const results = source === undefined ? undefined : await openSource(source, options);
  const imported = await results?.importInto?.(importTarget(folder, settings));
  const namer = createNamer(settings.namingRules);
  return { pass, folder, namer, source: imported ?? results, renamed: imported?.renamed };
}

function importTarget(folder: IndexFolder, { aliases }: Settings): ImportTarget {
  const has = (job: string) => folder.sizeOf(jobPaths(job).manifest) >= 0;
  return {
    joins: (name, job) =>
      !has(name) && (has(job) || aliases.some((alias) => alias.name === name && alias.jobs.includes(job))),
    runs: async (job) => Array.from((await readStoredJob(folder, job)).runs.values(), ({ run }) => run),
  };
}

/** Whatever goes wrong with one job costs only that job. */
export async function workOn(job: ChosenJob, { pass, ...opened }: OpenPass): Promise<JobReport> {
  const report: JobReport = { outcomes: [], failures: [] };
  for (const name of job.chosen) {
    try {
      report.outcomes.push(await indexJob(name, { ...opened, verify: pass.verify, cutoffs: pass.cutoffs }));
    } catch (error) {
      opened.signal?.throwIfAborted();
      if (error instanceof IndexWriteError) {
        return { ...report, unwritable: error.message };
      }
      report.failures.push({ job: name, message: messageOf(error) });
    }
  }
  return report;
}
