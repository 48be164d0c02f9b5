import { pairs as neighbours } from 'd3-array';
import type { Run } from '../model/run';
import { samplesAt, samplesOf } from '../series/measurements';
import type { Series } from '../series/series';

/** Other runs may be recorded between a run's `record` and its `check`. An older run is equal only by chance. */
const NEWEST_RUNS = 3;

/**
 * Finds the base run that is a copy of the new results, as after `record`. Left in, it would make a regression look usual.
 * Where results repeat from run to run, as sizes and counts do, an equal run is no copy.
 */
export function recordedCopy(all: Array<{ base: Series; next: Series }>): Run | undefined {
  const measured = all.filter(({ base, next }) => base.runs.length > 0 && next.runs.length > 0);
  const numbersIn = (base: Series, run: Run) => String(samplesAt(base, base.runs.indexOf(run)));
  const runs =
    measured.at(0)?.base.runs.filter((run) => measured.some(({ base }) => numbersIn(base, run) !== '')) ?? [];
  const equal = runs.filter((run) =>
    measured.every(({ base, next }) => numbersIn(base, run) === String(samplesOf(next)))
  );
  const copy = equal.length === 1 && runs.slice(-NEWEST_RUNS).includes(equal[0]) ? equal[0] : undefined;
  const repeats = ([a, b]: [Run, Run]) => measured.every(({ base }) => numbersIn(base, a) === numbersIn(base, b));
  return copy && runs.length > 2 && !neighbours(runs).some(repeats) ? copy : undefined;
}
