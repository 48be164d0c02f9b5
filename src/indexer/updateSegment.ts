import type { Warning } from '../model/problems';
import type { Run } from '../model/run';
import type { MetricEntry, Segment } from '../results/index/format';
import { rollupPaths } from './storedJob';
import { updateMetric, type Indexing } from './updateMetric';

/** A run that is new, or differs from what the index has. */
export interface RunUpdate {
  /** As the source gave it. */
  run: Run;
  /** Its id in the index, which stays when one that is made from its files changes. */
  id: string;
  warnings: Warning[];
  /** Metrics to read again even if the run's files are unchanged. */
  retry: string[];
}

/** Works metric by metric, so that memory holds one metric of one segment however long the history is. */
export async function updateSegment(
  indexing: Indexing,
  old: Segment,
  updates: RunUpdate[],
  broken: Set<string>
): Promise<Segment> {
  const runs = [...old.runs];
  let warnings = old.warnings;
  const toRead = new Map<string, Map<number, Run>>();
  for (const update of updates) {
    const { run } = update;
    const known = runs.findIndex(({ id }) => id === update.id);
    const position = known >= 0 ? known : runs.length;
    const before = runs.at(position);
    const changed = before?.revision !== run.revision;
    for (const metric of run.metrics.filter((name) => changed || update.retry.includes(name))) {
      toRead.set(metric, (toRead.get(metric) ?? new Map<number, Run>()).set(position, run));
    }
    runs[position] = before ? merged(before, run) : run;
    warnings = [
      ...warnings.filter((warning) => warning.run !== update.id),
      ...update.warnings.map((warning) => ({ ...warning, run: update.id })),
    ];
  }

  const sameNaming = old.naming === indexing.namer.fingerprint;
  const metrics: MetricEntry[] = [];
  for (const name of [...new Set(runs.flatMap((run) => run.metrics))].sort()) {
    const stored = old.metrics.find((entry) => entry.name === name);
    const isSound = stored && sameNaming && !rollupPaths(stored, indexing.paths).some((file) => broken.has(file));
    const update = { name, runs, stored, sameNaming, toRead: toRead.get(name) ?? new Map<number, Run>() };
    metrics.push(isSound && update.toRead.size === 0 ? stored : await updateMetric(indexing, update));
  }
  return { naming: indexing.namer.fingerprint, runs, warnings, metrics };
}

/** A bucket deletes a run one object at a time. The index keeps what it had, facts and metrics alike. */
function merged(before: Run, now: Run): Run {
  const lost = before.metrics.filter((metric) => !now.metrics.includes(metric));
  const hasForgotten =
    (before.end !== undefined && now.end === undefined) ||
    Object.keys(before.metadata).some((key) => !Object.hasOwn(now.metadata, key));
  const facts = hasForgotten ? before : now;
  // With no metadata, the start is the time of the earliest file.
  const start =
    now.result === 'unknown' && before.metrics.length > 0 ? Math.min(before.start, facts.start) : facts.start;
  const files = now.files && [...new Set([...now.files, ...(before.files ?? [])])];
  return { ...facts, id: before.id, start, files, revision: now.revision, metrics: [...now.metrics, ...lost].sort() };
}
