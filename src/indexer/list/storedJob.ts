import { warningsOfRun, type Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import { type Pruned } from '../../model/retention';
import {
  FORMAT_VERSION,
  jobManifestSchema,
  jobPaths,
  rawPath,
  type JobManifest,
  type JobPaths,
  type Segment,
} from '../../results/index/format';
import { DamagedFile, digestOf, isMissing, parseIndexFile, readSegment } from '../../results/index/indexFiles';
import type { IndexFolder } from '../indexFolder';
import { readRunsFile } from '../runsFile';
import { emptySegment, filesOf, laterOf, rollupPaths, saveSealed, SEGMENT_RUNS } from '../segments';

/** What the indexer needs to know of an indexed run, without keeping its segment's series in memory. */
export interface StoredRun {
  run: Run;
  /** Counted through the sealed segments and on to the head. */
  segment: number;
  /** Its own. */
  warnings: Warning[];
  /** Metrics whose raw rows are there. */
  archived: string[];
  /** Metrics whose download failed, or whose files in the index are gone. */
  retry: string[];
  /** Something was wrong with it or with one of its artifacts. */
  flawed: boolean;
}

export interface StoredSegment extends Pick<Segment, 'version' | 'naming' | 'reader'> {
  /** None of its files is gone. */
  isWhole: boolean;
}

export interface StoredJob {
  /** As it should be: without the segments that cannot be read, and with those that were restored. */
  manifest: JobManifest;
  /** Of the manifest's file; nothing where there is none. */
  revision?: string;
  /** The manifest or segments that are damaged or gone. */
  unreadable: string[];
  /** Runs that came back with a restored segment. */
  restored: number;
  runs: Map<string, StoredRun>;
  segments: StoredSegment[];
  /** Every file in the job's folder. */
  present: Set<string>;
  /** Those that the manifest does not need. */
  unused: Set<string>;
}

/** Walks a job's segments, one at a time. */
export async function readStoredJob(folder: IndexFolder, job: string): Promise<StoredJob> {
  const paths = jobPaths(job);
  const bytes = folder.read(paths.manifest);
  const present = new Set(folder.filesIn(paths.folder));
  const unreadable: string[] = [];
  async function ifSound<T>(path: string, read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof DamagedFile) && !isMissing(error)) {
        throw error;
      }
      unreadable.push(path);
      return undefined;
    }
  }

  const blank: JobManifest = { version: FORMAT_VERSION, job, sealed: [], head: emptySegment(), warnings: [] };
  const manifest =
    (bytes && (await ifSound(paths.manifest, () => parseIndexFile(bytes, paths.manifest, jobManifestSchema)))) ?? blank;
  const stored: StoredJob = {
    manifest: { ...manifest, sealed: [] },
    revision: bytes && digestOf(bytes),
    unreadable,
    restored: 0,
    runs: new Map(),
    segments: [],
    present,
    unused: new Set([...present].filter((path) => path !== paths.manifest)),
  };
  for (const sealed of manifest.sealed) {
    const segment = await ifSound(paths.segment(sealed.digest), () => readSegment(folder.storage, job, sealed.digest));
    if (segment) {
      noteSealed(stored, sealed, segment);
    }
  }
  await restoreSegments(folder, stored);
  note(stored, stored.manifest.head);
  return stored;
}

/** Takes back each segment of which only its runs file is left, unless the manifest has some of its runs. */
async function restoreSegments(folder: IndexFolder, stored: StoredJob): Promise<void> {
  const { manifest } = stored;
  const paths = jobPaths(manifest.job);
  const spare = [...stored.unused].filter(
    (path) => /\/runs\/\w+\.parquet$/.test(path) && path !== paths.runsFile(manifest.head.runsFile ?? '')
  );
  for (const path of spare.sort((a, b) => folder.ageOf(a) - folder.ageOf(b))) {
    const { segment, pruned } = await readRunsFile(folder, path);
    const recorded: Pruned = (manifest.pruned = laterOf(pruned, manifest.pruned));
    const isKnown = ({ id }: Run) => stored.runs.has(id) || manifest.head.runs.some((run) => run.id === id);
    if (!segment.runs.some(isKnown) && segment.runs.some(({ start }) => start >= (recorded.before ?? -Infinity))) {
      stored.restored += segment.runs.length;
      if (manifest.head.runs.length === 0 && segment.runs.length < SEGMENT_RUNS) {
        manifest.head = segment;
      } else {
        noteSealed(stored, await saveSealed(folder, paths, segment), segment);
      }
    }
  }
}

function noteSealed(stored: StoredJob, sealed: JobManifest['sealed'][number], segment: Segment): void {
  stored.manifest.sealed.push(sealed);
  stored.unused.delete(jobPaths(stored.manifest.job).segment(sealed.digest));
  note(stored, segment);
}

function note(stored: StoredJob, segment: Segment): void {
  const { naming, reader, version, metrics } = segment;
  const paths: JobPaths = jobPaths(stored.manifest.job);
  const files = filesOf(segment, paths);
  files.forEach((file) => stored.unused.delete(file));
  const isWhole = files.every((file) => stored.present.has(file));
  const isGone = (file: string | undefined) => file !== undefined && !stored.present.has(file);
  segment.runs.forEach((run, position) => {
    const own = warningsOfRun(segment.warnings, run.id);
    const [archived, retry]: string[][] = [[], []];
    let flawed = own.length > 0;
    for (const entry of metrics) {
      const warnings = warningsOfRun(entry.warnings, run.id);
      const hasRaw = Boolean(entry.raw[position]);
      const isLost =
        !isWhole &&
        (hasRaw ? isGone(rawPath(paths, segment, entry, position)) : rollupPaths(entry.rollups, paths).some(isGone));
      if (isLost || warnings.some(({ transient }) => transient)) {
        retry.push(entry.name);
      }
      if (hasRaw && !isLost) {
        archived.push(entry.name);
      }
      flawed ||= warnings.length > 0;
    }
    stored.runs.set(run.id, { run, segment: stored.segments.length, warnings: own, archived, retry, flawed });
  });
  stored.segments.push({ version, naming, reader, isWhole });
}
