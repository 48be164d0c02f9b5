import { sum } from 'd3-array';
import { UserError } from '../model/problems';
import type { Alias } from '../model/settings';
import { createNamer } from '../names/namer';
import { type Pruned } from '../model/retention';
import { jobPaths, ROOT_MANIFEST, rootManifestSchema } from '../results/index/format';
import { readManifest } from '../results/index/indexFiles';
import { chooseJobs, underAliases } from './chooseJobs';
import { DryFolder } from './dryFolder';
import { IndexFolder } from './indexFolder';
import { isExpired, unlessDisturbed } from './indexJob';
import { JobPublisher } from './publish/jobPublisher';
import { publishFleet } from './publish/fleet';
import { indexedJobs, publishRoot } from './publish/root';
import { laterOf } from './segments';
import { readStoredJob } from './list/storedJob';
import { updateSegment } from './write/updateSegment';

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
}

/** Drops old runs, or their raw rows, and records the times so that no later pass brings them back. */
export async function pruneIndex(
  out: string,
  options: PruneOptions,
  { aliases }: { aliases: Alias[] } = { aliases: [] }
): Promise<Removed & { warnings: [] }> {
  const folder = options.dryRun ? new DryFolder(out) : new IndexFolder(out);
  const root = await readManifest(folder.storage, ROOT_MANIFEST, rootManifestSchema);
  if (!root) {
    throw new UserError(`${out} holds no index: there is no ${ROOT_MANIFEST}.`);
  }
  const { jobs, unknown } = chooseJobs(underAliases(await indexedJobs(folder), aliases), options, out);
  if (unknown.length > 0) {
    throw new UserError(`${unknown[0].message} Nothing was pruned.`);
  }
  // A time in the future would keep out runs that have yet to happen.
  const [before, rawBefore] = [options.before, options.rawBefore].map((time) => time && Math.min(time, Date.now()));

  const removed: Removed = { runs: 0, files: 0, bytes: 0 };
  for (const job of new Set(jobs.flatMap(({ chosen }) => chosen))) {
    const sizes = () => new Map(folder.filesIn(jobPaths(job).folder).map((file) => [file, folder.sizeOf(file)]));
    const had = sizes();
    removed.runs += await unlessDisturbed(folder, () => pruneJob(folder, job, { before, rawBefore }));
    const has = sizes();
    removed.files += [...had.keys()].filter((file) => !has.has(file)).length;
    removed.bytes += sum(had.values()) - sum(has.values());
  }
  if (removed.runs > 0 && !options.dryRun) {
    await publishRoot(folder, root.shards);
    // The pruned jobs' summaries no longer fit, and drop out until the next pass.
    await publishFleet(folder);
  }
  return { ...removed, warnings: [] };
}

async function pruneJob(folder: IndexFolder, job: string, cutoffs: Pruned): Promise<number> {
  const stored = await readStoredJob(folder, job);
  const pruned = laterOf(cutoffs, stored.manifest.pruned);
  const expired = [...stored.runs.values()].filter((each) => isExpired(each, pruned));
  const due = new Set(expired.map(({ segment }) => segment));
  // A repair needs the naming rules and the source, and may need the very rows that are to go.
  if (stored.unreadable.length > 0 || [...due].some((index) => !stored.segments[index].isWhole)) {
    throw new UserError(`Files of ${job} are damaged or missing. Run "perftrends index" to repair it, then prune.`);
  }
  const publisher = new JobPublisher(folder, job, stored, true);
  const indexing = { folder, paths: jobPaths(job), present: stored.present, pruned, onRead() {}, warn() {} };
  for (const index of due) {
    const old = await publisher.segment(index);
    // Nothing is named again, so the rollups keep whatever rules made them.
    const segment = await updateSegment({ ...indexing, naming: old.naming, namer: createNamer([]) }, old, []);
    await publisher.stage(index, old, segment);
    await publisher.publish(stored.manifest.warnings, pruned);
  }
  return expired.length;
}
