import type { Run } from '../../model/run';
import { type Pruned } from '../../model/retention';
import { rawPath, type JobPaths, type Segment } from '../../results/index/format';
import type { IndexFolder } from '../indexFolder';
import { rollupPaths, SEGMENT_RUNS } from '../segments';
import type { MetricPlan, RunPlan } from './updateMetric';

/** Raw files under this size are merged. Larger would leave fewer files, and rewrite more bytes for each new run. */
const SMALL_FILE_BYTES = 128 * 1024;
/** Small raw files that a metric may have in the head. Fewer are merged more often. */
const MOST_SMALL_FILES = 3;

export interface Planning {
  folder: IndexFolder;
  paths: JobPaths;
  /** The fingerprint of the naming rules that the rollups are to follow. */
  naming: string;
  pruned: Pruned;
  /** The job's files, when the pass began. */
  present: Set<string>;
}

/** A run of the segment that is being written. */
export interface Member {
  run: Run;
  /** In the old segment, or -1. */
  position: number;
  /** As the source gave it, with the metrics to read from there. */
  given?: Run;
  due: string[];
  /** The source has all that the index does, so what it gives now stands, even if that is less. */
  replaces: boolean;
  /** For some metrics, a raw file that the old segment does not name. */
  salvaged?: Map<string, string>;
  /** The index has a part of it that the source has lost. */
  outlived: boolean;
}

/** Decides which runs of a metric are read, and which of its files are rewritten. */
export function planMetric(planning: Planning, old: Segment, members: Member[], name: string): MetricPlan {
  const { folder, paths, present, pruned, naming } = planning;
  const entry = old.metrics.find((each) => each.name === name);
  const sound = entry?.rollups.filter((files) => rollupPaths([files], paths).every((file) => present.has(file)));
  const isStale = naming !== old.naming || sound?.length !== entry?.rollups.length;
  const oldFiles = old.runs.map((_, position) => entry && rawPath(paths, old, entry, position));

  const runs = members.map(({ run, position, given, due, replaces, salvaged }): RunPlan => {
    const [found, own] = [salvaged?.get(name), oldFiles[position]];
    const archived = found ?? (own && present.has(own) && run.metrics.includes(name) ? own : undefined);
    const read = due.includes(name) ? given : undefined;
    const moves = read || found || old.version === 1;
    const raw = run.start < (pruned.rawBefore ?? -Infinity) ? 'drop' : moves ? 'pack' : 'keep';
    return { run, archived, read, replaces, refold: isStale || found !== undefined, raw };
  });
  const places = new Map(members.map(({ run, position }, place) => [run.metrics.includes(name) && position, place]));
  const moved = old.runs.map((_, position) => places.get(position) ?? -1);

  // A file is immutable, so when one of its runs leaves it, the others move too.
  const dissolved = new Set(oldFiles.filter((_, position) => runs[moved[position]]?.raw !== 'keep'));
  const isSealing = members.length >= SEGMENT_RUNS && old.runs.length < SEGMENT_RUNS;
  if (isSealing || runs.some(({ raw }) => raw === 'pack')) {
    const kept = new Set(runs.flatMap(({ archived }) => (archived && !dissolved.has(archived) ? archived : [])));
    const small = [...kept].filter((file) => folder.sizeOf(file) < SMALL_FILE_BYTES);
    if (isSealing || small.length >= MOST_SMALL_FILES) {
      small.forEach((file) => dissolved.add(file));
    }
  }
  for (const run of runs.filter(({ raw, archived }) => raw === 'keep' && archived && dissolved.has(archived))) {
    run.raw = 'pack';
  }

  const rewriteRollups =
    old.version === 1 ||
    moved.some((place, position) => place !== position && old.runs[position].metrics.includes(name)) ||
    // Rewriting a rollup checks it, which is due before it becomes the only copy of a run's numbers.
    runs.some(({ read, refold, raw, archived }) => read || refold || (raw === 'drop' && archived));
  return { name, runs, stored: entry && { ...entry, rollups: sound ?? [] }, moved, rewriteRollups };
}
