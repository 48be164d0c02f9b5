/** An id names a finding by when it was confirmed, what moved and where. An incident has the id of its first member. */
import { INCIDENT_ID } from '../model/decision';
import { isChange, type Change, type Finding, type Presence } from '../model/finding';
import { fingerprint } from '../model/fingerprint';
import type { Run } from '../model/run';
import type { SeriesRef } from '../model/series';
import { DAY_MS } from '../model/units';

type Move = SeriesRef & (Pick<Change, 'before' | 'after'> | Pick<Presence, 'kind'>);

export const moveOf = (move: Move) => ('kind' in move ? move.kind : Math.sign(move.after - move.before));

/** What moved and which way, in whatever job. People's decisions hold this digest, so it must never change. */
const symptomOf = (move: Move) => fingerprint([move.metric, move.labels, move.stat, moveOf(move)]).slice(0, 8);

/** The job is the source's own, so that an alias renames nothing. */
export function idOf(move: Move, { job, start }: Run): string {
  const minute = new Date(start).toISOString().slice(0, 16).replace(/[-:]/g, '').replace('T', '-');
  const place = parseInt(fingerprint(job).slice(0, 10), 16).toString(36).padStart(4, '0').slice(-4);
  return `${minute}-${symptomOf(move)}-${place}`;
}

export function parseId(id: string): { time: number; symptom: string; place?: string } | undefined {
  const [, minute, symptom, place] = INCIDENT_ID.exec(id) ?? [];
  const iso = minute?.replace(/(....)(..)(..)-(..)(..)/, '$1-$2-$3T$4:$5Z');
  return iso ? { time: Date.parse(iso), symptom, place } : undefined;
}

/** Other settings, or another release, can confirm a finding this much earlier or later. */
const FURTHEST_MS = 14 * DAY_MS;

/** How far a finding's confirmation is from the one that an id names. Undefined where the id cannot mean it. */
export function distanceFrom(id: string, finding: Finding): number | undefined {
  const [wanted, own] = [parseId(id), parseId(finding.id)];
  if (!wanted || !own || wanted.symptom !== own.symptom || (wanted.place ?? own.place) !== own.place) {
    return undefined;
  }
  const { suspects, recovery } = finding;
  const distance = Math.abs(own.time - wanted.time);
  const isWhileClimbing = isChange(finding) && finding.shape === 'drift' && wanted.time <= suspects.bad.start;
  const isInItsTime =
    suspects.good.start < wanted.time + 60_000 && wanted.time < (recovery?.confirmedRun.start ?? Infinity);
  return id === finding.id ? -1 : isInItsTime && (isWhileClimbing || distance <= FURTHEST_MS) ? distance : undefined;
}
