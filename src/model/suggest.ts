import { least } from 'd3-array';
import { distance } from 'fastest-levenshtein';

/** More names help the reader to find theirs, and make a message harder to read. */
const LISTED = 5;

/** A sentence to follow "There is no X.": the nearest known name or, where none is near, what there is. */
export function suggest(typed: string, known: string[]): string {
  const lower = typed.toLowerCase();
  const edits = (name: string) => distance(lower, name.toLowerCase());
  const isNear = (name: string) => edits(name) <= Math.max(2, typed.length / 3) || name.toLowerCase().includes(lower);
  const nearest = least(known.filter(isNear), edits);
  if (nearest !== undefined) {
    return `Did you mean "${nearest}"?`;
  }
  return known.length === 0 ? 'There are none.' : `There are: ${listSome(known)}.`;
}

export function listSome(names: string[]): string {
  const rest = names.length - LISTED;
  return names.slice(0, LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
