/** What the index has of a job: the runs that its manifest names, and those that only loose files still hold. */
import { isDeepStrictEqual } from 'node:util';
import { UserError, warningsOfRun, type Warning } from '../../model/problems';
import { laterOf, type Pruned } from '../../model/retention';
import type { Run } from '../../model/run';
import { withoutSecrets } from '../../model/secrets';
import {
  FORMAT_VERSION,
  jobManifestSchema,
  jobPaths,
  rawPath,
  type JobManifest,
  type Segment,
} from '../../results/index/format';
import { DamagedFile, digestOf, parseIndexFile, readSegment } from '../../results/index/indexFiles';
import type { IndexFolder } from '../indexFolder';
import { emptySegment, filesOf, isArchive, rollupPaths } from '../segments';
import { looseRows, looseSegments } from './looseFiles';

/** A segment's series stay on the disk until they are needed, so that memory does not grow with history. */
export interface StoredSegment extends Pick<Segment, 'version' | 'naming' | 'rules' | 'reader'> {
  load(): Promise<Segment>;
  files: string[];
  /** None of its files is gone. */
  isWhole: boolean;
  /** An earlier release wrote it, and masked nothing. */
  hasSecrets: boolean;
  /** The manifest does not name it. */
  isLoose: boolean;
}

export interface StoredRun {
  run: Run;
  segment: StoredSegment;
  /** Its own. */
  warnings: Warning[];
  /** For each metric whose raw rows are there, their file. */
  raw: Map<string, string>;
  /** Metrics whose download failed, or whose files in the index are gone. */
  retry: string[];
  /** Something was wrong with it or with one of its artifacts. */
  flawed: boolean;
  /** The index has a part of it that the source has lost. */
  outlived: boolean;
}

export interface StoredJob {
  /** Without the segments that are gone. */
  manifest: JobManifest;
  /** Of the manifest's file; nothing where there is none. */
  revision?: string;
  /** The manifest if it is damaged, and the segments that are gone. */
  unreadable: string[];
  /** Those of the manifest: the sealed ones, and then the head. */
  segments: StoredSegment[];
  runs: Map<string, StoredRun>;
  /** Every file in the job's folder. */
  present: Set<string>;
  /** Those that no segment of the manifest names. */
  loose: string[];
}

export function isExpired({ run, raw }: StoredRun, { before = -Infinity, rawBefore = -Infinity }: Pruned): boolean {
  return run.start < before || (run.start < rawBefore && raw.size > 0);
}

/** A run that is read again if the source ever lists it. */
export function unsettled(run: Run): Run {
  return { ...run, revision: '', final: false };
}

export async function readStoredJob(folder: IndexFolder, job: string): Promise<StoredJob> {
  const paths = jobPaths(job);
  const bytes = folder.read(paths.manifest);
  const present = new Set(folder.filesIn(paths.folder));
  const found = bytes && manifestIn(bytes, paths.manifest);
  if (found && found.job !== job) {
    throw new UserError(`This file system cannot tell the jobs "${job}" and "${found.job}" apart.`);
  }
  const named = found?.sealed.map(({ digest }) => paths.segment(digest)) ?? [];
  const unreadable = bytes && !found ? [paths.manifest] : named.filter((file) => !present.has(file));
  const sealed = found?.sealed.filter((_, index) => present.has(named[index])) ?? [];
  const manifest: JobManifest = { version: FORMAT_VERSION, job, head: emptySegment(), warnings: [], ...found, sealed };
  const stored: StoredJob = {
    manifest,
    revision: bytes && digestOf(bytes),
    unreadable,
    segments: [],
    runs: new Map(),
    present,
    loose: [],
  };

  for (const { digest } of sealed) {
    const load = () => readSegment(folder.storage, job, digest);
    stored.segments.push(note(stored, await load(), { load, files: [paths.segment(digest)], isLoose: false }));
  }
  stored.segments.push(note(stored, manifest.head, { load: async () => manifest.head, files: [], isLoose: false }));

  const used = new Set(stored.segments.flatMap(({ files }) => files));
  stored.loose = [...present].filter((file) => !used.has(file));
  // Old segments and rollups linger for readers, and hold nothing new while the rest is in order.
  if (!found || unreadable.length > 0 || stored.loose.some(isArchive)) {
    await noteLoose(folder, stored);
  }
  return stored;
}

