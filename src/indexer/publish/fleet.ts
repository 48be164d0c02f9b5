import { gzipSync } from 'node:zlib';
import type { Decision } from '../../model/decision';
import { jobPaths } from '../../results/index/format';
import {
  DECISIONS_FILE,
  decodeLines,
  encodeLines,
  fleetHeaderSchema,
  fleetPath,
} from '../../results/index/summaryFile';
import { shardOf, type Shard } from '../chooseJobs';
import type { IndexFolder } from '../indexFolder';
import { indexedJobs } from './root';
import { currentSummaries, linesOf } from './summaries';

/** A job whose verdicts compress to more costs its readers a request of its own, and the others nothing. */
const LONGEST_LINE_BYTES = 64 * 1024;

/**
 * Brings every fleet file of the folder up to date, and adds that of `own`. A pass may have changed the jobs of any of
 * them, and readers believe whichever ones the root manifest points to next.
 */
export async function publishFleet(folder: IndexFolder, own?: Shard): Promise<void> {
  const present = folder.filesIn('fleet').flatMap((file): Shard[] => {
    const [, index, count] = (/(\d+)-of-(\d+)/.exec(file) ?? []).map(Number);
    return file === fleetPath(index, count) ? [{ index, count }] : [];
  });
  const isOwn = ({ index, count }: Shard) => index === own?.index && count === own.count;
  for (const shard of !own || present.some(isOwn) ? present : [own, ...present]) {
    await publishShard(folder, shard);
  }
}

/** Gathers a shard's summaries, of those that still fit their jobs' runs, into the one file that readers fetch. */
async function publishShard(folder: IndexFolder, { index, count }: Shard): Promise<void> {
  const path = fleetPath(index, count);
  await folder.update(path, async () => {
    const current = currentSummaries(folder).filter(({ job }) => shardOf(job, count) === index);
    const jobs = (await indexedJobs(folder)).filter((job) => folder.has(jobPaths(job).manifest));
    const header = { jobs, summaries: current.map(({ job, key, digest }) => ({ job, key, digest })) };
    const before = decodeLines(folder.read(path), fleetHeaderSchema);
    const { version: _, digest: __, ...listed } = before?.header ?? {};
    if (JSON.stringify(listed) === JSON.stringify(header) && before?.lines()) {
      return undefined;
    }
    const lines = current.map((summary) => {
      const [line = ''] = linesOf(folder, summary) ?? [];
      return line.length > LONGEST_LINE_BYTES && gzipSync(line).length > LONGEST_LINE_BYTES ? '' : line;
    });
    return gzipSync(encodeLines(header, lines));
  });
}

/** So that panels, which have no triage file, agree with the alerts. */
export async function publishDecisions(folder: IndexFolder, decisions: Decision[]): Promise<void> {
  const bytes = Buffer.from(JSON.stringify({ decisions }));
  if (!bytes.equals(folder.read(DECISIONS_FILE) ?? new Uint8Array())) {
    await folder.replace(DECISIONS_FILE, bytes);
  }
}
