/** What a group of decided findings says as a whole: its status, verdict, title and range. */
import { min } from 'd3-array';
import { TUNING } from '../analysis/tuning';
import { isChange, isFiring } from '../model/finding';
import { fullKey } from '../model/series';
import type { Settings } from '../model/settings';
import { headlineFirst } from './decide/urgency';
import type { Group } from './group';
import type { Incident, Member } from './incident';
import { sharedRange } from './suspects/range';
import { summaryOf, titleOf } from './title';

/** `memberWithId` finds the members of all incidents. */
export function describeIncident(
  { id, original, ...group }: Group<Member>,
  memberWithId: Map<string, Member>,
  settings: Settings
): Incident {
  const members = headlineFirst(group.members);
  const [headline] = members;
  const { status, verdict, decision } = headline;
  const jobs = [...new Set(members.map(({ job }) => job))].sort();
  const undone = memberWithId.get(headline.undoes ?? '');
  const undoes = undone && undone.incident !== id ? { id: undone.incident, since: undone.firstRun.start } : undefined;
  const summary = summaryOf(members);
  return {
    id,
    status,
    verdict,
    summary,
    title: titleOf(summary, jobs, undoes?.since),
    undoes,
    isRetired: Boolean(headline.isRetired),
    jobs,
    members,
    seriesCount: new Set(members.map(fullKey)).size,
    original,
    ...sharedRange(headlineFirst(original), settings),
    candidates: [],
    sloAtRisk: isChange(headline) && status !== 'recovered' ? headline.sloAtRisk : undefined,
    decision,
    reopened: status === 'open' && decision !== undefined && decision.status !== 'open',
    firing: isNotifying(members),
  };
}

/** One notification covers all the members. It outlasts a recovery while a relapse would still be part of it. */
function isNotifying(members: Member[]): boolean {
  const agedAt = min(members, ({ alert }) => (alert?.reason === 'aged-out' ? alert.resolvedRun?.start : undefined));
  // What joins after the notification has aged out does so quietly.
  const firesInTime = (member: Member) =>
    isFiring(member) && (member.alert?.firedRun.start ?? 0) <= (agedAt ?? Infinity);
  const mayRelapse = ({ alert, decision, lastEvent }: Member) =>
    !decision && alert?.reason === 'recovered' && lastEvent.runsAgo < TUNING.relapseRuns;
  return members.some((member) => firesInTime(member) || mayRelapse(member));
}
