/** How a decision finds what it is about, and what it keeps of an incident so that it can. */
import { least, max, min, rollup } from 'd3-array';
import { acceptedBy, type Decision, type IncidentDecision, type PastDecision } from '../../model/decision';
import { isChange, type Finding, type JobFindings } from '../../model/finding';
import { orderOf } from '../../model/run';
import { compileSelector, type Selectable } from '../../model/selector';
import { fullKey } from '../../model/series';
import type { Settings } from '../../model/settings';
import type { Group } from '../group';
import { distanceFrom, parseId } from '../ids';
import { magnitudeOf } from './urgency';
import { TUNING } from '../../analysis/tuning';

/** The id of any member finds its group, as does an id that other settings, or an earlier release, gave to one. */
export function groupWithId<G extends Pick<Group, 'members'>>(id: string, all: G[]): G | undefined {
  const symptom = parseId(id)?.symptom ?? id;
  const alike = (group: G) => group.members.filter((member) => member.id.includes(symptom));
  return least(all, (group) => min(alike(group), (member) => distanceFrom(id, member)));
}

export const hasMember = ({ members }: Pick<Group, 'members'>, id: string) => members.some((each) => each.id === id);

export const wasSeen = (decision: Decision | undefined, { confirmedRun }: Finding) =>
  confirmedRun.start <= Date.parse(decision?.asOf ?? '');

const isDrift = ({ onset }: Finding) => onset.of === 'drift';

export const symptomIn = ({ id }: Finding) => parseId(id)?.symptom ?? '';

/** The groups that a decision is about: one, unless other settings or an added job have split it. */
export function groupsOf<G extends Group>(decision: IncidentDecision, all: G[]): G[] {
  const { id, jobs, repo, symptoms } = decision;
  const [from, to] = [Date.parse(decision.after ?? ''), Date.parse(decision.upTo ?? '')];
  const hasSymptom = (member: Finding) => symptoms?.[symptomIn(member)] !== undefined;
  const exact = all.find((group) => hasMember(group, id));
  if (exact) {
    // A further step of the same series, or a step during a drift, never was a part of it.
    const series = new Set(exact.members.map(fullKey));
    const wasPart = (member: Finding) =>
      member.onset.after < to &&
      member.onset.upTo > from &&
      hasSymptom(member) &&
      jobs?.includes(member.job) &&
      wasSeen(decision, member) &&
      !series.has(fullKey(member)) &&
      isDrift(member) === isDrift(exact.members[0]);
    return all.filter((group) => group === exact || group.original.some(wasPart));
  }
  const isMeant = (member: Finding) =>
    orderOf(member.suspects.good) < to &&
    Math.max(member.onset.upTo, orderOf(member.suspects.bad)) > from &&
    hasSymptom(member) &&
    (repo ?? member.firstRun.repo) === member.firstRun.repo;
  const isInJobs = ({ members }: G) => !jobs || members.some(({ job }) => jobs.includes(job));
  const alike = all.filter(({ members }) => members.some(isMeant));
  // Only in a view without the decision's own jobs is another job's part of the incident taken for it.
  const meant = alike.some(isInJobs) ? alike.filter(isInJobs) : alike;
  const named = meant.length > 0 ? undefined : groupWithId(id, all.filter(isInJobs));
  return named ? [named] : meant;
}

export function evidenceOf({
  original,
  members,
}: Group): Pick<IncidentDecision, 'repo' | 'after' | 'upTo' | 'symptoms'> {
  const magnitudes = rollup(members, (same) => Number((max(same, magnitudeOf) ?? 0).toFixed(3)), symptomIn);
  return {
    repo: original[0].firstRun.repo,
    after: new Date(max(original, ({ onset }) => onset.after) ?? NaN).toISOString(),
    upTo: new Date(min(original, ({ onset }) => onset.upTo) ?? NaN).toISOString(),
    symptoms: Object.fromEntries(magnitudes),
  };
}

/** Gives the decision about the past that covers a finding. A group of series is covered when all its parts are. */
export function compilePastDecisions(decisions: PastDecision[]) {
  const compiled = decisions.map((decision) => ({ decision, selects: compileSelector(decision) }));
  return (finding: Finding, { sourceJobs, acceptedRuns }: JobFindings): PastDecision | undefined => {
    const [good, bad] = [orderOf(finding.suspects.good), orderOf(finding.suspects.bad)];
    const lastGood = good - (isChange(finding) && finding.shape === 'drift' ? TUNING.driftSlack * (bad - good) : 0);
    const inTime = compiled.filter(({ decision: { run, before } }) =>
      run === undefined ? orderOf(finding.firstRun) < Date.parse(before ?? '') : lastGood < acceptedRuns[run]
    );
    const covering = (finding.parts ?? [{ ...finding, sourceJobs }]).map(
      (part) => inTime.findLast(({ selects }) => selects(part))?.decision
    );
    return covering.includes(undefined) ? undefined : covering[0];
  };
}

/** Gives the decisions that name a run as the start of a new level, for a series with these parts. */
export function compileAcceptedRuns(settings: Settings): (parts: Selectable[]) => PastDecision[] {
  const compiled = acceptedBy(settings).map((decision) => ({ decision, selects: compileSelector(decision) }));
  return (parts) => compiled.flatMap(({ decision, selects }) => (parts.every(selects) ? decision : []));
}
