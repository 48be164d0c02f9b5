import { group } from 'd3-array';
import {
  adjustPValues,
  compareSamples,
  geomeanRatio,
  runsNeededAmong,
  SIGNIFICANCE,
  type SampleComparison,
} from '../analysis/compareSamples';
import type { SeriesRef } from '../model/series';
import type { ReadContext } from '../results/results';
import { withoutBrokenValues } from './brokenValues';
import { countValues, samplesOf } from './measurements';
import { pairSeries } from './pairSeries';
import { refOf, type Series } from './series';

export type ComparisonVerdict = 'better' | 'worse' | 'different' | 'same' | 'too-noisy' | 'too-few-runs';

/** Medians that are further apart than this are not the same, however unsure the test is. */
const LARGE_DELTA = 0.2;

/** `p` is the corrected one unless the correction is turned off. `job` is the new side's. */
export interface ComparisonRow extends SeriesRef, SampleComparison {
  verdict: ComparisonVerdict;
}

/** The typical change among rows of one metric and unit; rows of different kinds have no meaningful mean. */
export interface Geomean {
  metric: string;
  unit: string;
  rows: number;
  /** A fraction; null where a median is zero or negative. */
  delta: number | null;
}

export interface Comparison {
  rows: ComparisonRow[];
  geomeans: Geomean[];
}

export interface Pairing {
  /** Compares each job with itself, instead of pooling a side's jobs. */
  byJob: boolean;
  correct: boolean;
  /** A smaller difference is `same`, however sure. */
  minSize?: number;
}

/** Every repetition of every run is a sample, as in benchstat. */
export function compareSeries(
  base: Series[],
  next: Series[],
  { byJob, correct, minSize = 0 }: Pairing,
  context: ReadContext
): Comparison {
  const pooled = (side: Series[]) => side.flatMap(samplesOf).flat();
  const measured = (side: Series[]) => side.map(withoutBrokenValues).filter(({ values }) => countValues(values) > 0);
  const compared = pairSeries(measured(base), measured(next), byJob, context).map((pair) => ({
    ...refOf(pair.next[0]),
    ...compareSamples(pooled(pair.base), pooled(pair.next)),
  }));
  // Rows that cannot be significant are no tests, and must not raise the bar for the others.
  const tested = correct ? compared.filter(({ runsNeeded }) => runsNeeded === undefined) : [];
  const adjusted = new Map(adjustPValues(tested.map(({ p }) => p)).map((p, index) => [tested[index], p]));
  const runsNeeded = runsNeededAmong(tested.length);
  const rows = compared.map((row): ComparisonRow => {
    const p = adjusted.get(row) ?? row.p;
    const verdict = verdictOf({ ...row, p }, minSize);
    // It stood out by itself, and these sizes cannot make one row stand out among so many.
    const isOutnumbered = row.p <= SIGNIFICANCE && Math.min(row.base.n, row.new.n) < runsNeeded;
    return verdict === 'too-noisy' && isOutnumbered
      ? { ...row, p, verdict: 'too-few-runs', runsNeeded }
      : { ...row, p, verdict };
  });
  return { rows, geomeans: geomeansOf(rows) };
}

function verdictOf(row: SeriesRef & SampleComparison, minSize: number): ComparisonVerdict {
  const { runsNeeded, p, delta, better, base, new: next } = row;
  if (runsNeeded !== undefined) {
    return 'too-few-runs';
  }
  const size = Math.abs(delta ?? Infinity);
  if (size < minSize) {
    return 'same';
  }
  if (p > SIGNIFICANCE) {
    return size > LARGE_DELTA ? 'too-noisy' : 'same';
  }
  if (better === undefined || next.center === base.center) {
    return 'different';
  }
  return next.center > base.center === (better === 'higher') ? 'better' : 'worse';
}

function geomeansOf(rows: ComparisonRow[]): Geomean[] {
  const alike = [...group(rows, ({ metric, unit }) => JSON.stringify([metric, unit])).values()];
  return alike
    .filter((members) => members.length > 1)
    .map((members) => {
      const ratio = geomeanRatio(members.map((row) => [row.base.center, row.new.center]));
      return {
        metric: members[0].metric,
        unit: members[0].unit,
        rows: members.length,
        delta: ratio === null ? null : ratio - 1,
      };
    });
}
