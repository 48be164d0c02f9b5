// Finds lasting shifts: remove outliers (signal), propose edges (candidateEdges), then drop the weakest
// until each that is left stands out from the noise around it (segment, evidence). See docs/statistics.md.
import { median } from 'd3-array';
import type { Detection } from '../model/settings';
import { levels, strength } from './shifts/evidence';
import { LevelFitter, type Fit } from './shifts/levelFitter';
import { locateEdge } from './shifts/locateEdge';
import { segment } from './shifts/segment';
import { MIN_RUNS, toSignal, type Signal } from './shifts/signal';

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
  /** The exclusive end of the new level. */
  end: number;
  before: number;
  after: number;
}

/** Fewer values say too little about the noise. */
const MIN_VALUES = 8;

/** `values` has one entry a run, oldest first, with null for a gap. Shifts come oldest first. */
export function detectShifts(values: ReadonlyArray<number | null>, detection: Detection): Shift[] {
  const signal = toSignal(values);
  const { runs } = signal;
  if (runs.length < MIN_VALUES) {
    return [];
  }
  const fitter = new LevelFitter(signal.clean);
  const fits = segment(signal, fitter, detection);
  const edges = fits.map((fit) =>
    fit.to > fit.from ? { first: fit.from, earliest: fit.from, latest: fit.to } : locateEdge(signal, fit)
  );
  return fits.map((fit, i) => ({
    shape: fit.to > fit.from ? 'drift' : 'step',
    previous: runs[edges[i].first - 1],
    first: runs[edges[i].first],
    confirmed: runs[Math.max(edges[i].first, confirmation(signal, fitter, fit, detection))],
    earliest: runs[edges[i].earliest],
    latest: runs[edges[i].latest],
    end: i + 1 < fits.length ? runs[edges[i + 1].first] : values.length,
    ...levels(signal, fit),
  }));
}

/** The levels that `shifts` stand for, at each run that has a value; the median where there is no shift. */
export function fittedLevels(values: ReadonlyArray<number | null>, shifts: readonly Shift[]): Array<number | null> {
  const fitted = values.map(() => shifts[0]?.before ?? NaN);
  if (shifts.length === 0) {
    fitted.fill(median(values) ?? NaN);
  }
  for (const { shape, previous, first, latest, end, before, after } of shifts) {
    for (let run = first; run < end; run++) {
      const share = shape === 'drift' && run < latest ? (run - previous) / (latest - previous) : 1;
      fitted[run] = share === 1 ? after : before + (after - before) * share;
    }
  }
  return fitted.map((level, run) => (Number.isFinite(values[run]) ? level : null));
}

/** Shows the fit ever more of its runs until it passes; far from the edge, several at a time. */
function confirmation(signal: Signal, fitter: LevelFitter, fit: Fit, detection: Detection): number {
  for (let end = fit.from + MIN_RUNS; end < fit.end; end += 1 + ((end - fit.from) >> 4)) {
    if (strength(signal, fitter.fit(fit.start, fit.from, Math.min(fit.to, end - 1), end), detection, true) >= 1) {
      return end - 1;
    }
  }
  return fit.end - 1;
}
