/**
 * Places a step among commits, once old commits have been run again to bisect it.
 *
 * Each boundary between two commits is a hypothesis: all runs before it are at the old level, and all after it at the new.
 * Its cost is the runs' squared distance from those levels, in units of the noise, which is twice its negative log
 * likelihood. A boundary stays possible until another is far more likely. One clear run thus halves the range, an
 * ambiguous one rules nothing out, and further runs of its commit add up.
 */
import { least, range, sum } from 'd3-array';
import { TUNING } from '../tuning';
import type { Levels } from './recovery';

/** Gives positions in `runs`, at each of which a commit begins. There are at least two commits. */
export function edgeByCommit(runs: Array<{ commit: string; value: number }>, { before, after, noise }: Levels) {
  // What a run adds to the cost by lying before the boundary, and not after it. The cap lets two runs outvote an outlier.
  const oddsOf = (value: number) => ((value - before) ** 2 - (value - after) ** 2) / noise ** 2 || 0;
  const capped = runs.map(({ value }) =>
    Math.max(-TUNING.largestMisfit, Math.min(TUNING.largestMisfit, oddsOf(value)))
  );
  const costOf = (edge: number) => sum(capped.slice(0, edge));
  const edges = range(1, runs.length).filter((at) => runs[at].commit !== runs[at - 1].commit);
  const first = least(edges, costOf) ?? NaN;
  const possible = edges.filter((edge) => costOf(edge) - costOf(first) < 2 * Math.log(TUNING.bisectOdds));
  return { first, earliest: possible[0], latest: possible[possible.length - 1] };
}
