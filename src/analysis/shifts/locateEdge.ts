import { minIndex, range } from 'd3-array';
import { TUNING } from '../tuning';
import { varianceAround } from './fitShape';
import { isDrift, type Fit } from './levelFitter';
import { MIN_RUNS, type Signal } from './signal';

interface Edge {
  first: number;
  earliest: number;
  latest: number;
}

/** Where a step lies among the values as measured: replacing outliers may have moved it by a run. */
export function locateEdge(signal: Signal, step: Fit): Edge {
  if (isDrift(step)) {
    return { first: step.from, earliest: step.from, latest: step.to };
  }
  const { scaled } = signal;
  const variance = varianceAround(signal, step);
  const misfit = (i: number, level: number) => Math.min(TUNING.largestMisfit, (scaled[i] - level) ** 2 / variance);
  // Each step keeps to its own half of a level, so that neighbours cannot cross.
  const lowest = Math.max(step.from - TUNING.edgeSearchRuns, Math.floor((step.start + step.from) / 2) + 1);
  const highest = Math.min(step.from + TUNING.edgeSearchRuns, Math.floor((step.from + step.end) / 2));
  const edges = range(lowest, highest + 1);
  let cost = 0;
  const costs = edges.map((edge) => (cost += misfit(edge - 1, step.before) - misfit(edge - 1, step.after)));
  const allowed = (edge: number) => edge >= MIN_RUNS && edge <= scaled.length - MIN_RUNS;
  // Among equally good edges, the nearest to the fitted one wins.
  const best = minIndex(edges, (edge, i) => (allowed(edge) ? costs[i] + 1e-6 * Math.abs(edge - step.from) : Infinity));
  const plausible = edges.filter((_, i) => costs[i] <= costs[best] + TUNING.plausibleEdge);
  return { first: edges[best], earliest: plausible[0], latest: plausible[plausible.length - 1] };
}
