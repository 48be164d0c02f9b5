/** What people have decided about incidents, and how an id or a decision finds its incident again. */
import { least, max, min, rollup } from 'd3-array';
import * as z from 'zod';
import { isObject } from '../formats/fields';
import { text } from '../model/filter';
import { webAddress } from '../model/settings';
import { DAY_MS } from '../model/units';
import { symptomOf, type Group, type Member } from './group';
import { magnitudeOf } from './title';

export const DECISIONS = ['known', 'accepted', 'ignored', 'open'] as const;

const time = z.iso.datetime({ offset: true });

const decisionSchema = z.strictObject({
  id: text,
  status: z.enum(DECISIONS),
  /** For whoever reads the file. */
  title: text.optional(),
  link: webAddress.optional(),
  note: text.optional(),
  jobs: z.array(text).optional(),
  /** With `symptoms`, these find the incident where the member that gave it its id is not selected. */
  after: time.optional(),
  upTo: time.optional(),
  /** The start of the newest run that its author could see. */
  asOf: time.optional(),
  /** Each with its magnitude when the decision was made. */
  symptoms: z.record(z.string(), z.number()).optional(),
});
export type Decision = z.output<typeof decisionSchema>;

/** People leave `link:` to fill in later. */
const withoutEmpty = (given: unknown) =>
  isObject(given) ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) : given;

/** A file or a section whose lines are all commented out arrives as null. */
export const triageSchema = z.preprocess(
  (given) => given ?? {},
  z.strictObject({
    decisions: z.preprocess((given) => given ?? [], z.array(z.preprocess(withoutEmpty, decisionSchema))),
  })
);

/** When a member was confirmed, and its symptom. Later runs change neither, and any member's id finds its incident. */
export function idOf(member: Member): string {
  const minute = new Date(member.confirmedRun.start).toISOString().slice(0, 16);
  return `${minute.replace(/[-:]/g, '').replace('T', '-')}-${symptomOf(member)}`;
}

/** Other settings can move a confirmation by this much. More could take a series' next change for the same one. */
const ID_SLACK_MS = 14 * DAY_MS;

/** The group that holds the member that an id was made from. */
export function groupWithId<G extends Group>(id: string, all: G[]): G | undefined {
  const [, day, minute, symptom] = /^(\d{8})-(\d{4})-(\w+)/.exec(id.trim()) ?? [];
  const confirmed = Date.parse(`${day}T${minute}Z`.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)/, '$1-$2-$3T$4:'));
  const sightings = all.flatMap((group) =>
    group.members
      .filter((member) => symptomOf(member) === symptom && member.reach[0] <= confirmed)
      .map(({ confirmedRun }) => ({ group, off: Math.abs(confirmedRun.start - confirmed) }))
  );
  return least(
    sightings.filter(({ off }) => off <= ID_SLACK_MS),
    ({ off }) => off
  )?.group;
}

/** The groups that a decision is about: one, unless later runs have split it. */
export function groupsOf<G extends Group>({ id, jobs, after, upTo, symptoms }: Decision, all: G[]): G[] {
  const [from, to] = [Date.parse(after ?? ''), Date.parse(upTo ?? '')];
  const isMeant = (member: Member) =>
    member.reach[0] < to && member.reach[1] > from && symptoms?.[symptomOf(member)] !== undefined;
  const overlapping = all.filter(({ members }) => members.some(isMeant));
  // Another job's like change, days apart, would fit the id too.
  const isInJobs = ({ members }: Group) => !jobs || members.some(({ job }) => jobs.includes(job));
  const named = overlapping.length > 0 ? undefined : groupWithId(id, all.filter(isInJobs));
  return named ? [named] : overlapping;
}

/** What a decision keeps of an incident's members. */
export function evidenceOf({ onset, members }: Group): Pick<Decision, 'after' | 'upTo' | 'symptoms'> {
  const after = max(onset, ({ reach }) => reach[0]) ?? NaN;
  const upTo = min(onset, ({ reach }) => reach[1]) ?? NaN;
  const magnitudes = rollup(members, (same) => Number((max(same, magnitudeOf) ?? 0).toFixed(3)), symptomOf);
  return {
    after: new Date(after).toISOString(),
    upTo: new Date(upTo).toISOString(),
    symptoms: Object.fromEntries(magnitudes),
  };
}

/** By this factor and then this much more. Less would reopen an incident whose size was merely measured again. */
const WORSE = { factor: 1.3, plus: 0.03 };

/** A job that joined later has no earlier size, and may simply feel the cause more. */
export function hasGrown({ jobs, symptoms = {} }: Decision, member: Member): boolean {
  const wasThere = jobs?.includes(member.job) ?? true;
  return wasThere && magnitudeOf(member) > symptoms[symptomOf(member)] * WORSE.factor + WORSE.plus;
}

export const wasSeen = (decision: Decision | undefined, { confirmedRun }: Member) =>
  confirmedRun.start <= Date.parse(decision?.asOf ?? '');
