/** What the steps of a pass share about a segment: its size and its files. */
import { FORMAT_VERSION, rawPath, type JobPaths, type MetricRollups, type Segment } from '../results/index/format';

/** More makes a chart download runs that it does not show; fewer makes it ask for more files. */
export const SEGMENT_RUNS = 128;

export function emptySegment({ naming = '', reader }: Partial<Segment> = {}): Segment {
  return { version: FORMAT_VERSION, naming, reader, runs: [], warnings: [], metrics: [] };
}

/** Without the other fields of an entry. */
export function rollupsOf({ labels, quantities, series, rollups }: MetricRollups): MetricRollups {
  return { labels, quantities, series, rollups };
}

export function rollupPaths(rollups: MetricRollups['rollups'], paths: JobPaths): string[] {
  return rollups.flatMap(({ max, folds }) => (folds === undefined ? [max] : [max, folds])).map(paths.rollup);
}

export function filesOf(segment: Segment, paths: JobPaths): string[] {
  const ofMetrics = segment.metrics.flatMap((entry) => [
    ...new Set(entry.raw.flatMap((_, position) => rawPath(paths, segment, entry, position) ?? [])),
    ...[entry, ...(entry.originals ?? [])].flatMap(({ rollups }) => rollupPaths(rollups, paths)),
  ]);
  return segment.runsFile ? [...ofMetrics, paths.runsFile(segment.runsFile)] : ofMetrics;
}

const DATA_FILE = /^jobs\/[^/]+\/(segments|rollups|runs|raw)\/(?:[^/]+\/){0,2}[0-9a-f]{16}\.(?:json|parquet)$/;

/** Which kind of the index's data files this is, if it is one. */
export function kindOfFile(path: string): string | undefined {
  return DATA_FILE.exec(path)?.[1];
}

/** Whether a file may be the last copy of something. */
export function isArchive(path: string): boolean {
  return ['raw', 'runs'].includes(kindOfFile(path) ?? '');
}
