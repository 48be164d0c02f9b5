/** Durations that nothing can have taken: clocks that disagree, a time that was never set, a sum that overflowed. */
import { formatValue } from '../model/formatNumbers';
import { isDetail, type Table, type ValueColumn } from '../model/table';
import { convert } from '../model/units';
import { excerpt } from './fields';
import type { ReportProblem } from './format';
import { isPhase } from './podPhases';
import { isDuration } from './quantity';

const HOUR_SECONDS = 3_600;

/** Far past any test, and far short of the 56 years since 1970 or the 292 at which Go's durations overflow. */
const LONGEST_SECONDS = 10 * 365 * 24 * HOUR_SECONDS;

/** A pod's start is stamped to the second and its scheduling more finely, so a phase can be that much below zero. */
const PHASE_SLACK_SECONDS = 1;

/** Differences of two times, which have a sign. */
const SIGNED = /offset|skew|drift|delta|diff/i;

interface Timing {
  column: ValueColumn;
  seconds: number;
}

/** Makes each a gap, in place. A profile's details bear its unit, but hold positions and unscaled sums. */
export function blankImpossibleTimes(tables: Table[], report: ReportProblem): void {
  for (const { labels, columns } of tables.filter((table) => !isDetail(table))) {
    const times = columns
      .filter(({ unit }) => isDuration(unit))
      .map((column) => ({ column, scale: convert(1, column.unit, 's') ?? 1 }));
    for (const row of oddRows(times)) {
      const timings = times.map(({ column, scale }) => ({ column, seconds: column.values[row] * scale }));
      const names = labels.map(({ values }) => values[row]).filter(Boolean);
      const impossible = timings.filter((timing) => isImpossible(timing, timings, names));
      if (impossible.length > 0) {
        report(explain(impossible, row, names));
        impossible.forEach(({ column }) => (column.values[row] = NaN));
      }
    }
  }
}

/** The rows with a time that is negative or very long, ascending. Nearly all tables have none. */
function oddRows(times: Array<{ column: ValueColumn; scale: number }>): number[] {
  const rows = new Set<number>();
  for (const { column, scale } of times) {
    for (let row = 0; row < column.values.length; row++) {
      if (column.values[row] < 0 || column.values[row] * scale > HOUR_SECONDS) {
        rows.add(row);
      }
    }
  }
  return [...rows].sort((a, b) => a - b);
}

/** `siblings` are all the stats of the same thing, and `names` its labels' values. */
function isImpossible({ column: { stat }, seconds }: Timing, siblings: Timing[], names: string[]): boolean {
  const isSigned = [stat, ...names].some((name) => SIGNED.test(name));
  const least = isSigned ? -LONGEST_SECONDS : names.some(isPhase) ? -PHASE_SLACK_SECONDS : 0;
  // One overflow among many samples leaves an average of only days. It then shows in an extreme, or lies past them.
  const spoilsAverage = (other: Timing) =>
    Math.abs(other.seconds) > LONGEST_SECONDS ||
    (other.column.stat === 'max' && seconds > other.seconds + HOUR_SECONDS);
  return (
    seconds < least ||
    seconds > LONGEST_SECONDS ||
    (stat === 'avg' && !Number.isNaN(seconds) && siblings.some(spoilsAverage))
  );
}

function explain(impossible: Timing[], row: number, names: string[]): string {
  const numbers = impossible.map(({ column: { stat, unit, values } }) => `${stat} ${formatValue(values[row], unit)}`);
  const isVast = impossible.some(({ seconds }) => Math.abs(seconds) > HOUR_SECONDS);
  const cause = isVast ? 'an overflow, or a time that was never set' : 'clocks that disagree';
  const subject = names.length > 0 ? ` of ${excerpt(names.join(' '))}` : '';
  return `Left out as impossible: ${numbers.join(', ')}${subject}. That points to ${cause}.`;
}
