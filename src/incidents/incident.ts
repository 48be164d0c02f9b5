/** Findings as incidents: grouped, named, and with people's decisions applied. */
import { greatest, least, max, rollups, sort, sum } from 'd3-array';
import type { Settings } from '../model/settings';
import { commitRangeLink } from '../series/links';
import { isSameSeries } from '../series/series';
import { groupsOf, hasGrown, idOf, wasSeen, type Decision } from './decisions';
import { isFiring, STATUSES, type Difference, type RunRef, type Status, type Verdict } from './finding';
import type { Findings } from './findings';
import { groupMembers, isChange, isDrift, RELAPSE_RUNS, symptomOf, type Group, type Member } from './group';
import type { Candidate } from './rank';
import { magnitudeOf, titleOf } from './title';

export interface Incident {
  id: string;
  status: Status;
  title: string;
  verdict: Verdict;
  jobs: string[];
  /** The worst first. Their `status` follows the incident's. */
  members: Member[];
  /** Those of its first appearance. The rest came with a relapse. */
  onset: Member[];
  /** The start of its first bad run: for a drift, where the climb began. */
  since: number;
  /** The cause lies after `good`, up to `bad`: what all members' ranges share. The two may be of different jobs. */
  range: { good: RunRef; bad: RunRef; afterCommit?: string; upToCommit?: string; inferred: boolean; link?: string };
  /** Likeliest first. Empty without a repository. */
  candidates: Candidate[];
  differences: Array<Difference & { job: string }>;
  sloAtRisk?: string;
  decision?: Decision;
  /** It was decided, and has got worse since. */
  reopened: boolean;
  /** Its one notification is out, and not yet resolved. */
  firing: boolean;
}

export interface Judgement {
  /** Most urgent first. */
  incidents: Incident[];
  /** Every change and presence, with its incident and its final status. */
  members: Member[];
  /** The decisions that are about none of them. */
  unmatched: Decision[];
}

/** Leaves `findings` as they are, since they may be stored ones. */
export function judgeFindings(findings: Findings[], decisions: Decision[], settings: Settings): Judgement {
  const members: Member[] = findings
    .flatMap(({ changes, presences }) => [...changes, ...presences])
    .map((member) => ({ ...member }));
  const incidents = groupMembers(members.filter(({ isReturn }) => !isReturn)).map((group) =>
    toIncident(group, settings)
  );
  const unmatched = decisions.filter((decision) => {
    const meant = groupsOf(decision, incidents);
    meant.forEach((incident, index) => Object.assign(incident, { decision }, index === 0 && { id: decision.id }));
    return meant.length === 0;
  });
  // Newest first, since a further step reopens nothing once it is decided itself.
  incidents.toReversed().forEach((incident) => decide(incident, members));
  for (const back of members.filter(({ isReturn }) => isReturn)) {
    const isEarlier = (other: Member) =>
      !other.isReturn &&
      other.firstRun.start < back.firstRun.start &&
      isChange(other) === isChange(back) &&
      isSameSeries(other, back);
    back.incident = greatest(members.filter(isEarlier), ({ firstRun }) => firstRun.start)?.incident ?? idOf(back);
  }
  const ordered = sort(
    incidents,
    ({ status }) => STATUSES.indexOf(status),
    ({ sloAtRisk }) => !sloAtRisk,
    ({ verdict }) => VERDICTS.indexOf(verdict),
    (incident) => -harmOf(incident)
  );
  return { incidents: ordered, members, unmatched };
}

const VERDICTS: Verdict[] = ['regression', 'change', 'improvement'];

/** Size counts most, then how many jobs it is in, then how many series. */
function harmOf({ members, verdict, jobs }: Incident): number {
  const leading = members.filter((member) => member.verdict === verdict);
  return (max(leading, magnitudeOf) ?? 0) * Math.sqrt(jobs.length) * (1 + Math.log10(leading.length) / 2);
}

function toIncident({ members: group, onset }: Group, settings: Settings): Incident {
  const members = sort(
    group,
    ({ status }) => status === 'recovered',
    ({ verdict }) => VERDICTS.indexOf(verdict),
    (member) => -magnitudeOf(member)
  );
  // An improvement that came with a regression does not keep it open.
  const [{ verdict }] = members.some(({ verdict: each }) => each !== 'improvement')
    ? members.filter((each) => each.verdict !== 'improvement')
    : members;
  const leading = members.filter((member) => member.verdict === verdict);
  const status =
    (['open', 'accepted'] as const).find((each) => leading.some((member) => member.status === each)) ?? 'recovered';
  const [anchor] = sort(
    members,
    (member) => member.verdict === 'improvement',
    // By when it could be known: a long run that began earlier must not rename what was already told.
    ({ confirmedRun }) => confirmedRun.end ?? confirmedRun.start,
    symptomOf
  );
  // A drift's causes are spread over its length, so its fainter members do not narrow it, and no one difference explains it.
  const drift = members.find((member) => isDrift(member) && onset.includes(member));
  const telling = drift ? [] : mostTellingFirst(onset);
  const range = rangeOf(drift ? [drift] : telling, settings);
  const jobs = [...new Set(members.map(({ job }) => job))].sort();
  const atRisk = leading.filter(isChange).find((change) => change.sloAtRisk && change.status !== 'recovered');
  return {
    ...{ id: idOf(anchor), status, verdict, jobs, members, onset, candidates: [], reopened: false, firing: false },
    title: titleOf(
      leading.filter((member) => status === 'recovered' || member.status !== 'recovered'),
      members
    ),
    range,
    since: (drift?.firstRun ?? range.bad).start,
    differences: jobs.flatMap(
      (job) =>
        telling.find((member) => member.job === job)?.suspects.differences.map((each) => ({ job, ...each })) ?? []
    ),
    sloAtRisk: atRisk?.sloAtRisk,
  };
}

