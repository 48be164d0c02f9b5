/** From a metric's series as they were reported to the values that are judged. */
import { withoutBrokenZeros } from '../analysis/brokenZeros';
import type { Terms } from '../analysis/lives';
import { badRuns, sharedShifts, surprisesOf } from '../analysis/together';
import { twoLevelShifts } from '../analysis/twoLevels';
import { labelValue } from '../model/labels';
import type { Sensitivity } from '../model/settings';
import { convert, dimensionOf, MIB } from '../model/units';
import type { Series } from '../series/series';

/** Unless a `minSize` is set. On a very steady series less can be significant, and is still of no interest. */
export const SMALLEST_SHARE = 0.01;

export const isBucket = ({ stat }: Pick<Series, 'stat'>) => stat.startsWith('<=');

/** What is too small to matter at any level: a few millicores, under a MiB of a process, a point of a histogram. */
export function floorsOf(series: Series): { minSize: number; resolution: number } {
  const { unit, labels } = series;
  const memory = labelValue(labels, 'Resource') === 'memory' ? convert(MIB, 'bytes', unit) : undefined;
  return {
    // A share such as an availability lives in its last digits.
    minSize: dimensionOf(unit) === 'share' ? 0 : SMALLEST_SHARE,
    resolution: isBucket(series) ? 1 : (convert(0.005, 'cores', unit) ?? memory ?? 0),
  };
}

export interface Evidence extends Pick<Terms, 'vouched'> {
  /** With gaps for broken zeros and bad runs. */
  values: Array<number | null>;
}

/** For each of one metric's series. */
export function evidenceFor(all: Series[], sensitivity?: Sensitivity): Evidence[] {
  const measured = all.map(({ values }) => withoutBrokenZeros(values));
  const surprises = measured.map(surprisesOf);
  const bad = badRuns(surprises);
  const clean = measured.map((values) =>
    bad.size > 0 ? values.map((value, run) => (bad.has(run) ? null : value)) : values
  );
  surprises.forEach((series) => bad.forEach((run) => (series[run] = 0)));
  const shared = sharedShifts(
    clean,
    surprises,
    all.map(({ labels }) => Object.values(labels).join('\0')),
    sensitivity
  );
  return clean.map((values, index) => ({ values, vouched: [...twoLevelShifts(values), ...shared[index]] }));
}
