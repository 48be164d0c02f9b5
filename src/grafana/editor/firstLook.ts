import { greatest, group, least } from 'd3-array';
import { labelValue } from '../../model/labels';
import type { Query } from '../../model/query';
import type { SeriesId } from '../../model/series';

/** More lines keep more detail, until the palette repeats and the legend outgrows the panel. */
const READABLE_SERIES = 20;
const PREFERRED_STATS = ['p99', 'p95', 'p90', 'p50', 'avg', 'max'];

export type FirstLook = Pick<Query, 'stats' | 'filters' | 'groupBy'>;

/** Settings that make a readable chart of a metric: one stat, one unit, and series folded if there are many. */
export function firstLook(all: SeriesId[]): FirstLook {
  const stat = PREFERRED_STATS.find((preferred) => all.some((id) => id.stat === preferred)) ?? all[0]?.stat;
  const ofStat = all.filter((id) => id.stat === stat);
  const filters = oneUnit(ofStat);
  const shown = ofStat.filter(({ labels }) =>
    filters.every(({ label, values }) => values[0] === labelValue(labels, label))
  );
  return {
    stats: stat === undefined ? [] : [stat],
    filters,
    groupBy: shown.length > READABLE_SERIES ? foldingLabel(shown) : [],
  };
}

/** Where units differ, a filter on the label that decides the unit, such as `Resource=memory`. */
function oneUnit(series: SeriesId[]): FirstLook['filters'] {
  const hasOneUnit = (some: SeriesId[]) => some.every(({ unit }) => unit === some[0].unit);
  const splits = hasOneUnit(series)
    ? []
    : splitsOf(series).filter(({ parts }) => [...parts.values()].every(hasOneUnit));
  const split = least(splits, ({ parts }) => parts.size);
  // The largest part; of equal ones the last, which is memory rather than CPU.
  const largest = split && greatest([...split.parts].reverse(), ([, members]) => members.length);
  return split && largest ? [{ label: split.label, operator: '=', values: [largest[0]] }] : [];
}

/** The label that keeps the most detail in a readable number of series, or else the one with the fewest values. */
function foldingLabel(series: SeriesId[]): string[] {
  const splits = splitsOf(series).filter(({ parts }) => parts.size > 1);
  // A label that many series lack would lump those together under no name.
  const common = splits.filter(({ parts }) => (parts.get('')?.length ?? 0) < series.length / 2);
  const readable = common.filter(({ parts }) => parts.size <= READABLE_SERIES);
  const chosen = greatest(readable, ({ parts }) => parts.size) ?? least(common, ({ parts }) => parts.size);
  return chosen && chosen.parts.size < series.length ? [chosen.label] : [];
}

function splitsOf(series: SeriesId[]): Array<{ label: string; parts: Map<string, SeriesId[]> }> {
  const names = new Set(series.flatMap(({ labels }) => Object.keys(labels)));
  return [...names].map((label) => ({ label, parts: group(series, ({ labels }) => labelValue(labels, label)) }));
}
