/** Writes and refreshes an index. A pass that dies at any point leaves the last published state, and some unused files. */
import { greatest, groups } from 'd3-array';
import type { Decision } from '../model/decision';
import { compareText } from '../model/labels';
import type { Warning } from '../model/problems';
import { cutoffsOf } from '../model/retention';
import type { StorageOptions } from '../node/openStorage';
import { chooseJobs, underAliases, type Failure, type JobChoice } from './chooseJobs';
import { claimFolder } from './claimFolder';
import { IndexWriteError } from './indexFolder';
import type { JobCounts, JobIndexing, JobOutcome } from './indexJob';
import { openPass, type JobReport, type Pass } from './pass';
import { publishDecisions, publishFleet } from './publish/fleet';
import { indexedJobs, publishRoot } from './publish/root';
import { shareOut } from './threads/shareOut';

/** How often a long pass shows readers its new jobs. More often rewrites the fleet's files more. */
const PUBLISH_EVERY_MS = 15_000;

export interface IndexOptions extends StorageOptions, JobChoice, Pick<JobIndexing, 'signal' | 'verify' | 'onProgress'> {
  /** At most so many jobs are indexed at once, each on a thread of its own. */
  threads?: number;
  /** A local clone, whose commits are stored as incidents' candidates. */
  repo?: string;
  /** To publish with the index. Without them, those that it has stay. */
  decisions?: Decision[];
}

export interface IndexSummary {
  jobs: JobCounts[];
  /** Jobs that could not be brought up to date. They keep what they had. */
  failures: Failure[];
  warnings: Warning[];
}

/** Indexes a SOURCE into the directory `out`, under the settings' naming rules. With no source, it keeps `out` in order. */
export async function writeIndex(
  source: string | undefined,
  out: string,
  settings: Pass['settings'],
  options: IndexOptions = {}
): Promise<IndexSummary> {
  const { endpoint, verify, signal, onProgress, shard, repo, decisions, threads = 1 } = options;
  const cutoffs = cutoffsOf(settings.retention);
  await claimFolder(out, source);
  const pass = { source, out, settings, endpoint, verify, cutoffs, repo };
  const opened = { ...(await openPass(pass)), signal, onProgress };
  const { folder } = opened;
  const { address } = opened.source ?? folder.storage;
  const warnings: Warning[] = [];
  const inSource = await opened.source?.jobs({ signal, warn: (warning) => warnings.push(warning) });
  // Jobs that only the index still has are included: their rollups must follow the naming rules too.
  const existing = [...(inSource ?? []), ...(await indexedJobs(folder))];
  const choice = { ...options, jobs: options.jobs?.map((name) => opened.renamed?.get(name) ?? name) };
  const { jobs, unknown } = chooseJobs(underAliases(existing, settings.aliases), choice, address);

  let publishedAt = performance.now();
  async function publish(): Promise<void> {
    await publishFleet(folder, shard ?? { index: 0, count: 1 });
    await publishRoot(folder, shard?.count);
    publishedAt = performance.now();
  }
  await publishRoot(folder, shard?.count);
  if (decisions) {
    await publishDecisions(folder, decisions);
  }
  const reports: JobReport[] = [];
  await shareOut(jobs, opened, threads, async (report) => {
    reports.push(report);
    if (report.unwritable) {
      throw new IndexWriteError(report.unwritable);
    }
    if (performance.now() - publishedAt > PUBLISH_EVERY_MS) {
      await publish();
    }
  });
  await publish();

  const outcomes = onePerJob(reports.flatMap((report) => report.outcomes));
  [...outcomes, ...reports].forEach((part) => part.warnings.forEach((warning) => warnings.push(warning)));
  if (opened.source && outcomes.some(({ runs }) => runs > 0) && !outcomes.some((outcome) => outcome.inSource)) {
    const message = `${address} has no run of any indexed job. Is it mounted, and is its address right? The index keeps what it had.`;
    warnings.push({ message, transient: true, undelivered: true });
  }
  return {
    jobs: outcomes.map(({ warnings: _, inSource: __, ...counts }) => counts),
    failures: [...unknown, ...reports.flatMap((report) => report.failures).sort(byJob)],
    warnings,
  };
}

const byJob = (a: { job: string }, b: { job: string }) => compareText(a.job, b.job);

/** A job with two aliases was looked at twice, and one look did the work. */
function onePerJob(outcomes: JobOutcome[]): JobOutcome[] {
  return groups(outcomes, ({ job }) => job)
    .flatMap(([, looks]) => greatest(looks, ({ added, updated }) => added + updated) ?? [])
    .sort(byJob);
}
