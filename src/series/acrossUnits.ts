import { greatest, groups } from 'd3-array';
import { convert, dimensionOf } from '../model/units';
import type { Series } from './series';

/** A series whose producer went over to another unit of the same kind is one series, in the newer unit. */
export function acrossUnits(all: Series[]): Series[] {
  if (all.every(({ unit }) => unit === all[0].unit)) {
    return all;
  }
  const alike = groups(all, ({ labels, stat, unit }) => JSON.stringify([labels, stat, dimensionOf(unit) ?? unit]));
  return alike.flatMap(([, parts]) => {
    const owners =
      parts.length === 1 ? [] : parts[0].values.map((_, run) => parts.filter(({ values }) => values[run] !== null));
    const newest = greatest(parts, ({ values }) => values.findLastIndex((value) => value !== null));
    if (!newest || owners.length === 0 || owners.some(({ length }) => length > 1)) {
      return parts;
    }
    const inUnit = (value: number | null, { unit }: Series) =>
      value === null ? null : (convert(value, unit, newest.unit) ?? null);
    return {
      ...newest,
      values: owners.map(([part], run) => (part ? inUnit(part.values[run], part) : null)),
      samples: owners.map(([part], run) => part?.samples[run].flatMap((value) => inUnit(value, part) ?? []) ?? []),
    };
  });
}
