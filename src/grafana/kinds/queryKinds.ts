import { UserError } from '../../model/problems';
import { changes } from './changes';
import { check } from './check';
import { choices } from './choices';
import { compare } from './compare';
import { descheduler } from './descheduler';
import { health } from './health';
import { incidents } from './incidents';
import { profile } from './profile';
import type { QueryKind } from './queryKind';
import { names, runs, slo } from './tables';
import { trend } from './trend';

/** In the order that the editor offers them. */
export const QUERY_KINDS: QueryKind[] = [
  trend,
  health,
  incidents,
  changes,
  check,
  compare,
  profile,
  slo,
  runs,
  names,
  descheduler,
  choices,
];

export function kindNamed(name: string): QueryKind {
  const found = QUERY_KINDS.find(({ kind }) => kind === name);
  if (!found) {
    const known = QUERY_KINDS.map(({ kind }) => kind).join(', ');
    throw new UserError(`There is no query kind "${name}". These exist: ${known}.`);
  }
  return found;
}
