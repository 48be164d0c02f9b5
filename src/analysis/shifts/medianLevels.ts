import { median } from 'd3-array';
import { isDrift, type Fit } from './levelFitter';
import type { Measured } from './signal';

/** A drift may run up to the end of its stretch; its level there is taken from this many runs. */
const DRIFT_END_RUNS = 5;

/** The levels on each side of a fit, in the values' own unit. */
export function medianLevels({ values }: Measured, fit: Fit): { before: number; after: number } {
  const atLeast = isDrift(fit) ? DRIFT_END_RUNS : 0;
  return {
    before: median(values.slice(fit.start, Math.max(fit.from, fit.start + atLeast))) ?? NaN,
    after: median(values.slice(Math.min(fit.to, fit.end - atLeast), fit.end)) ?? NaN,
  };
}
