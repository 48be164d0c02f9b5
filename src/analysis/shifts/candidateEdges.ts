import type { Fit, LevelFitter } from './levelFitter';
import { MIN_RUNS, type Signal } from './signal';

/** A squared z-score well below any bar of evidence: candidates should miss nothing. */
const WORTH_A_LOOK = 14;
const SMALLEST_WINDOW = 12;

/**
 * Seeded binary segmentation: the best step of each window, at every scale, strongest first.
 * Small windows find a short level that a long series would dilute. Ascending, and at least `MIN_RUNS` apart.
 */
export function candidateEdges({ noise }: Signal, fitter: LevelFitter): number[] {
  const n = noise.length;
  const steps: Fit[] = [];
  for (let width = n; width >= Math.min(n, SMALLEST_WINDOW); width >>= 1) {
    for (let end = n; end - (width >> 1) > 0 && end >= 2 * MIN_RUNS; end -= width >> 1) {
      const step = fitter.bestStep(Math.max(0, end - width), end);
      if (step.gain > WORTH_A_LOOK * noise[step.from] ** 2) {
        steps.push(step);
      }
    }
  }
  const taken = new Uint8Array(n);
  const edges: number[] = [];
  for (const { start, from, end } of steps.sort((a, b) => b.gain - a.gain)) {
    if (!taken.subarray(start + 1, end).includes(1)) {
      taken[from] = 1;
      edges.push(from);
    }
  }
  return edges.sort((a, b) => a - b);
}
