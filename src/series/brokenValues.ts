/**
 * The one rule for values that are no measurements. Nothing takes no time, so a duration of exactly zero means that the
 * harness measured nothing. Any other zero is a number: a throughput can stop, and a count of errors can fall to none.
 */
import { dimensionOf } from '../model/units';
import { fold } from './fold';
import type { Series } from './series';

export const isBroken = (value: number | null, unit: string) => value === 0 && dimensionOf(unit) === 'time';

export interface MeasuredSeries extends Series {
  /** The positions of the runs that reported nothing but broken values. They are gaps in `values` and `samples`. */
  broken: number[];
}

/** Whatever gives a verdict reads series through this. Charts do not, so that they show what was reported. */
export function withoutBrokenValues(series: Series & { broken?: number[] }): MeasuredSeries {
  const broken = [...(series.broken ?? [])];
  if (!isBroken(0, series.unit) || !series.samples.some((ofRun) => ofRun.includes(0))) {
    return { broken, ...series };
  }
  const isMeasured = (value: number) => !isBroken(value, series.unit);
  const measured: MeasuredSeries = { ...series, values: [...series.values], samples: [...series.samples], broken };
  series.samples.forEach((ofRun, position) => {
    if (!ofRun.every(isMeasured)) {
      const rest = ofRun.filter(isMeasured);
      measured.samples[position] = rest;
      measured.values[position] = rest.length > 0 ? fold(rest, 'median') : null;
      if (rest.length === 0) {
        measured.broken.push(position);
      }
    }
  });
  return measured;
}
