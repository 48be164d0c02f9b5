import type { ScopedVars } from '@grafana/data';
import { getTemplateSrv } from '@grafana/runtime';
import { literalPattern } from '../../model/pattern';

/** Splitting on it leaves the variables at the odd positions. */
const VARIABLE = /(\$\w+|\$\{[^${}]+\})/;
const ALL_VALUE = '$__all';

interface Expansion {
  values: string[];
  /** "All" is selected. `values` then holds the variable's options, unless it has a custom all value. */
  all: boolean;
  /** Not a known variable, or one with a format such as `${name:raw}`: its text is used as it comes. */
  verbatim: boolean;
}

function expandVariable(reference: string, scopedVars: ScopedVars): Expansion {
  let selected: string[] | undefined;
  const replaced = getTemplateSrv().replace(reference, scopedVars, (value: unknown) => {
    selected = [value].flat().map(String);
    return '';
  });
  const name = reference.replace(/^\$\{?|\}$/g, '');
  // The text tells "All" from every option ticked, and scoped values in repeated panels from both.
  const saysAll = getTemplateSrv().replace(`\${${name}:text}`, scopedVars) === 'All' && selected?.join() !== 'All';
  const values = selected ?? [replaced];
  const all = saysAll || values.includes(ALL_VALUE);
  return { values: all ? (selected ?? []).filter((value) => value !== ALL_VALUE) : values, all, verbatim: !selected };
}

function expandParts(text: string, scopedVars: ScopedVars): Expansion[] {
  return text
    .split(VARIABLE)
    .map((part, position) =>
      position % 2 === 1 ? expandVariable(part, scopedVars) : { values: [part], all: false, verbatim: true }
    )
    .filter(({ values, verbatim, all }) => all || !verbatim || values[0] !== '');
}

export function hasVariable(text: string): boolean {
  return VARIABLE.test(text);
}

/** Every text that this one stands for, or undefined if it stands for anything at all. */
export function expandValues(text: string, scopedVars: ScopedVars): string[] | undefined {
  if (!hasVariable(text)) {
    return [text];
  }
  const parts = expandParts(text, scopedVars);
  if (parts.some(({ all, values }) => all && (parts.length === 1 || values.length === 0))) {
    return undefined;
  }
  return parts
    .reduce((heads, { values }) => heads.flatMap((head) => values.map((value) => head + value)), [''])
    .filter((value) => value !== '');
}

/** A pattern in which each variable matches just its values, or undefined if it stands for anything at all. */
export function expandPattern(pattern: string, scopedVars: ScopedVars): string[] | undefined {
  if (!hasVariable(pattern)) {
    return [pattern];
  }
  const parts = expandParts(pattern, scopedVars);
  if (parts.length === 1 && parts[0].all) {
    return undefined;
  }
  if (parts.every(({ all, values }) => !all && values.join('') === '')) {
    return [];
  }
  const alternatives = ({ values, all, verbatim }: Expansion) =>
    all ? '.*' : verbatim ? values[0] : `(?:${values.map(literalPattern).join('|')})`;
  return [parts.map(alternatives).join('')];
}
