/** The one order of findings and incidents. Every view shows them in it. */
import { sort } from 'd3-array';
import { TUNING } from '../../analysis/tuning';
import { isBroken, isChange, type Change, type Finding, type Verdict } from '../../model/finding';
import type { Quantity } from '../../model/table';
import { convert, dimensionOf } from '../../model/units';
import { STATUSES, type Incident, type Member } from '../incident';

const VERDICTS: Verdict[] = ['regression', 'measurement', 'change', 'improvement'];
const PRIORITIES = ['high', undefined, 'low'];

/** A throughput that falls to nothing ranks with a hundredfold loss. */
const STANDSTILL_MAGNITUDE = Math.log(100);

/** The absolute log ratio of the two levels. A change from zero counts as a doubling. Decisions store this number. */
export function magnitudeOf(finding: Finding): number {
  return isChange(finding) ? magnitudeOfChange(finding) : TUNING.presenceMagnitude;
}

export function magnitudeOfChange({ before, after, verdict }: Pick<Change, 'before' | 'after' | 'verdict'>): number {
  if (after === 0 && verdict === 'regression') {
    return STANDSTILL_MAGNITUDE;
  }
  return before * after > 0 ? Math.abs(Math.log(after / before)) : Math.LN2;
}

export const isClearlyLarger = (magnitude: number, than: number) =>
  magnitude > than * TUNING.regrowthFactor + TUNING.regrowthMargin;

/** About the least of each kind of quantity that a person would notice. */
const NOTICEABLE: Array<[amount: number, unit: string]> = [
  [10, 'ms'],
  [10, 'MiB'],
  [50, 'millicores'],
  [20, 'count'],
];

/** Combines relative and absolute size by adding that amount to both levels, so 1 → 4 calls is less than 200 → 300. */
export function sizeOfLevels({ before, after, unit }: Pick<Change, 'before' | 'after' | 'unit'>): number {
  const [least = 0] = NOTICEABLE.flatMap(([amount, own]) => convert(amount, own, unit) ?? []);
  const [from, to] = [before, after].map((level) => Math.abs(level) + least);
  return magnitudeOfChange({ before: from, after: to, verdict: 'regression' });
}

/** Latency and throughput rank first, then the use of resources, and last counts of calls. */
export function importanceOfQuantity({ unit, better }: Quantity): number {
  if (dimensionOf(unit) === 'time' || better === 'higher') {
    return 0;
  }
  return dimensionOf(unit) !== 'count' && better !== undefined ? 1 : 2;
}

const BY_SEVERITY: Array<(member: Member) => number | boolean> = [
  ({ priority }) => PRIORITIES.indexOf(priority),
  ({ verdict }) => VERDICTS.indexOf(verdict),
  (member) => !(isChange(member) ? member.sloAtRisk : isBroken(member)),
  (member) => !(isChange(member) && member.statedLimit),
  importanceOfQuantity,
  // Losing an improvement only restores an earlier level, so it ranks lower.
  ({ undoes }) => undoes !== undefined,
  (member) => (isChange(member) ? -sizeOfLevels(member) : 0),
];

/**
 * Orders an incident's members. The first is its headline, which gives it its title and verdict. That is the worst one,
 * unless the measurement broke or changed in most of them: the regressions are then more likely its side effects.
 */
export function headlineFirst<M extends Member>(members: M[]): M[] {
  const ofMeasurement = members.filter(({ verdict }) => verdict === 'measurement');
  const regressions = members.filter(({ verdict }) => verdict === 'regression');
  const isOfMeasurement =
    (ofMeasurement.length >= regressions.length || ofMeasurement.some(isBroken)) &&
    !regressions.some((member) => isChange(member) && member.sloAtRisk);
  const ordered = worstFirst(members);
  const isAsUrgent = ({ status, isRetired }: M) => status === ordered[0].status && isRetired === ordered[0].isRetired;
  return sort(ordered, (member) => !(isOfMeasurement && member.verdict === 'measurement' && isAsUrgent(member)));
}

/** An improvement that came with a regression does not keep it open, so improvements come last whatever their status. */
export function worstFirst<M extends Member>(members: M[]): M[] {
  return sort(
    members,
    ({ verdict }) => verdict === 'improvement',
    ({ isRetired }) => Boolean(isRetired),
    ({ status }) => STATUSES.indexOf(status),
    ...BY_SEVERITY
  );
}

export function mostUrgentFirst(incidents: Incident[]): Incident[] {
  const ofHeadline = BY_SEVERITY.map((key) => (incident: Incident) => key(incident.members[0]));
  return sort(
    incidents,
    ({ isRetired }) => isRetired,
    ({ status }) => STATUSES.indexOf(status),
    ({ verdict }) => verdict === 'improvement',
    ...ofHeadline
  );
}
