/** The one order of findings and incidents. Every view shows them in it. */
import { sort } from 'd3-array';
import { isChange, type Change, type Finding, type Verdict } from '../../model/finding';
import { STATUSES, type Incident, type Member } from '../incident';

export const VERDICTS: Verdict[] = ['regression', 'change', 'improvement'];

/** A series that comes or goes ranks with a change of a tenth. */
const PRESENCE_MAGNITUDE = 0.1;
/** A throughput that falls to nothing ranks with a hundredfold loss. */
const STANDSTILL_MAGNITUDE = Math.log(100);

/** Halving is as large a change as doubling. So is leaving zero, which has no ratio. Decisions store this number. */
export function magnitudeOf(finding: Finding): number {
  return isChange(finding) ? magnitudeOfChange(finding) : PRESENCE_MAGNITUDE;
}

export function magnitudeOfChange({ before, after, verdict }: Pick<Change, 'before' | 'after' | 'verdict'>): number {
  if (after === 0 && verdict === 'regression') {
    return STANDSTILL_MAGNITUDE;
  }
  return before * after > 0 ? Math.abs(Math.log(after / before)) : Math.LN2;
}

export function mostTellingFirst<M extends Member>(members: M[]): M[] {
  return sort(
    members,
    ({ verdict }) => verdict === 'improvement',
    ({ status }) => STATUSES.indexOf(status),
    ({ verdict }) => VERDICTS.indexOf(verdict),
    (member) => !(isChange(member) && member.sloAtRisk),
    // A count that leaves zero, often by a hair, only goes with the others.
    (member) => isChange(member) && member.delta === null,
    (member) => -magnitudeOf(member)
  );
}

export function mostUrgentFirst(incidents: Incident[]): Incident[] {
  return sort(
    incidents,
    ({ status }) => STATUSES.indexOf(status),
    ({ sloAtRisk }) => !sloAtRisk,
    ({ verdict }) => VERDICTS.indexOf(verdict),
    ({ members }) => -magnitudeOf(members[0])
  );
}