/** Those whose range most others share, and among them the narrowest: one early straggler must not place the incident. */
function mostTellingFirst(members: Member[]): Member[] {
  const ranges = rollups(
    members,
    ({ length }) => length,
    ({ suspects }) => suspects.good.start,
    ({ suspects }) => suspects.bad.start
  );
  const support = (at: number) =>
    sum(ranges, ([good, ends]) => sum(ends, ([bad, count]) => (good < at && at <= bad ? count : 0)));
  const moment = greatest(new Set(members.map(({ suspects }) => suspects.bad.start)), support) ?? NaN;
  return sort(
    members,
    ({ suspects: { good, bad } }) => !(good.start < moment && moment <= bad.start),
    ({ suspects: { good, bad } }) => bad.start - good.start
  );
}

/** Commits are ordered by the runs that tested them, so only jobs on one line of releases narrow each other's range. */
function rangeOf(telling: Member[], settings: Settings): Incident['range'] {
  const lineOf = ({ firstRun }: Member) => /^v?\d+\.\d+/.exec(firstRun.version ?? '')?.[0];
  const withCommits = telling.filter(({ suspects }) => suspects.good.commit && suspects.bad.commit);
  const usable = withCommits.length > 0 ? withCommits : telling;
  let { good, bad } = usable[0].suspects;
  for (const { suspects } of usable.filter((member) => lineOf(member) === lineOf(usable[0]))) {
    if (suspects.good.start < bad.start && good.start < suspects.bad.start) {
      good = greatest([good, suspects.good], ({ start }) => start) ?? good;
      bad = least([bad, suspects.bad], ({ start }) => start) ?? bad;
    }
  }
  const link = good.commit === bad.commit ? undefined : commitRangeLink(good, bad, settings);
  return { good, bad, afterCommit: good.commit, upToCommit: bad.commit, inferred: false, link };
}

/** Gives the incident and its members their final status. A decided one raises no alert. */
function decide(incident: Incident, all: Member[]): void {
  const { members } = incident;
  const decision = incident.decision?.status === 'open' ? undefined : incident.decision;
  const open = members.filter(({ status, verdict }) => status === 'open' && verdict !== 'improvement');
  const isKnown = decision?.status === 'known';
  const hasGrownItself = decision !== undefined && open.some((member) => hasGrown(decision, member));
  const worsens = (earlier: Member) => (later: Member) =>
    later.status === 'open' &&
    later.firstRun.start > earlier.firstRun.start &&
    !wasSeen(decision, later) &&
    isSameSeries(later, earlier) &&
    later.verdict === 'regression';
  incident.reopened = hasGrownItself || (isKnown && open.some((member) => all.some(worsens(member))));
  const decided = incident.reopened ? undefined : decision?.status;
  if (decided && (incident.status !== 'recovered' || decided === 'ignored')) {
    incident.status = decided;
  }
  for (const member of members) {
    member.incident = incident.id;
    // A further step is an incident of its own, and tells of itself.
    const isSilenced = decided || (incident.reopened && !hasGrownItself);
    member.alerts = isSilenced ? member.alerts.filter(({ resolvedRun }) => resolvedRun) : member.alerts;
    if (decided && (member.status === 'open' || decided === 'ignored')) {
      Object.assign(
        member,
        { status: decided },
        isChange(member) && { accepted: decided === 'accepted', reason: decision?.note }
      );
    }
  }
  // What joins after the notification has aged out does so quietly.
  const alerts = members.flatMap((member) => member.alerts);
  const agedAt = Math.min(
    ...alerts.flatMap(({ reason, resolvedRun }) => (reason === 'aged-out' && resolvedRun ? resolvedRun.start : []))
  );
  const mayRelapse = ({ alerts: own, settled }: Member) =>
    own.at(-1)?.reason === 'recovered' && (settled?.runsAgo ?? 0) < RELAPSE_RUNS;
  incident.firing =
    (!decision && members.some(mayRelapse)) ||
    alerts.some((alert) => isFiring({ alerts: [alert] }) && (hasGrownItself || alert.firedRun.start <= agedAt));
}
