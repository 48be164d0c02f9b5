/**
 * The one way from a query to its verdicts. It has four steps, each from plain data to plain data:
 *
 * | Step   | Where             | Gives                                                                     |
 * | ------ | ----------------- | ------------------------------------------------------------------------- |
 * | Load   | `load.ts`         | A job's runs in order, and its series. Only this step reads anything      |
 * | Track  | `track/track.ts`  | Each series' findings: its changes, and where it appeared or vanished     |
 * | Group  | `group.ts`        | The findings of all jobs that one cause explains                          |
 * | Decide | `decide/decide.ts`| Their status under people's decisions, and whether they still alert       |
 *
 * `findings.ts` runs the first two for one job, and an index stores what it gives. The last two are cheap, and are run
 * for every answer. A view may then filter, sort and format, and nothing more.
 */
import { max, sum } from 'd3-array';
import { acceptedBy, type Decision, type IncidentDecision } from '../model/decision';
import { isChange, isFiring, type Change, type JobFindings, type Presence, type Unjudged } from '../model/finding';
import type { Query } from '../model/query';
import type { Settings } from '../model/settings';
import type { Engine, QueryContext } from '../series/engine';
import { jobNames } from '../series/jobs';
import { decide } from './decide/decide';
import { mostUrgentFirst, worstFirst } from './decide/urgency';
import { describeIncident } from './describe';
import { groupFindings } from './group';
import { newestRunOf, referenceTimesOf, retiredOf, type ReferenceTimes } from './health/state';
import { isUnresolved, type Incident, type Member } from './incident';
import { findingsFor, overridesSettings, selectsSeries } from './storedFindings';
import { coverageOf, whyMemberUnjudged } from './unjudged';

export interface Conclusion {
  /** The most urgent first. */
  incidents: Incident[];
  /** The members of all the incidents, and the returns that ended them. */
  members: Member[];
  /** The names of the jobs that are retired. */
  retired: string[];
  /** The decisions that match no incident. */
  unmatched: IncidentDecision[];
}

/** Runs the steps Group and Decide. `sourceRanAt` is when any job of the source last ran, which shows the retired ones. */
export function conclude(
  jobs: JobFindings[],
  decisions: Decision[],
  settings: Settings,
  sourceRanAt = newestRunOf(jobs)
): Conclusion {
  const found = jobs.flatMap((findings) => findings.found);
  const grouped = groupFindings(found.filter(({ isReturn }) => !isReturn));
  const { groups, unmatched } = decide(grouped, decisions, jobs);
  const members = groups.flatMap((group) => group.members);
  const retired = retiredOf(jobs, sourceRanAt);
  members.forEach((member) => (member.isRetired = retired.includes(member.job)));
  const memberWithId = new Map(members.map((member) => [member.id, member]));
  const returns = found
    .filter(({ isReturn }) => isReturn)
    .map((back): Member => ({
      ...back,
      status: 'recovered',
      incident: memberWithId.get(back.undoes ?? '')?.incident ?? back.id,
    }));
  const incidents = mostUrgentFirst(groups.map((group) => describeIncident(group, memberWithId, settings)));
  return { incidents, members: [...members, ...returns], retired, unmatched };
}

/** The decisions of the `accepted` setting, followed by the caller's or, without any, by those published with the index. */
export async function decisionsOf(
  { decisions, results, settings }: Engine,
  context: QueryContext
): Promise<Decision[]> {
  return [...acceptedBy(settings), ...(decisions ?? (await results.decisions?.(context)) ?? [])];
}

export interface Assessment {
  /** What is unresolved, however old it is, and what else happened in the query's window. */
  changes: Array<Member<Change>>;
  presences: Array<Member<Presence>>;
  incidents: Incident[];
  /** The incidents of all history, whatever the query's window. */
  all: Conclusion;
  unjudged: Unjudged[];
  /** The retired jobs that were not asked for by name. */
  leftOut: string[];
  times: ReferenceTimes;
  counts: JobFindings['counts'];
  jobs: JobFindings[];
}

export async function assess(engine: Engine, query: Query, context: QueryContext): Promise<Assessment> {
  const jobs = await findingsFor(engine, query, context);
  const times = await referenceTimesOf(engine, jobs, context);
  const all = conclude(jobs, await decisionsOf(engine, context), engine.settings, times.sourceRanAt);
  if (!selectsSeries(query) && !overridesSettings(query, context)) {
    await warnOfIdleDecisions(engine, all.unmatched, jobs, context);
  }
  const { from = -Infinity } = context;
  const isShown = (member: Member) =>
    isUnresolved(member) ||
    isFiring(member) ||
    (member.lastEvent.runsAgo < (query.runs.last ?? Infinity) && member.lastEvent.time >= from);
  const shown = worstFirst(all.members.filter(isShown));
  const presences = shown.filter((member): member is Member<Presence> => !isChange(member));
  const { leftOut, unjudged } = coverageOf(jobs, all.retired, query.jobs, from);
  const counted = jobs.filter(({ job }) => !leftOut.includes(job));
  const total = (key: keyof JobFindings['counts']) => sum(counted, ({ counts }) => counts[key]);
  return {
    changes: shown.filter(isChange),
    presences,
    incidents: all.incidents.filter(({ members }) => members.some(isShown)),
    all,
    unjudged: [...unjudged, ...shown.flatMap(whyMemberUnjudged)],
    leftOut,
    times,
    counts: { selected: total('selected'), judged: total('judged'), watched: total('watched') },
    jobs,
  };
}

export async function warnOfIdleDecisions(
  engine: Engine,
  unmatched: IncidentDecision[],
  jobs: JobFindings[],
  context: QueryContext
): Promise<void> {
  const everyJob = unmatched.length > 0 ? await jobNames(engine, context) : [];
  for (const { id } of unmatched.filter((decision) => wasLookedFor(decision, jobs, everyJob))) {
    context.warn({ code: 'matches-nothing', message: `The decision on ${id} matches no incident.` });
  }
}

/** Whether the findings cover the decision's jobs and time. One that names no job of the source could be about any. */
function wasLookedFor(
  { jobs = [], upTo, asOf }: IncidentDecision,
  findings: JobFindings[],
  everyJob: string[]
): boolean {
  const named = jobs.filter((job) => everyJob.includes(job));
  const spans = (named.length > 0 ? named : everyJob).map((job) => findings.find((each) => each.job === job)?.span);
  const newest = max(spans, (span) => span?.newest) ?? NaN;
  return spans.every((span) => span && !(Date.parse(upTo ?? '') < span.oldest)) && !(Date.parse(asOf ?? '') > newest);
}
