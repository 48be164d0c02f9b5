import type { Warning } from '../../model/problems';
import { isImported, type Run } from '../../model/run';
import { type Pruned } from '../../model/retention';
import { FORMAT_VERSION, rawPath, type MetricEntry, type Segment } from '../../results/index/format';
import { planMetric, type Member, type Planning } from './planMetric';
import { saveRunsFile } from '../runsFile';
import { unsettled, type Salvaged } from '../list/looseFiles';
import { updateMetric, type Indexing, type MetricPlan } from './updateMetric';

/** A run that is new, or differs from what the index has. */
export interface RunUpdate {
  /** Its id in the index, which stays when one that is made from its files changes. */
  id: string;
  /** As the source gave it. */
  run?: Run;
  warnings?: Warning[];
  /** Metrics to read again even if the run's files are unchanged. */
  retry?: string[];
  salvaged?: Salvaged;
}

export interface SegmentIndexing extends Indexing, Planning {
  pruned: Pruned;
  warn(warning: Warning): void;
}

/** Works metric by metric, so that memory holds one metric of one segment however long the history is. */
export async function updateSegment(indexing: SegmentIndexing, old: Segment, updates: RunUpdate[]): Promise<Segment> {
  const { folder, pruned, naming, source } = indexing;
  const reader = source?.reader ?? old.reader;
  const byId = new Map(updates.map((update) => [update.id, update]));
  const members = [...new Set([...old.runs.map(({ id }) => id), ...byId.keys()])]
    .map((id) => memberOf(old, byId.get(id) ?? { id }, reader !== old.reader))
    .filter(({ run }) => run.start >= (pruned.before ?? -Infinity));

  const metrics: MetricEntry[] = [];
  for (const name of [...new Set(members.flatMap(({ run }) => run.metrics))].sort()) {
    const plan = planMetric(indexing, old, members, name);
    const { entry, outlived } = await updateMetric(indexing, plan);
    outlived.forEach((place) => (members[place].outlived = true));
    metrics.push(entry);
    reportLosses(indexing, old, members, plan, entry);
  }

  const warnings = members.flatMap(
    ({ run: { id } }) =>
      byId.get(id)?.warnings?.map((warning) => ({ ...warning, run: id })) ??
      old.warnings.filter(({ run }) => run === id)
  );
  const runs = members.map(({ run }) => run);
  const outlived = members.flatMap((member) => (member.outlived ? member.run.id : []));
  return saveRunsFile(folder, { version: FORMAT_VERSION, naming, reader, runs, outlived, warnings, metrics }, pruned);
}

function memberOf(old: Segment, { id, run: given, salvaged, retry = [] }: RunUpdate, hasNewReader: boolean): Member {
  const position = old.runs.findIndex((run) => run.id === id);
  const before: Run | undefined = old.runs[position];
  const sameFiles = !salvaged && before?.revision === given?.revision;
  // Format 1 did not record it, so any of its runs may have.
  const hadOutlived = before !== undefined && (old.outlived?.includes(id) ?? true);
  const replaces = given !== undefined && sameFiles && !hadOutlived && !hasForgotten(before, given);
  const run = { ...(replaces ? given : [before, salvaged?.run, given].filter(isPresent).reduce(merged)), id };
  return {
    run: hasNewReader && !given ? unsettled(run) : run,
    position,
    given,
    due: given?.metrics.filter((metric) => !sameFiles || hasNewReader || retry.includes(metric)) ?? [],
    replaces,
    salvaged: salvaged?.files,
    outlived: given ? run.metrics.length > given.metrics.length || (hadOutlived && !hasNewReader) : hadOutlived,
  };
}

const isPresent = (run: Run | undefined) => run !== undefined;

/** Says which runs' numbers were in a file that is gone, and could not be read again. They stay due for that. */
function reportLosses(
  indexing: SegmentIndexing,
  old: Segment,
  members: Member[],
  plan: MetricPlan,
  entry: MetricEntry
) {
  const { stored, runs, name } = plan;
  const hasLostRollups = old.metrics.find((each) => each.name === name)?.rollups.length !== stored?.rollups.length;
  members.forEach((member, place) => {
    const { id, metrics } = member.run;
    const file = stored && rawPath(indexing.paths, old, stored, member.position);
    const isGone = !runs[place].archived && !runs[place].read;
    if (isGone && hasLostRollups && metrics.includes(name) && member.position >= 0) {
      const message = `Run ${id}, ${name}: values were lost with a file of the index, and the source did not give them again.`;
      entry.warnings.push({ message, run: id });
      indexing.warn({ message, run: id });
    } else if (isGone && file && runs[place].raw !== 'drop') {
      const message = `Run ${id}, ${name}: its raw rows were lost with ${file}, and the source did not give them again. Charts keep its values.`;
      indexing.warn({ message, run: id, file });
    } else {
      return;
    }
    member.run = unsettled(member.run);
  });
}

function hasForgotten(before: Run, now: Run): boolean {
  return (
    (before.end !== undefined && now.end === undefined) ||
    Object.keys(before.metadata).some((key) => !Object.hasOwn(now.metadata, key))
  );
}

/** A bucket deletes a run one object at a time. The index keeps what it had, facts and metrics alike. */
function merged(before: Run, now: Run): Run {
  const lost = before.metrics.filter((metric) => !now.metrics.includes(metric));
  const facts = hasForgotten(before, now) ? before : now;
  // With no metadata, the start is the time of the earliest file.
  const isOfFiles = now.result === 'unknown' && before.metrics.length > 0 && !isImported(before);
  const start = isOfFiles ? Math.min(before.start, facts.start) : facts.start;
  const files = now.files && [...new Set([...now.files, ...(before.files ?? [])])];
  return { ...facts, start, files, revision: now.revision, metrics: [...now.metrics, ...lost].sort() };
}
