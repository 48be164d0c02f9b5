/** Filters as one line of text, `Verb=LIST, Resource=pods`, which is how a link hands a series to a dashboard. */
import { parseFilter, type Filter } from './filter';
import type { Labels } from './labels';
import { UserError } from './problems';

/** A run of anything but commas, or of double-quoted text in which `""` is a quote. */
const TERM = /(?:"[^"]*"|[^,"])+/g;
const QUOTED_LABEL = /^"((?:[^"]|"")*)"/;

export function parseFilterText(text: string): Filter[] {
  if (text.split('"').length % 2 === 0) {
    throw new UserError(`The filters ${text} have a quote that is never closed.`);
  }
  const terms = (text.match(TERM) ?? []).map((term) => term.trim());
  return terms.filter((term) => term !== '').map(parseTerm);
}

function parseTerm(term: string): Filter {
  const [, quotedLabel] = QUOTED_LABEL.exec(term) ?? [];
  const { label, operator, values } = parseFilter(term.replace(QUOTED_LABEL, 'label'));
  return { label: quotedLabel === undefined ? label : unescape(quotedLabel), operator, values: values.map(unescape) };
}

function unescape(text: string): string {
  return text.replaceAll('""', '"');
}

/** The text that `parseFilterText` reads back as an `=` filter for each label. */
export function formatFilterText(labels: Labels): string {
  return Object.entries(labels)
    .map(([name, value]) => `${quoteIf(/[,"=!]|^\s|\s$/, name)}=${quoteIf(/[,"]|^[\s~]|\s$/, value)}`)
    .join(', ');
}

function quoteIf(special: RegExp, text: string): string {
  return special.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
