// Finds lasting shifts: replace outliers (signal), propose edges (candidateEdges), fit each as a step or a drift
// (fitShape), and drop the weakest until all that are left stand out from their noise (segment, evidence).
// docs/statistics.md gives the reasons.
import type { Detection } from '../model/settings';
import { createJudge, medianLevels, type Judge } from './shifts/evidence';
import { isDrift, LevelFitter, type Fit } from './shifts/levelFitter';
import { locateEdge } from './shifts/locateEdge';
import { segment } from './shifts/segment';
import { MIN_RUNS, toSignal, withoutGaps } from './shifts/signal';

/** Indexes are positions in the series; levels are in its own unit. */
export interface Shift {
  shape: 'step' | 'drift';
  /** The last run with a value before `first`. */
  previous: number;
  first: number;
  /** The run with which the evidence became enough. */
  confirmed: number;
  /** The first shifted run may be any of `earliest..latest`. A drift reaches its new level at `latest`. */
  earliest: number;
  latest: number;
  /** The exclusive end of the new level: the next shift's `first`, or the series' length. */
  end: number;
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
  const judge = createJudge(signal, fitter, sensitivity);
  return segment(signal, fitter, judge)
    .map((fit) => {
      const { first, earliest, latest } = locateEdge(signal, fit);
      return {
        shape: isDrift(fit) ? ('drift' as const) : ('step' as const),
        previous: runs[first - 1],
        first: runs[first],
        confirmed: runs[Math.max(first + MIN_RUNS - 1, confirmation(fitter, fit, judge))],
        earliest: runs[earliest],
        latest: runs[latest],
        ...medianLevels(signal, fit),
      };
    })
    .filter(({ before, after }) => Math.abs(after - before) >= minSize * Math.abs(before))
    .map((shift, i, shifts) => ({ ...shift, end: shifts[i + 1]?.first ?? values.length }));
}

/** Shows the fit ever more of its runs until it passes; far from the edge, several at a time. */
function confirmation(fitter: LevelFitter, { start, from, to, end }: Fit, judge: Judge): number {
  for (let seen = from + MIN_RUNS; seen < end; seen += 1 + ((seen - from) >> 4)) {
    if (judge(fitter.fit(start, from, Math.min(to, seen - 1), seen), true) >= 1) {
      return seen - 1;
    }
  }
  return end - 1;
}
