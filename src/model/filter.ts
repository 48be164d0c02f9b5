import * as z from 'zod';
import { labelValue, type Labels } from './labels';
import { compilePattern } from './pattern';
import { UserError } from './problems';

export const OPERATORS = ['=', '!=', '=~', '!~'] as const;

/** YAML and hand-written JSON leave `200` or `true` unquoted where text is meant. */
export const text = z.union([z.string(), z.int().transform(String), z.boolean().transform(String)], {
  error: 'Expected text; put long numbers such as build ids in quotes',
});

/** One value or a list of them. */
export const textList = z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(text)).default([]);

export const filterSchema = z.object({
  label: z.string(),
  operator: z.enum(OPERATORS).default('='),
  /** Alternatives: `=` and `=~` need one to match, `!=` and `!~` none. With no values the filter is unset. */
  values: textList,
});
export type Filter = z.output<typeof filterSchema>;

/** Reads `Verb=LIST`, `Verb!=GET`, `Resource=~pods|nodes` or `Scope!~cluster`. */
export function parseFilter(expression: string): Filter {
  const [, label, sign, value] = /^([^=!]+)(=~|!~|!=|=)(.*)$/s.exec(expression) ?? [];
  const operator = OPERATORS.find((known) => known === sign);
  if (!operator) {
    throw new UserError(
      `"${expression}" is not a filter. Write label=value, label!=value, label=~regex or label!~regex.`
    );
  }
  return { label: label.trim(), operator, values: [value.trim().replace(/^"(.*)"$/s, '$1')] };
}

/** For refusing a bad pattern where it is typed, and not only once it is used. */
export function withValidPatterns(filter: Filter): Filter {
  compileFilters([filter]);
  return filter;
}

export function formatFilter({ label, operator, values }: Filter): string {
  return `${label}${operator}${values.join('|')}`;
}

export function isSet(filter: Filter): boolean {
  return filter.label !== '' && filter.values.length > 0;
}

/** A test for all the filters at once. Patterns match whole values, as in Prometheus. */
export function compileFilters(filters: Filter[]): (labels: Labels) => boolean {
  const tests = filters.filter(isSet).map(({ label, operator, values }) => {
    const matches = operator.endsWith('~') ? matchesAny(values) : (value: string) => values.includes(value);
    return (labels: Labels) => matches(labelValue(labels, label)) !== operator.startsWith('!');
  });
  return (labels) => tests.every((test) => test(labels));
}

function matchesAny(patterns: string[]): (value: string) => boolean {
  const compiled = patterns.map(compilePattern);
  return (value) => compiled.some((pattern) => pattern.matches(value));
}
