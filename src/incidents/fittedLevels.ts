import { median } from 'd3-array';
import type { Change } from '../model/finding';
import { orderOf } from '../model/run';
import type { Series } from '../series/series';

/** The level that a series' changes stand for, at each run that has a value. With no change it is the median. */
export function fittedLevels(
  { runs, values }: Pick<Series, 'runs' | 'values'>,
  changes: Change[]
): Array<number | null> {
  const first = changes.at(0)?.before ?? median(values) ?? NaN;
  return runs.map((run, position) => {
    const change = changes.findLast(({ firstRun }) => orderOf(firstRun) <= orderOf(run));
    return values[position] === null ? null : change ? levelAt(orderOf(run), change) : first;
  });
}

function levelAt(time: number, { shape, before, after, previousRun, suspects, recovery, isReturn }: Change): number {
  if (recovery && !isReturn && time >= orderOf(recovery.firstRun)) {
    return before;
  }
  const [from, to] = [orderOf(previousRun), orderOf(suspects.bad)];
  return shape === 'drift' && time < to ? before + ((after - before) * (time - from)) / (to - from) : after;
}
