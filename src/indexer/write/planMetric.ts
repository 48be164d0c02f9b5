import { rawPath, type MetricEntry, type Segment } from '../../results/index/format';
import { isNew, type Member } from '../compare/members';
import type { Indexing } from '../indexing';
import { unsettled } from '../list/storedJob';
import { rollupPaths, SEGMENT_RUNS } from '../segments';

/** Raw files under this size are merged. Larger would leave fewer files, and rewrite more bytes for each new run. */
const SMALL_FILE_BYTES = 128 * 1024;
/** Small raw files that a metric may have in the head. Fewer are merged more often. */
const MOST_SMALL_FILES = 3;

/** What is to become of one run's share of a metric. */
export interface RunPlan {
  member: Member;
  /** The sound file that has its raw rows, if any. */
  archived?: string;
  /** It is to be read from the source. */
  read: boolean;
  /** Its rollups are to be made again from the archive. */
  refold: boolean;
  /** `keep` leaves its raw rows in their file. */
  raw: 'keep' | 'pack' | 'drop';
}

/** A stored segment that some of the runs come from. There are several only in a repair. */
export interface Origin {
  segment: Segment;
  /** For each position in that segment, the one in the new segment, or -1. */
  moved: number[];
}

export interface MetricPlan {
  name: string;
  /** All of the new segment's runs. */
  runs: RunPlan[];
  /** Those that have the metric. */
  origins: Array<Origin & { entry: MetricEntry }>;
  /** The stored entry, where its rollups can stay as they are. */
  kept?: MetricEntry;
}

/** Decides which runs of a metric are read, and which of its files are rewritten. */
export function planMetric(indexing: Indexing, from: Origin[], members: Member[], name: string): MetricPlan {
  const { folder, paths, stored, pruned, namer, warn } = indexing;
  const runs = members.map((member): RunPlan => {
    const archived = member.run.metrics.includes(name) ? member.had?.raw.get(name) : undefined;
    const raw = member.run.start < (pruned.rawBefore ?? -Infinity) ? 'drop' : 'pack';
    return { member, archived, read: member.due.includes(name), refold: archived !== undefined, raw };
  });
  const origins: MetricPlan['origins'] = [];
  const dissolved = new Set<string | undefined>();
  let isIntact = true;
  for (const { segment, moved: places } of from) {
    const entry = segment.metrics.find((each) => each.name === name);
    if (!entry) {
      continue;
    }
    const ofAll = [entry, ...(entry.originals ?? [])].flatMap(({ rollups }) => rollups);
    const hasRollups = rollupPaths(entry.rollups, paths).every((file) => stored.present.has(file));
    const isCurrent = hasRollups && segment.naming === namer.fingerprint;
    const moved = places.map((place) => (members[place]?.run.metrics.includes(name) ? place : -1));
    const warnings = [...entry.warnings];
    moved.forEach((place, position) => {
      const [plan, file] = [runs[place] as RunPlan | undefined, rawPath(paths, segment, entry, position)];
      if (plan?.archived && plan.archived === file) {
        plan.refold = !isCurrent;
        const mayStay = !plan.read && segment.version > 1 && !isNew(plan.member);
        plan.raw = plan.raw === 'pack' && mayStay ? 'keep' : plan.raw;
      } else if (plan && !plan.archived && !plan.read && (!hasRollups || (file && plan.raw !== 'drop'))) {
        const { id } = (plan.member.run = unsettled(plan.member.run));
        const lost = hasRollups ? `its raw rows were lost with ${file}` : 'values were lost with a file of the index';
        const message = `Run ${id}, ${name}: ${lost}, and the source did not give them again.`;
        warn(hasRollups ? { message: `${message} Charts keep its values.`, run: id, file } : { message, run: id });
        warnings.push(...(hasRollups ? [] : [{ message, run: id }]));
      }
      // A file is immutable, so when one of its runs leaves it, the others move too.
      dissolved.add(plan?.raw === 'keep' ? undefined : file);
      isIntact &&= place === position || !segment.runs[position].metrics.includes(name);
    });
    isIntact &&=
      isCurrent && segment.version > 1 && rollupPaths(ofAll, paths).every((file) => stored.present.has(file));
    origins.push({ segment, entry: { ...entry, warnings }, moved });
  }

  const isSealing = members.length >= SEGMENT_RUNS && members.some(isNew);
  const keeping = runs.filter(({ raw }) => raw === 'keep');
  if (isSealing || runs.some(({ raw, read, archived }) => raw === 'pack' && (read || archived))) {
    const files = new Set(keeping.flatMap(({ archived }) => (archived && !dissolved.has(archived) ? archived : [])));
    const small = [...files].filter((file) => folder.sizeOf(file) < SMALL_FILE_BYTES);
    (isSealing || small.length >= MOST_SMALL_FILES ? small : []).forEach((file) => dissolved.add(file));
  }
  keeping.filter(({ archived }) => dissolved.has(archived)).forEach((plan) => (plan.raw = 'pack'));

  // Rewriting a rollup checks it, which is due before it becomes the only copy of a run's numbers.
  const isTouched = runs.some(({ read, refold, raw, archived }) => read || refold || (raw === 'drop' && archived));
  return { name, runs, origins, kept: isIntact && !isTouched && origins.length === 1 ? origins[0].entry : undefined };
}
