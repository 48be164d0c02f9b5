/** Which findings one cause explains. Their ranges must overlap, and their evidence agree: a wrong merge is worse than a missed one. */
import { greatest, groups, min, sort } from 'd3-array';
import { fingerprint } from '../model/fingerprint';
import { NODE_GROUP } from '../model/labels';
import type { Change } from './change';
import type { Presence } from './presence';

export type Member = Change | Presence;

export const isChange = (member: Member): member is Change => 'shape' in member;
export const isDrift = (member: Member) => isChange(member) && member.shape === 'drift';

const moveOf = (member: Member) => (isChange(member) ? Math.sign(member.after - member.before) : member.kind);

/** What moved and which way, in whatever job. Ids and decisions hold it, so it never changes. */
export const symptomOf = (member: Member) =>
  fingerprint([member.metric, member.labels, member.stat, moveOf(member)]).slice(0, 8);

/** Looser than a symptom: any stat or node group, and any test's file of that measurement. */
function subjectOf(member: Member): string {
  const { [NODE_GROUP]: _, ...labels } = member.labels;
  return JSON.stringify([member.metric.split('_')[0], labels, moveOf(member), member.firstRun.repo]);
}

/** Drifts are one where they share this much of the shorter. Less joins trends that merely touch. */
const SHARED_DRIFT = 0.5;

interface Cluster {
  members: Member[];
  /** What the reaches of all its members share. */
  reach: Member['reach'];
  /** Its members' jobs and subjects. Another cluster that has one of them is evidence of the same cause. */
  marks: Set<string>;
}

/**
 * What comes back within so many runs of its recovery is the same incident, whose notification stays open that long.
 * Longer tells of a flapping cause less often, and of every recovery later.
 */
export const RELAPSE_RUNS = 10;

export interface Group {
  /** The members of its first appearance, which say when it began. */
  onset: Member[];
  members: Member[];
}

export function groupMembers(members: Member[]): Group[] {
  const all: Group[] = [];
  const recovered = new Map<string, { member: Member; group: Group }>();
  const keyOf = (member: Member) => member.job + symptomOf(member);
  for (const onset of sort(byRange(members), (each) => min(each, ({ firstRun }) => firstRun.start))) {
    const worse = onset.filter(({ verdict }) => verdict !== 'improvement');
    const origins = worse.flatMap((member) => {
      const earlier = recovered.get(keyOf(member));
      const pause = (earlier?.member.settled?.runsAgo ?? Infinity) - member.confirmedRunsAgo;
      return earlier && pause <= RELAPSE_RUNS ? earlier.group : [];
    });
    const isRelapse = origins.length > 0 && origins.length >= worse.length / 2;
    const group = isRelapse ? origins[0] : all[all.push({ onset, members: [] }) - 1];
    group.members.push(...onset);
    onset.forEach((member) =>
      member.recoveredRun ? recovered.set(keyOf(member), { member, group }) : recovered.delete(keyOf(member))
    );
  }
  return all;
}

function byRange(members: Member[]): Member[][] {
  const alone = members.map((member) => ({
    members: [member],
    reach: member.reach,
    marks: new Set([member.job, subjectOf(member)]),
  }));
  // One symptom is followed across jobs first. That narrows its range, and parts two causes that one job met in one run.
  const threads = groups(alone, ({ members: [member] }) => symptomOf(member) + member.firstRun.repo).flatMap(
    ([, same]) => gather(same, (a, b) => !a.members.some(({ job }) => b.marks.has(job)))
  );
  return gather(threads.map(pinned), mayShareCause).map((cluster) => cluster.members);
}

function mayShareCause(a: Cluster, b: Cluster): boolean {
  const common = [...b.marks].filter((mark) => a.marks.has(mark));
  const isJob = (mark: string) => b.members.some(({ job }) => job === mark);
  return common.length > 0 && !((hasOwnCause(a, b) || hasOwnCause(b, a)) && common.every(isJob));
}

/** These follow the code, so a job's range may hold their change by chance. */
const CODE_KEYS = ['version', 'release'];

/** All of `own` came with a difference, such as a node image, that `other` did without in some further job. */
function hasOwnCause(own: Cluster, other: Cluster): boolean {
  const has = ({ suspects }: Member, key: string) => suspects.differences.some((each) => each.key === key);
  return own.members[0].suspects.differences.some(
    ({ key }) =>
      !CODE_KEYS.includes(key) &&
      own.members.every((member) => has(member, key)) &&
      other.members.some((member) => !own.marks.has(member.job) && !has(member, key))
  );
}

/** Where several jobs agree on a range as it was measured, it needs no slack. */
function pinned(thread: Cluster): Cluster {
  const suspects = thread.members.map((member) => member.suspects);
  const reach: Cluster['reach'] = [
    Math.max(...suspects.map(({ good }) => good.start)),
    Math.min(...suspects.map(({ bad }) => bad.start)),
  ];
  return suspects.length > 1 && reach[0] < reach[1] ? { ...thread, reach } : thread;
}

/** The narrowest go first, since they say most about when; a vague one then joins one that began with it, or the largest. */
function gather(parts: Cluster[], agree: (a: Cluster, b: Cluster) => boolean): Cluster[] {
  let clusters: Cluster[] = [];
  for (const part of sort(parts, widthOf)) {
    const fitting = (joined: Cluster) =>
      clusters.filter((cluster) => overlap(cluster, joined) && agree(cluster, joined));
    let joined = part;
    // A part may bridge clusters that had nothing in common.
    for (
      let host;
      (host = greatest(fitting(joined), (cluster) => cluster.members.length * (beganWith(cluster, part) ? 1e6 : 1)));
    ) {
      const taken = host;
      clusters = clusters.filter((cluster) => cluster !== taken);
      joined.marks.forEach((mark) => taken.marks.add(mark));
      taken.members.push(...joined.members);
      joined = { ...taken, reach: shared(taken, joined) };
    }
    clusters.push(joined);
  }
  return clusters;
}

function beganWith(cluster: Cluster, { members: [{ job, firstRun }] }: Cluster): boolean {
  return cluster.members.some((member) => member.job === job && member.firstRun.id === firstRun.id);
}

const widthOf = ({ reach: [after, upTo] }: Pick<Cluster, 'reach'>) => upTo - after;

const shared = ({ reach: a }: Cluster, { reach: b }: Cluster): Cluster['reach'] => [
  Math.max(a[0], b[0]),
  Math.min(a[1], b[1]),
];

function overlap(a: Cluster, b: Cluster): boolean {
  const drifts = isDrift(a.members[0]);
  const needed = drifts ? SHARED_DRIFT * Math.min(widthOf(a), widthOf(b)) : 0;
  return drifts === isDrift(b.members[0]) && widthOf({ reach: shared(a, b) }) > needed;
}
