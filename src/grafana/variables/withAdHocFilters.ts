import type { AdHocVariableFilter } from '@grafana/data';
import { OPERATORS, type Filter } from '../../model/filter';
import { UserError } from '../../model/problems';
import type { Query } from '../../model/query';

/** Marks an ad hoc key that filters runs rather than series: `run.result`. */
export const RUN_KEY = 'run.';

export function withAdHocFilters(query: Query, adHoc: AdHocVariableFilter[] = []): Query {
  const filters = adHoc.map(toFilter);
  const ofRuns = filters
    .filter(({ label }) => label.startsWith(RUN_KEY))
    .map((filter) => ({ ...filter, label: filter.label.slice(RUN_KEY.length) }));
  return {
    ...query,
    filters: [...query.filters, ...filters.filter(({ label }) => !label.startsWith(RUN_KEY))],
    runs: { ...query.runs, filters: [...query.runs.filters, ...ofRuns] },
  };
}

function toFilter({ key, operator: sign, value, values }: AdHocVariableFilter): Filter {
  // Grafana's "one of" and "not one of" are `=|` and `!=|`.
  const oneOf = sign.endsWith('|');
  const operator = OPERATORS.find((known) => known === (oneOf ? sign.slice(0, -1) : sign));
  if (!operator) {
    throw new UserError(
      `The ad hoc filter on ${key} uses ${sign}, but labels are text. Use =, !=, =~, !~ or "one of".`
    );
  }
  return { label: key, operator, values: (oneOf && values) || [value] };
}

/** A filter as the value of an ad hoc variable in a dashboard's address. */
export function adHocFilterText({ label, operator, values }: Filter): string {
  const isPattern = operator.endsWith('~');
  const several = isPattern ? [operator, values.map((value) => `(?:${value})`).join('|')] : [`${operator}|`, ...values];
  const parts = [label, ...(values.length > 1 ? several : [operator, ...values])];
  return parts
    .map((part) => part.replaceAll('|', '__gfp__').replaceAll(',', '__gfc__').replaceAll('#', '__gfh__'))
    .join('|');
}
