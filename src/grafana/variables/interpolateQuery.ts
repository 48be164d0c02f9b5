import { dateMath, type ScopedVars } from '@grafana/data';
import { filterSchema, type Filter } from '../../model/filter';
import { parseFilterText } from '../../model/filterText';
import { UserError } from '../../model/problems';
import { migrateQuery, type Query, type Side } from '../../model/query';
import { expandPattern, expandValues, hasVariable } from './expandText';

/** Fills in dashboard variables wherever the query has text, so that a new section needs nothing added here. */
export function interpolateQuery(query: Query, scopedVars: ScopedVars): Query {
  const filled = migrateQuery(interpolate(query, scopedVars));
  const { comparison } = filled;
  return { ...filled, comparison: { ...comparison, base: withDates(comparison.base), new: withDates(comparison.new) } };
}

function interpolate(value: unknown, scopedVars: ScopedVars): unknown {
  if (typeof value === 'string') {
    return expandValues(value, scopedVars)?.join(', ') ?? '';
  }
  if (Array.isArray(value)) {
    return value.every((item) => typeof item === 'string')
      ? expandList(value, (text) => expandValues(text, scopedVars))
      : value.flatMap((item) => interpolateItem(item, scopedVars));
  }
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, interpolate(field, scopedVars)]));
  }
  return value;
}

function interpolateItem(item: unknown, scopedVars: ScopedVars): unknown[] {
  const filter = filterSchema.safeParse(item);
  return filter.success ? expandFilter(filter.data, scopedVars) : [interpolate(item, scopedVars)];
}

/** One "All" among the alternatives empties the list, and an empty list means all. */
function expandList(texts: string[], expand: (text: string) => string[] | undefined): string[] {
  const expanded = texts.map(expand);
  return expanded.includes(undefined) ? [] : [...new Set(expanded.flatMap((values) => values ?? []))];
}

function expandFilter({ label, operator, values }: Filter, scopedVars: ScopedVars): Filter[] {
  const labels = expandValues(label, scopedVars) ?? [];
  if (values.length === 0) {
    return hasVariable(label) ? labels.flatMap(parseFilterText) : [];
  }
  const expand = operator.endsWith('~') ? expandPattern : expandValues;
  const expanded = expandList(values, (text) => expand(text, scopedVars));
  return expanded.length > 0 ? labels.map((name) => ({ label: name, operator, values: expanded })) : [];
}

function withDates(side: Side): Side {
  return { ...side, from: resolveTime(side.from, false), to: resolveTime(side.to, true) };
}

/** The engine reads dates, but knows nothing of Grafana's `now-7d` or of the epoch times in `$__from`. */
function resolveTime(time: string | undefined, roundUp: boolean): string | undefined {
  const text = time?.trim() ?? '';
  if (/^\d{12,14}$/.test(text)) {
    return new Date(Number(text)).toISOString();
  }
  if (!text.startsWith('now')) {
    return text || undefined;
  }
  const resolved = dateMath.toDateTime(text, { roundUp });
  if (!resolved?.isValid()) {
    throw new UserError(`"${text}" is not a time. Write a date such as 2026-06-01, or a time such as now-7d.`);
  }
  return resolved.toISOString();
}
