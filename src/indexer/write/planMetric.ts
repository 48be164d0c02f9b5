import type { Warning } from '../../model/problems';
import { rawPath, type MetricEntry, type MetricRollups, type Segment } from '../../results/index/format';
import { isNew, type Member } from '../compare/members';
import type { Indexing } from '../indexing';
import { areAllPresent } from '../list/foldedRows';
import { unsettled } from '../list/storedJob';
import { SEGMENT_RUNS } from '../segments';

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
  const { paths, pruned, namer } = indexing;
  const runs = members.map((member): RunPlan => {
    const archived = member.run.metrics.includes(name) ? member.had?.raw.get(name) : undefined;
    const raw = member.run.start < (pruned.rawBefore ?? -Infinity) ? 'drop' : 'pack';
    return { member, archived, read: member.due.includes(name), refold: archived !== undefined, raw };
  });
  const isThere = ({ rollups }: MetricRollups) => areAllPresent(indexing, rollups);
  const origins: MetricPlan['origins'] = [];
  // A file is immutable, so when one of its runs leaves it, the others move too.
  const dissolved = new Set<string | undefined>();
  let isIntact = true;
  for (const { segment, moved: places } of from) {
    const entry = segment.metrics.find((each) => each.name === name);
    if (!entry) {
      continue;
    }
    const hasRollups = isThere(entry);
    const isCurrent = hasRollups && segment.naming === namer.fingerprint;
    const moved = places.map((place) => (members[place]?.run.metrics.includes(name) ? place : -1));
    const warnings = [...entry.warnings];
    moved.forEach((place, position) => {
      const [plan, file] = [runs[place] as RunPlan | undefined, rawPath(paths, segment, entry, position)];
      if (plan?.archived && plan.archived === file) {
        const mayStay = !plan.read && segment.version > 1 && !isNew(plan.member);
        plan.refold = !isCurrent;
        plan.raw = plan.raw === 'pack' && mayStay ? 'keep' : plan.raw;
      } else if (plan && !plan.archived && !plan.read && !hasRollups) {
        warnings.push(reportLoss(indexing, plan.member, name));
      } else if (plan?.raw === 'pack' && !plan.archived && !plan.read && file) {
        reportLoss(indexing, plan.member, name, file);
      }
      dissolved.add(plan?.raw === 'keep' ? undefined : file);
      isIntact &&= place === position || !segment.runs[position].metrics.includes(name);
    });
    isIntact &&= isCurrent && segment.version > 1 && (entry.originals ?? []).every(isThere);
    origins.push({ segment, entry: { ...entry, warnings }, moved });
  }
  repack(indexing, runs, dissolved);

  // Rewriting a rollup checks it, which is due before it becomes the only copy of a run's numbers.
  const isTouched = runs.some(({ read, refold, raw, archived }) => read || refold || (raw === 'drop' && archived));
  return { name, runs, origins, kept: isIntact && !isTouched && origins.length === 1 ? origins[0].entry : undefined };
}

/** Moves the runs out of the `dissolved` files, and out of the small ones where those are due to be merged. */
function repack({ folder }: Indexing, runs: RunPlan[], dissolved: Set<string | undefined>): void {
  const isSealing = runs.length >= SEGMENT_RUNS && runs.some(({ member }) => isNew(member));
  const keeping = runs.filter(({ raw }) => raw === 'keep');
  if (isSealing || runs.some(({ raw, read, archived }) => raw === 'pack' && (read || archived))) {
    const files = new Set(keeping.flatMap(({ archived }) => (archived && !dissolved.has(archived) ? archived : [])));
    const small = [...files].filter((file) => folder.sizeOf(file) < SMALL_FILE_BYTES);
    (isSealing || small.length >= MOST_SMALL_FILES ? small : []).forEach((file) => dissolved.add(file));
  }
  keeping.filter(({ archived }) => dissolved.has(archived)).forEach((plan) => (plan.raw = 'pack'));
}

/** Says that a run's values are gone, or only its raw rows with `file`. The run stays due, should the source give it again. */
function reportLoss({ warn }: Indexing, member: Member, metric: string, file?: string): Warning {
  member.run = unsettled(member.run);
  const loss = file
    ? `its raw rows were lost with ${file}, and the source did not give them again. Charts keep its values.`
    : 'values were lost with a file of the index, and the source did not give them again.';
  const warning = { message: `Run ${member.run.id}, ${metric}: ${loss}`, run: member.run.id, file };
  warn(warning);
  return warning;
}
