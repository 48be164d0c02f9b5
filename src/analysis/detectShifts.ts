/**
 * Finds the lasting shifts in one stretch of a series, in hindsight.
 *
 * 1. `signal` takes logarithms, since the noise of a latency grows with its level. It measures that noise, and replaces
 *    outliers by the median of their neighbours.
 * 2. `candidateEdges` proposes far too many edges, by seeded binary segmentation.
 * 3. `fitShape` fits each as a step or a drift.
 * 4. `segment` drops the weakest and refits its neighbours, until all that are left pass the tests in `evidence`. Each is
 *    thus held against the two levels beside it, and a huge change does not hide a small one.
 * 5. `locateEdge` places each step on the values as they were measured, and says how sure that place is.
 */
import type { Detection } from '../model/settings';
import { medianLevels, strengthTest } from './shifts/evidence';
import { isDrift, LevelFitter } from './shifts/levelFitter';
import { locateEdge } from './shifts/locateEdge';
import { segment } from './shifts/segment';
import { toSignal, withoutGaps } from './shifts/signal';
import { TUNING } from './tuning';

/** Indexes are positions in the series; levels are in its own unit. */
export interface Shift {
  shape: 'step' | 'drift';
  /** The last run with a value before `first`. */
  previous: number;
  first: number;
  /** The first shifted run may be any of `earliest..latest`. A drift reaches its new level at `latest`. */
  earliest: number;
  latest: number;
  before: number;
  after: number;
}

/** Fewer values say too little about the noise. */
export const MIN_VALUES = 8;

/** `values` has one entry a run, oldest first, with null for a gap. Shifts come oldest first. */
export function detectShifts(values: ReadonlyArray<number | null>, detection: Detection): Shift[] {
  const { sensitivity = 'normal', minSize = 0 } = detection;
  const measured = withoutGaps(values);
  if (measured.values.length < MIN_VALUES) {
    return [];
  }
  const { runs } = measured;
  const signal = toSignal(measured);
  const fitter = new LevelFitter(signal.clean);
  return segment(signal, fitter, strengthTest(signal, fitter, sensitivity))
    .map((fit) => {
      const { first, earliest, latest } = locateEdge(signal, fit);
      return {
        shape: isDrift(fit) ? ('drift' as const) : ('step' as const),
        previous: runs[first - 1],
        first: runs[first],
        earliest: runs[earliest],
        latest: runs[latest],
        ...medianLevels(signal, fitter.near(fit, TUNING.levelRuns)),
      };
    })
    .filter(({ before, after }) => Math.abs(after - before) >= minSize * Math.abs(before));
}