function manifestIn(bytes: Uint8Array, path: string): JobManifest | undefined {
  try {
    return parseIndexFile(bytes, path, jobManifestSchema);
  } catch (error) {
    if (error instanceof DamagedFile) {
      return undefined;
    }
    throw error;
  }
}

/** Adds those of a segment's runs that are not known yet. */
function note(stored: StoredJob, content: Segment, place: Pick<StoredSegment, 'load' | 'files' | 'isLoose'>) {
  const { version, naming, rules, reader, metrics } = content;
  const paths = jobPaths(stored.manifest.job);
  const files = [...place.files, ...filesOf(content, paths)];
  const isGone = (file: string) => !stored.present.has(file);
  const isWhole = !files.some(isGone);
  const segment: StoredSegment = { ...place, version, naming, rules, reader, files, isWhole, hasSecrets: false };
  content.runs.forEach((asStored, position) => {
    const run = withoutSecrets(asStored);
    segment.hasSecrets ||= !isDeepStrictEqual(run, asStored);
    const warnings = warningsOfRun(content.warnings, run.id);
    // Format 1 did not record it, so any of its runs may have.
    const outlived = content.outlived?.includes(run.id) ?? true;
    const each: StoredRun = {
      run,
      segment,
      warnings,
      raw: new Map(),
      retry: [],
      flawed: warnings.length > 0,
      outlived,
    };
    for (const entry of metrics) {
      const troubles = warningsOfRun(entry.warnings, run.id);
      const file = rawPath(paths, content, entry, position);
      const isLost = !isWhole && (file ? [file] : rollupPaths(entry.rollups, paths)).some(isGone);
      if (isLost || troubles.some(({ transient }) => transient)) {
        each.retry.push(entry.name);
      }
      if (file && !isLost) {
        each.raw.set(entry.name, file);
      }
      each.flawed ||= troubles.length > 0;
    }
    if (!stored.runs.has(run.id)) {
      stored.runs.set(run.id, each);
    }
  });
  return segment;
}

/** A kill leaves such files, and so does a manifest that was lost or put back. The newest copy of a thing counts. */
async function noteLoose(folder: IndexFolder, stored: StoredJob): Promise<void> {
  const { manifest, runs, loose } = stored;
  const ages = new Map(loose.map((file) => [file, folder.ageOf(file)]));
  const newestFirst = loose.toSorted((a, b) => Number(ages.get(a)) - Number(ages.get(b)));
  for await (const { content, pruned, load } of looseSegments(folder, newestFirst)) {
    manifest.pruned = laterOf(pruned, manifest.pruned);
    note(stored, content, { load, files: [], isLoose: true });
  }
  const { before = -Infinity, rawBefore = -Infinity } = manifest.pruned ?? {};
  const names = [...runs.values()].flatMap(({ run }) => [run.id, ...run.metrics]);
  for await (const { id, start, metric, file } of looseRows(folder, newestFirst, names)) {
    if (!runs.has(id)) {
      const bare: Run = { job: manifest.job, id, start, result: 'unknown', metadata: {}, metrics: [], revision: '' };
      const content = { ...emptySegment(), runs: [bare] };
      note(stored, content, { load: async () => content, files: [], isLoose: true });
    }
    const each = runs.get(id)!;
    if (!each.raw.has(metric) && (each.segment.isLoose || each.run.start >= Math.max(before, rawBefore))) {
      each.raw.set(metric, file);
      each.run = { ...unsettled(each.run), metrics: [...new Set([...each.run.metrics, metric])].sort() };
      each.segment.isWhole = false;
    }
  }
  [...runs.values()].forEach(({ run, segment }) => segment.isLoose && run.start < before && runs.delete(run.id));
}
