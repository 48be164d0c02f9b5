import { greatest, groups } from 'd3-array';
import { labelsKey } from '../model/labels';
import type { SeriesId } from '../model/series';
import { convert, dimensionOf } from '../model/units';
import { measuredIn, samplesAt, type Measurements } from './measurements';

type Measured = SeriesId & Measurements;

/** Like `seriesKey`, but the same for every scale of a unit. */
export function quantityKey({ labels, stat, unit }: SeriesId): string {
  return `${labelsKey(labels)}\0${stat}\0${dimensionOf(unit) ?? unit}`;
}

/** The same series in another unit of its kind. */
export function inUnit<S extends Measured>(series: S, unit: string): S {
  const scaled = (value: number) => convert(value, series.unit, unit) ?? value;
  const values = series.values.map((value) => value && scaled(value));
  const repetitions = Array.from(series.repetitions ?? [], ([run, samples]) => [run, samples.map(scaled)] as const);
  return { ...series, unit, values, repetitions: series.repetitions && new Map(repetitions) };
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
    const samples = owners.map(([part], run) => part && samplesAt(part, run));
    return { ...newest, ...measuredIn(newest.runs, samples) };
  });
}
