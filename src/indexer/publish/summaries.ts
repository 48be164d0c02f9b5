/** When a job is judged again. A summary that no longer fits stays on the disk, and is left out of the fleet's files. */
import { gzipSync } from 'node:zlib';
import { indexResults } from '../../results/index/indexResults';
import { encodeLines, SUMMARIES_FOLDER, summaryPath, type SummaryHeader } from '../../results/index/summaryFile';
import type { Engine } from '../../series/engine';
import type { Job } from '../../series/jobs';
import type { IndexFolder } from '../indexFolder';
import { basisOf, fits, hasCandidates, openSummary, summarise, summaryHeaderOf } from '../summary';

export interface Judging {
  folder: IndexFolder;
  /** Over the index. */
  engine: Engine;
  /** Its `findingsKey`. */
  key: string;
  signal?: AbortSignal;
}

/** Gives the verdicts where they had to be worked out. Those of a job that could not be judged whole are not stored. */
export async function updateSummary(job: Job, { folder, engine, key, signal }: Judging, isDue = false) {
  const [path, basis] = [summaryPath(job.name), basisOf(folder, job.sources)];
  const header = summaryHeaderOf(folder, path);
  const isCurrent = header && fits(header, { job: job.name, key, basis }) && (await hasCandidates(header, engine));
  if (basis.length === 0 || (isCurrent && !isDue)) {
    return undefined;
  }
  const fresh = { ...engine, results: indexResults(folder.storage) };
  const { bytes, verdicts } = await summarise(fresh, job, { key, basis }, openSummary(folder.read(path)), signal);
  if (verdicts.failures.length === 0) {
    await folder.replace(path, bytes);
  }
  return verdicts;
}

export const sourcesOf = ({ basis }: SummaryHeader) => basis.map(([job]) => job);

/** Those that were made from their jobs' runs as they are now, under whatever settings. */
export function currentSummaries(folder: IndexFolder): SummaryHeader[] {
  const files = folder.filesIn(SUMMARIES_FOLDER).filter((file) => file.endsWith('.gz'));
  const headers = files.sort().flatMap((file) => summaryHeaderOf(folder, file) ?? []);
  return headers.filter((header) => fits(header, { ...header, basis: basisOf(folder, sourcesOf(header)) }));
}

/** Nothing where the summary has been replaced since its header was read. */
export function linesOf(folder: IndexFolder, { job, digest }: SummaryHeader): string[] | undefined {
  const summary = openSummary(folder.read(summaryPath(job)));
  return summary?.header.digest === digest ? summary.lines() : undefined;
}

/** Has a summary hold for its jobs' new manifests, after a change that touched no value. */
export async function renewBasis(folder: IndexFolder, header: SummaryHeader): Promise<void> {
  const lines = linesOf(folder, header);
  if (lines) {
    const basis = basisOf(folder, sourcesOf(header));
    await folder.replace(summaryPath(header.job), gzipSync(encodeLines({ ...header, basis }, lines)));
  }
}
