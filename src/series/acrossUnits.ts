import { greatest, groups } from 'd3-array';
import type { SeriesId } from '../model/series';
import { convert, dimensionOf } from '../model/units';

/** A series' numbers, by run. */
interface Measured extends SeriesId {
  samples: number[][];
  values: Array<number | null>;
}

/** Like `seriesKey`, but the same for every scale of a unit. */
export function quantityKey({ labels, stat, unit }: SeriesId): string {
  return JSON.stringify([labels, stat, dimensionOf(unit) ?? unit]);
}

/** The same series in another unit of its kind. */
export function inUnit<S extends Measured>(series: S, unit: string): S {
  const scaled = (value: number) => convert(value, series.unit, unit) ?? value;
  const values = series.values.map((value) => value && scaled(value));
  return { ...series, unit, values, samples: series.samples.map((ofRun) => ofRun.map(scaled)) };
}

/**
 * A series whose producer went over to another unit of the same kind is one series, in the newer unit. Two that one run
 * reports side by side stay two.
 */
export function acrossUnits<S extends Measured>(all: S[]): S[] {
  const units = [...new Set(all.map(({ unit }) => unit))];
  if (new Set(units.map((unit) => dimensionOf(unit) ?? unit)).size === units.length) {
    return all;
  }
  return groups(all, quantityKey).flatMap(([, given]) => {
    const newest = greatest(given, ({ values }) => values.findLastIndex((value) => value !== null));
    if (!newest || given.length === 1) {
      return given;
    }
    const parts = given.map((part) => inUnit(part, newest.unit));
    const owners = newest.values.map((_, run) => parts.filter(({ values }) => values[run] !== null));
    if (owners.some(({ length }) => length > 1)) {
      return given;
    }
    return {
      ...newest,
      values: owners.map(([part], run) => part?.values[run] ?? null),
      samples: owners.map(([part], run) => part?.samples[run] ?? []),
    };
  });
}
