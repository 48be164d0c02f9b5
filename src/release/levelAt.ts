import { TUNING } from '../analysis/tuning';
import { positionOf } from '../incidents/track/context';
import type { Change } from '../model/finding';
import type { Series } from '../series/series';
import type { ReleasePoint } from './points';

/**
 * The values that stand for a series at the run `last`: the newest up to it, but none from before its latest change.
 * Where that change is so recent that they are few, the runs after it at the same level fill up.
 */
export function valuesAt(
  series: Series,
  changes: Change[],
  last: number,
  { isOwn }: Pick<ReleasePoint, 'isOwn'>
): number[] {
  const edges = changes
    .filter(({ shape }) => shape === 'step')
    .flatMap(({ firstRun, recovery }) => [firstRun, ...(recovery ? [recovery.firstRun] : [])])
    .map((run) => positionOf(series.runs, run));
  const start = Math.max(0, last + 1 - 2 * TUNING.releaseRuns, ...edges.filter((edge) => edge <= last));
  const end = Math.min(last + 1 + TUNING.releaseRuns, ...edges.filter((edge) => edge > last));
  const valuesIn = (from: number, to: number) =>
    series.values
      .slice(from, to)
      .flatMap((value, at) => (value !== null && (isOwn?.(series.runs[from + at]) ?? true) ? value : []));
  const upTo = valuesIn(start, last + 1).slice(-TUNING.releaseRuns);
  const isFew = upTo.length > 0 && 2 * upTo.length < TUNING.releaseRuns;
  return isFew ? [...upTo, ...valuesIn(last + 1, end)].slice(0, TUNING.releaseRuns) : upTo;
}
