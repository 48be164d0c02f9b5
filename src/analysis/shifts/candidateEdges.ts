import { pairs } from 'd3-array';
import { TUNING } from '../tuning';
import type { Fit, LevelFitter } from './levelFitter';
import { MIN_RUNS, type Signal } from './signal';

/** Places in [start, end) where the level may have changed: ascending, and at least `MIN_RUNS` apart. */
export function candidateEdges(signal: Signal, fitter: LevelFitter, start: number, end: number): number[] {
  const edges: number[] = [];
  const taken = new Uint8Array(end - start);
  for (const step of windowSteps(signal, fitter, start, end).sort((a, b) => b.gain - a.gain)) {
    if (!taken.subarray(step.start + 1 - start, step.end - start).includes(1)) {
      taken[step.from - start] = 1;
      edges.push(step.from);
    }
  }
  if (edges.length === 0) {
    return edges;
  }
  // A window gives one edge, so the stretches between edges may hold more.
  return pairs([start, ...edges.sort((a, b) => a - b), end])
    .flatMap(([from, to]) => [from, ...candidateEdges(signal, fitter, from, to)])
    .slice(1);
}

/** Seeded binary segmentation: overlapping windows at every scale find a short level that a long series would dilute. */
function windowSteps({ noise }: Signal, fitter: LevelFitter, start: number, end: number): Fit[] {
  const steps: Fit[] = [];
  for (
    let width = end - start;
    width >= Math.max(2 * MIN_RUNS, Math.min(end - start, TUNING.smallestWindow));
    width >>= 1
  ) {
    for (let right = end; right - start > (width + 1) >> 1; right -= (width + 1) >> 1) {
      const step = fitter.bestStep(Math.max(start, right - width), right);
      if (step.gain > TUNING.candidateBar * noise ** 2) {
        steps.push(step);
      }
    }
  }
  return steps;
}
