import { sum } from 'd3-array';
import { configSchema } from '../model/config';
import { UserError, type Warning } from '../model/problems';
import { laterOf, type Pruned } from '../model/retention';
import { createNamer } from '../names/namer';
import { jobPaths } from '../results/index/format';
import { readRoot } from '../results/index/indexResults';
import { chooseJobs, underAliases } from './chooseJobs';
import { unchanged } from './compare/members';
import { DryFolder } from './dryFolder';
import { IndexFolder } from './indexFolder';
import { unlessDisturbed } from './indexJob';
import { isExpired, readStoredJob, type StoredRun } from './list/storedJob';
import { openPass, type Pass } from './pass';
import { publishFleet } from './publish/fleet';
import { JobPublisher } from './publish/jobPublisher';
import { indexedJobs, publishRoot } from './publish/root';
import { currentSummaries, renewBasis, sourcesOf, updateSummary } from './publish/summaries';
import { writeSegment } from './write/writeSegment';

export interface PruneOptions extends Pruned {
  /** Names or aliases, with `*` as a wildcard; none means every job. */
  jobs?: string[];
  dryRun?: boolean;
}

export interface Removed {
  /** Dropped whole, or left with only their rollups. */
  runs: number;
  files: number;
  /** Less those of the files that took their place. */
  bytes: number;
  warnings: Warning[];
}

/** Drops old runs, or their raw rows, and records the times so that no later pass brings them back. */
export async function pruneIndex(
  out: string,
  options: PruneOptions,
  settings: Pass['settings'] = configSchema.parse({})
): Promise<Removed> {
  const folder = options.dryRun ? new DryFolder(out) : new IndexFolder(out);
  const root = await readRoot(folder.storage);
  const { jobs, unknown } = chooseJobs(underAliases(await indexedJobs(folder), settings.aliases), options, out);
  if (unknown.length > 0) {
    throw new UserError(`${unknown[0].message} Nothing was pruned.`);
  }
  // A time in the future would keep out runs that have yet to happen.
  const [before, rawBefore] = [options.before, options.rawBefore].map((time) => time && Math.min(time, Date.now()));

  const summaries = currentSummaries(folder);
  const removed: Removed = { runs: 0, files: 0, bytes: 0, warnings: [] };
  /** For each job that has changed, whether it lost whole runs. */
  const changed = new Map<string, boolean>();
  for (const job of new Set(jobs.flatMap(({ chosen }) => chosen))) {
    const sizes = () => new Map(folder.filesIn(jobPaths(job).folder).map((file) => [file, folder.sizeOf(file)]));
    const had = sizes();
    const { expired, dropped } = await unlessDisturbed(folder, () => pruneJob(folder, job, { before, rawBefore }));
    const has = sizes();
    removed.runs += expired;
    removed.files += [...had.keys()].filter((file) => !has.has(file)).length;
    removed.bytes += sum(had.values()) - sum(has.values());
    if (expired > 0) {
      changed.set(job, dropped > 0);
    }
  }
  if (changed.size === 0 || options.dryRun) {
    return removed;
  }

  const judging = await openPass({ out, settings });
  for (const header of summaries.filter((each) => sourcesOf(each).some((job) => changed.has(job)))) {
    const job = { name: header.job, sources: sourcesOf(header) };
    if (!job.sources.some((name) => changed.get(name))) {
      await renewBasis(folder, header);
    } else if (header.key === judging.key) {
      await updateSummary(job, judging);
    } else {
      const message =
        'The index was judged under other settings, so readers judge the pruned jobs themselves until its next pass. Give prune the same --config as index.';
      removed.warnings = [{ code: 'slow-index', message }];
    }
  }
  await publishRoot(folder, root.shards);
  await publishFleet(folder);
  return removed;
}

async function pruneJob(folder: IndexFolder, job: string, cutoffs: Pruned) {
  const stored = await readStoredJob(folder, job);
  const pruned = laterOf(cutoffs, stored.manifest.pruned);
  const runs = [...stored.runs.values()].filter(({ segment }) => !segment.isLoose);
  const expired = runs.filter((each) => isExpired(each, pruned));
  // A repair needs the naming rules and the source, and may need the very rows that are to go.
  if (stored.unreadable.length > 0 || expired.some(({ segment }) => !segment.isWhole)) {
    throw new UserError(`Files of ${job} are damaged or missing. Run "perftrends index" to repair it, then prune.`);
  }
  const stays = ({ run }: StoredRun) => run.start >= (pruned.before ?? -Infinity);
  const publisher = new JobPublisher(folder, stored, true);
  for (const segment of new Set(expired.map((each) => each.segment))) {
    // Nothing is named again, so the rollups keep whatever rules made them.
    const namer = { ...createNamer(segment.rules ?? []), fingerprint: segment.naming };
    const indexing = { folder, paths: jobPaths(job), namer, stored, pruned, onRead() {}, warn() {} };
    const members = runs.filter((each) => each.segment === segment && stays(each)).map(unchanged);
    await publisher.stage(stored.segments.indexOf(segment), await writeSegment(indexing, members));
    await publisher.publish(stored.manifest.warnings, pruned);
  }
  return { expired: expired.length, dropped: expired.filter((each) => !stays(each)).length };
}
