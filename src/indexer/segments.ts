/** What the parts of the indexer share about a segment: its size, its files and what has been pruned from it. */
import { max } from 'd3-array';
import { type Pruned } from '../model/retention';
import {
  FORMAT_VERSION,
  rawPath,
  type JobManifest,
  type JobPaths,
  type MetricEntry,
  type Segment,
} from '../results/index/format';
import type { IndexFolder } from './indexFolder';

/** More makes a chart download runs that it does not show; fewer makes it ask for more files. */
export const SEGMENT_RUNS = 128;

export function emptySegment(like?: Segment): Segment {
  const { naming = '', reader } = like ?? {};
  return { version: FORMAT_VERSION, naming, reader, runs: [], warnings: [], metrics: [] };
}

export async function saveSealed(
  folder: IndexFolder,
  paths: JobPaths,
  segment: Segment
): Promise<JobManifest['sealed'][number]> {
  const digest = await folder.save(paths.segment, Buffer.from(JSON.stringify(segment)));
  const starts = segment.runs.map(({ start }) => start);
  return { digest, from: Math.min(...starts), to: Math.max(...starts) };
}

export function rollupPaths(rollups: MetricEntry['rollups'], paths: JobPaths): string[] {
  return rollups.flatMap(({ max, folds }) => (folds === undefined ? [max] : [max, folds])).map(paths.rollup);
}

/** The files from which a segment can be made again: its raw files and its runs file. */
export function archiveOf(segment: Segment, paths: JobPaths): string[] {
  const raw = segment.metrics.flatMap((entry) =>
    entry.raw.flatMap((digest, position) =>
      segment.version > 1 && digest === entry.raw[position - 1] ? [] : (rawPath(paths, segment, entry, position) ?? [])
    )
  );
  return segment.runsFile ? [...raw, paths.runsFile(segment.runsFile)] : raw;
}

/** Whether a file may be the last copy of something. */
export function isArchive(path: string): boolean {
  return /^jobs\/[^/]+\/(raw|runs)\/.*\.parquet$/.test(path);
}

export function filesOf(segment: Segment, paths: JobPaths): string[] {
  return [...archiveOf(segment, paths), ...segment.metrics.flatMap(({ rollups }) => rollupPaths(rollups, paths))];
}

export function laterOf(a: Pruned = {}, b: Pruned = {}): Pruned {
  return { before: max([a, b], ({ before }) => before), rawBefore: max([a, b], ({ rawBefore }) => rawBefore) };
}
