import type { Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import type { MetricEntry, Segment } from '../../results/index/format';
import { rollupPaths } from './storedJob';
import { updateMetric, type Indexing } from './updateMetric';

/** A run that is new, or differs from what the index has. */
export interface RunUpdate {
  run: Run;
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
    const known = runs.findIndex(({ id }) => id === run.id);
    const position = known >= 0 ? known : runs.length;
    const before = runs.at(position);
    const changed = before?.revision !== run.revision;
    for (const metric of run.metrics.filter((name) => changed || update.retry.includes(name))) {
      toRead.set(metric, (toRead.get(metric) ?? new Map<number, Run>()).set(position, run));
    }
    runs[position] = before ? merged(before, run) : run;
    warnings = [...warnings.filter((warning) => warning.run !== run.id), ...update.warnings];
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
  const forgotten = before.end !== undefined && now.end === undefined;
  const facts = lost.length > 0 || forgotten ? before : now;
  return { ...facts, revision: now.revision, metrics: [...now.metrics, ...lost].sort() };
}
