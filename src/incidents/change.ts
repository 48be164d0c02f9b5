import type { Shift } from '../analysis/detectShifts';
import type { Run } from '../model/run';
import type { Settings } from '../model/settings';
import { commitRangeLink, linked } from '../series/links';
import { refOf, type Series, type SeriesRef } from '../series/series';

export type ChangeVerdict = 'regression' | 'improvement' | 'change';

export interface Change extends SeriesRef {
  shape: Shift['shape'];
  verdict: ChangeVerdict;
  before: number;
  after: number;
  /** The size, as a fraction of `before`; null where that is zero. */
  delta: number | null;
  previousRun: Run;
  firstRun: Run;
  confirmedRun: Run;
  /** The cause lies after `good`, up to `bad`. These reach past the previous and first runs where the edge is uncertain. */
  suspects: {
    good: Run;
    bad: Run;
    uncertain: boolean;
    /** Both tested one commit, so the cause is elsewhere: the toolchain, the test, the machines. */
    sameCommit: boolean;
    /** The commit range; absent where it is unknown or empty. */
    link?: string;
  };
}

export function toChange(series: Series, shift: Shift, settings: Settings): Change {
  const { shape, before, after, earliest, latest } = shift;
  const runAt = (position: number) => linked(series.runs[position], settings);
  const lastUnshifted = series.values.findLastIndex((value, position) => position < earliest && value !== null);
  const good = runAt(Math.max(0, lastUnshifted));
  const bad = runAt(latest);
  const sameCommit = good.commit !== undefined && good.commit === bad.commit;
  return {
    ...refOf(series),
    shape,
    verdict: verdictOf(series, shift),
    before,
    after,
    delta: before === 0 ? null : (after - before) / Math.abs(before),
    previousRun: runAt(shift.previous),
    firstRun: runAt(shift.first),
    confirmedRun: runAt(shift.confirmed),
    suspects: {
      good,
      bad,
      uncertain: earliest !== latest,
      sameCommit,
      link: sameCommit ? undefined : commitRangeLink(good, bad, settings),
    },
  };
}

function verdictOf({ better }: Series, { before, after }: Shift): ChangeVerdict {
  if (better === undefined) {
    return 'change';
  }
  return after > before === (better === 'higher') ? 'improvement' : 'regression';
}
