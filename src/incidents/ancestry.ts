/**
 * Puts runs in the order of their commits. A rerun of last month's commit says how that commit performs, and nothing of
 * today: by its start alone it would pass for a recovery.
 */
import { group, min, sort } from 'd3-array';
import type { Ancestry } from '../model/repository';
import { orderOf, type Run } from '../model/run';

/** By id, a new place in history for each run that started after a run of a later commit. `runs` are oldest first. */
export function findLateRuns(runs: Run[], { ids, graph }: Ancestry): Record<string, number> {
  const idOf = ({ commit = '' }: Run) => ids.get(commit) ?? '';
  const runsOf = group(runs, idOf);
  // When any descendant of each commit was first tested.
  const overtakenAt = new Map<string, number>();
  for (const { commit, parents } of graph) {
    const first = min([overtakenAt.get(commit), runsOf.get(commit)?.[0].start], (time) => time) ?? Infinity;
    parents.forEach((parent) => overtakenAt.set(parent, Math.min(first, overtakenAt.get(parent) ?? Infinity)));
  }
  const depths = new Map(graph.map(({ commit }, position) => [commit, -position]));
  const deadlineOf = (run: Run) => overtakenAt.get(idOf(run)) ?? Infinity;
  const ordered = sort(
    runs,
    (run) => Math.min(run.start, deadlineOf(run)),
    (run) => depths.get(idOf(run)) ?? 0
  );
  const late: Array<[string, number]> = [];
  let next = Infinity;
  for (const run of ordered.toReversed()) {
    const isLate = run.start >= deadlineOf(run);
    next = isLate ? Math.min(next, deadlineOf(run)) - 1 : run.start;
    if (isLate) {
      late.push([run.id, next]);
    }
  }
  return Object.fromEntries(late);
}

export function inOrder(runs: Run[], lateRuns: Record<string, number> = {}): Run[] {
  return sort(
    runs.map((run) => (Object.hasOwn(lateRuns, run.id) ? { ...run, orderedAt: lateRuns[run.id] } : run)),
    orderOf
  );
}
