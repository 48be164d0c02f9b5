/**
 * The one rule for values that are no measurements. Nothing takes no time, so a duration of exactly zero means that the
 * harness measured nothing. Any other zero is a number: a throughput can stop, and a count of errors can fall to none.
 */
import { dimensionOf } from '../model/units';
import { measuredIn, samplesOf } from './measurements';
import type { Series } from './series';

export const isBroken = (value: number | null, unit: string) => value === 0 && dimensionOf(unit) === 'time';

export interface MeasuredSeries extends Series {
  /** The positions of the runs that reported nothing but broken values. They are gaps in `values`. */
  broken: number[];
}

/** Whatever gives a verdict reads series through this. Charts do not, so that they show what was reported. */
export function withoutBrokenValues(series: Series & { broken?: number[] }): MeasuredSeries {
  const { runs, values, repetitions, unit, broken = [] } = series;
  const hasZero = values.includes(0) || (repetitions && [...repetitions.values()].flat().includes(0));
  if (!hasZero || !isBroken(0, unit)) {
    return { broken, ...series };
  }
  const samples = samplesOf(series).map((ofRun) => ofRun.filter((value) => !isBroken(value, unit)));
  const emptied = values.flatMap((value, position) =>
    value !== null && samples[position].length === 0 ? position : []
  );
  return { ...series, ...measuredIn(runs, samples), broken: [...broken, ...emptied] };
}
