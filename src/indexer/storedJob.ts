import { dirname } from 'node:path/posix';
import { fingerprint } from '../model/fingerprint';
import { warningsOfRun, type Warning } from '../model/problems';
import type { Run } from '../model/run';
import {
  jobManifestSchema,
  jobPaths,
  type JobManifest,
  type JobPaths,
  type MetricEntry,
  type Segment,
} from '../results/index/format';
import { readManifest, readSegment, readVerified } from '../results/index/indexFiles';
import type { IndexFolder } from './indexFolder';

/** What the indexer needs to know of an indexed run, without keeping its segment in memory. */
export interface StoredRun {
  /** Counted through the sealed segments and on to the head. */
  segment: number;
  /** Of the run and its own warnings. */
  fingerprint: string;
  /** Metrics whose download failed, or whose raw file is gone. */
  retry: string[];
  files?: string[];
  /** Final and without warnings: the source need not be asked about it. */
  done: boolean;
}

export interface StoredJob {
  manifest?: JobManifest;
  /** Of the manifest's file, from before it was read. */
  revision?: string;
  runs: Map<string, StoredRun>;
  /** Segments whose rollups came from other naming rules, or are gone. */
  stale: Set<number>;
  /** Files that the manifest needs and that are missing or damaged. */
  broken: Set<string>;
  /** Files that the manifest does not need, and that hold nothing which it lacks. */
  unused: Set<string>;
}

export function runFingerprint(run: Run, warnings: Warning[]): string {
  const { start, end, result, commit, repo, version, link, metadata, metrics, revision, final } = run;
  const messages = warnings.map(({ message }) => message).sort();
  return fingerprint([start, end, result, commit, repo, version, link, metadata, metrics, revision, final, messages]);
}

export function rollupPaths({ rollups }: MetricEntry, paths: JobPaths): string[] {
  return rollups.flatMap(({ max, folds }) => (folds === undefined ? [max] : [max, folds])).map(paths.rollup);
}

export function rawPath(entry: MetricEntry, { runs }: Segment, position: number, paths: JobPaths): string | undefined {
  const digest = entry.raw[position];
  return digest ? paths.raw(entry.name, runs[position].id, digest) : undefined;
}

export function filesOf(segment: Segment, paths: JobPaths): string[] {
  return segment.metrics.flatMap((entry) => [
    ...rollupPaths(entry, paths),
    ...segment.runs.flatMap((_, position) => rawPath(entry, segment, position, paths) ?? []),
  ]);
}

/** Walks a job's segments, one at a time. With `verify` it reads every file, and takes no run as done. */
export async function readStoredJob(
  folder: IndexFolder,
  job: string,
  naming: string,
  verify: boolean
): Promise<StoredJob> {
  const paths = jobPaths(job);
  const revision = await folder.revisionOf(paths.manifest);
  const manifest = await readManifest(folder.storage, paths.manifest, jobManifestSchema);
  const present = new Set(await folder.filesIn(paths.folder));
  const stored: StoredJob = {
    manifest,
    revision,
    runs: new Map(),
    stale: new Set(),
    broken: new Set(),
    unused: new Set(present),
  };
  stored.unused.delete(paths.manifest);
  const isSound = async (file: string) =>
    present.has(file) && (!verify || readVerified(folder.storage, file).then(Boolean, () => false));

  const archived = new Set<string>();
  async function note(segment: Segment, index: number): Promise<void> {
    for (const file of filesOf(segment, paths)) {
      stored.unused.delete(file);
      archived.add(dirname(file));
      if (!(await isSound(file))) {
        stored.broken.add(file);
      }
    }
    const rollups = segment.metrics.flatMap((entry) => rollupPaths(entry, paths));
    if (segment.naming !== naming || rollups.some((file) => stored.broken.has(file))) {
      stored.stale.add(index);
    }
    segment.runs.forEach((run, position) => {
      const about = (warnings: Warning[]) => warningsOfRun(warnings, run.id);
      const needsRetry = (entry: MetricEntry) =>
        about(entry.warnings).some(({ transient }) => transient) ||
        stored.broken.has(rawPath(entry, segment, position, paths) ?? '');
      const retry = segment.metrics.filter(needsRetry).map(({ name }) => name);
      const clean = [segment, ...segment.metrics].every(({ warnings }) => about(warnings).length === 0);
      const done = !verify && run.final === true && clean && retry.length === 0;
      stored.runs.set(run.id, {
        segment: index,
        fingerprint: runFingerprint(run, about(segment.warnings)),
        retry,
        files: run.files,
        done,
      });
    });
  }

  if (manifest) {
    for (const [index, { digest }] of manifest.sealed.entries()) {
      stored.unused.delete(paths.segment(digest));
      await note(await readSegment(folder.storage, job, digest), index);
    }
    await note(manifest.head, manifest.sealed.length);
  }
  // A raw file of a run that the manifest does not know may be the last copy, as after a manifest was deleted.
  const isLastCopy = (file: string) => /\/run=[^/]+\/\w+\.parquet$/.test(file) && !archived.has(dirname(file));
  stored.unused = new Set([...stored.unused].filter((file) => !isLastCopy(file)));
  return stored;
}
