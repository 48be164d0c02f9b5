/** Decide: the one place where people's decisions are applied. It gives each finding its status, and ends its alert. */
import { group } from 'd3-array';
import { TUNING } from '../../analysis/tuning';
import { isOfIncident, type Decision, type IncidentDecision, type PastDecision } from '../../model/decision';
import { isChange, isFiring, type Finding, type JobFindings } from '../../model/finding';
import { orderOf } from '../../model/run';
import { fullKey, type SeriesRef } from '../../model/series';
import type { Group } from '../group';
import { isOpen, type Member } from '../incident';
import { compilePastDecisions, groupsOf, hasMember, symptomIn, wasSeen } from './match';
import { isClearlyLarger, magnitudeOf, magnitudeOfChange } from './urgency';

/** Also gives the `unmatched` decisions, which are about no incident. */
export function decide(groups: Group[], decisions: Decision[], jobs: JobFindings[]) {
  const decisionOf = new Map<Group, IncidentDecision>();
  const unmatched = decisions.filter(isOfIncident).filter((decision) => {
    const meant = groupsOf(decision, groups);
    meant.forEach((each) => decisionOf.set(each, decision));
    return meant.length === 0;
  });
  const pastDecisionOf = compilePastDecisions(decisions.filter((each): each is PastDecision => !isOfIncident(each)));
  const jobOf = new Map(jobs.map((findings) => [findings.job, findings]));
  const members = new Map<string, Member>();
  const ids = new Set<string>();

  const decided = groups.map((own): Group<Member> => {
    const decision = decisionOf.get(own);
    // An incident that was decided under another id, from another view or an earlier release, keeps that id.
    const isRenamed = decision && !ids.has(decision.id) && !groups.some((each) => hasMember(each, decision.id));
    const id = isRenamed ? decision.id : own.id;
    ids.add(id);
    const toMember = (finding: Finding) => {
      // A decision covers a relapse that its author could see.
      const inherited = members.get(finding.relapse?.of ?? '')?.decision;
      const past = pastDecisionOf(finding, jobOf.get(finding.job) as JobFindings);
      const member = applied(finding, id, decision ?? (wasSeen(inherited, finding) ? inherited : past));
      members.set(finding.id, member);
      return member;
    };
    const [all, original] = [own.members.map(toMember), new Set(own.original)];
    return { id, members: all, original: all.filter((_, index) => original.has(own.members[index])) };
  });
  reopenWorsened(decided.flatMap((each) => each.members));
  return { groups: decided, unmatched };
}

function applied(finding: Finding, incident: string, decision?: Decision): Member {
  const holds = decision && decision.status !== 'open' && !hasGrown(finding, decision);
  const isOver = finding.recovery && !(holds && decision.status === 'ignored');
  return {
    ...finding,
    incident,
    decision,
    status: isOver ? 'recovered' : holds ? decision.status : 'open',
    // A decision ends an alert, but what fired and resolved before it is history. What was accepted ahead never fired.
    alert: holds && (isFiring(finding) || !isOfIncident(decision)) ? undefined : finding.alert,
  };
}

/**
 * A decision is about the size that its author saw. A job that joined later reopens nothing, since the same cause may
 * simply affect it more.
 */
function hasGrown(finding: Finding, decision: Decision): boolean {
  if (!isChange(finding) || finding.verdict === 'improvement' || 'run' in decision) {
    return false;
  }
  const { jobs, symptoms } = isOfIncident(decision) ? decision : { jobs: undefined, symptoms: undefined };
  // A decision that records no size is taken to be about the change as it was first measured.
  const firstLooks = finding.growth.slice(0, 1 + TUNING.measuringRuns / TUNING.lookEvery);
  const asOf = Date.parse(decision.asOf ?? ('before' in decision ? decision.before : '') ?? '');
  const { after } = finding.growth.findLast(({ time }) => time <= asOf) ?? firstLooks[firstLooks.length - 1];
  const seen = symptoms?.[symptomIn(finding)] ?? magnitudeOfChange({ ...finding, after });
  const wasThere = jobs?.includes(finding.job) ?? true;
  return wasThere && isClearlyLarger(magnitudeOf(finding), seen);
}

/** A further step is an incident of its own, and sends the message. It also reopens a known one, until either is decided. */
function reopenWorsened(members: Member[]): void {
  const openOf = group(
    members.filter((member) => isOpen(member) && member.verdict === 'regression'),
    fullKey
  );
  for (const known of members.filter(({ status, verdict }) => status === 'known' && verdict !== 'improvement')) {
    const worsens = (later: Member) =>
      orderOf(later.firstRun) > orderOf(known.firstRun) && !wasSeen(known.decision, later);
    known.status = openOf.get(fullKey(known))?.some(worsens) ? 'open' : 'known';
  }
}

/** Gives the known incident of a series. Its breach of an SLO then fails no gate and raises no alert. */
export function compileKnown(members: Member[]): (series: SeriesRef) => string | undefined {
  const known = members.filter(({ status, verdict }) => status === 'known' && verdict !== 'improvement');
  const incidents = new Map(known.map((member) => [fullKey(member), member.incident]));
  return (series) => incidents.get(fullKey(series));
}
