/** The one way from a query to its verdicts: changes, presences and incidents, with decisions applied. */
import { max, sum } from 'd3-array';
import type { Query } from '../model/query';
import type { Engine, QueryContext } from '../series/engine';
import { jobNames, resolveJobs } from '../series/jobs';
import { nameSuspects, recallSuspects, type Lineup } from './candidates';
import type { Change } from './change';
import type { Decision } from './decisions';
import { compileWindow, findingsFor, isNarrowed, type Findings } from './findings';
import { isChange } from './group';
import { judgeFindings, type Incident } from './incident';
import type { Presence } from './presence';
import type { Unjudged } from './track';

export interface Judged {
  /** Those that the query's window shows. */
  changes: Change[];
  presences: Presence[];
  incidents: Incident[];
  /** Also those from before the window, as far back as was analysed. */
  allIncidents: Incident[];
  unjudged: Unjudged[];
  counts: Findings['counts'];
  findings: Findings[];
}

/** Those that the caller gave, or else those that were published with the index. */
export async function decisionsOf({ decisions, results }: Engine, context: QueryContext): Promise<Decision[]> {
  return decisions ?? (await results.decisions?.(context)) ?? [];
}

export async function judge(engine: Engine, query: Query, context: QueryContext): Promise<Judged> {
  const findings = await findingsFor(engine, query, context);
  const { incidents, members, unmatched } = judgeFindings(
    findings,
    await decisionsOf(engine, context),
    engine.settings
  );
  await warnOfIdleDecisions(engine, isNarrowed(query) ? [] : unmatched, findings, context);
  const isShown = compileWindow(query, context);
  const shown = members.filter(isShown);
  const total = (key: keyof Findings['counts']) => sum(findings, ({ counts }) => counts[key]);
  return {
    changes: shown.filter(isChange),
    presences: shown.flatMap((member) => (isChange(member) ? [] : member)),
    incidents: incidents.filter((incident) => incident.members.some(isShown)),
    allIncidents: incidents,
    unjudged: findings.flatMap(({ unjudged }) => unjudged),
    counts: { selected: total('selected'), judged: total('judged'), watched: total('watched') },
    findings,
  };
}

export async function warnOfIdleDecisions(
  engine: Engine,
  unmatched: Decision[],
  findings: Findings[],
  context: QueryContext
): Promise<void> {
  const everyJob = unmatched.length > 0 ? await jobNames(engine, context) : [];
  for (const { id } of unmatched.filter((decision) => wasLookedFor(decision, findings, everyJob))) {
    context.warn({ code: 'matches-nothing', message: `The decision on ${id} matches no incident.` });
  }
}

/** Whether the findings cover the decision's jobs and time. One that names no job of the source could be about any. */
function wasLookedFor({ jobs = [], upTo, asOf }: Decision, findings: Findings[], everyJob: string[]): boolean {
  const named = jobs.filter((job) => everyJob.includes(job));
  const spans = (named.length > 0 ? named : everyJob).map((job) => findings.find((each) => each.job === job));
  const isTooOld = ({ span }: Findings) => span?.isWhole === false && Date.parse(upTo ?? '') < span.oldest;
  const newest = max(spans, (each) => each?.span?.newest) ?? NaN;
  return spans.every((each) => each && !isTooOld(each)) && !(Date.parse(asOf ?? '') > newest);
}

/** From the engine's repository, or else from what `index --repo` stored. */
export async function addSuspects(
  engine: Engine,
  incidents: Incident[],
  findings: Findings[],
  context: QueryContext
): Promise<void> {
  const { repository, settings } = engine;
  const jobs = new Set(incidents.flatMap((incident) => incident.jobs));
  const stored = repository
    ? undefined
    : await storedLineups(
        engine,
        findings.filter(({ job }) => jobs.has(job)),
        context
      );
  for (const incident of incidents) {
    if (repository) {
      await nameSuspects(incident, repository, settings, context);
    } else {
      recallSuspects(
        incident,
        incident.jobs.flatMap((job) => stored?.get(job) ?? []),
        settings
      );
    }
  }
}

/** By job. A range's commits are the same whatever settings or filters found it, so findings that were worked out anew use them too. */
async function storedLineups(
  engine: Engine,
  findings: Findings[],
  context: QueryContext
): Promise<Map<string, Lineup[]>> {
  const lineups = new Map(findings.map(({ job, lineups: own }) => [job, own ?? []]));
  const lacking = findings.filter(({ lineups: own }) => !own).map(({ job }) => job);
  if (lacking.length > 0) {
    const jobs = await resolveJobs(engine, lacking, context);
    const stored =
      (await engine.results.findings?.(
        jobs.flatMap(({ sources }) => sources),
        undefined,
        context
      )) ?? [];
    for (const { name, sources } of jobs) {
      lineups.set(
        name,
        stored.flatMap(({ job, lineups: own = [] }) => (sources.includes(job) ? own : []))
      );
    }
  }
  return lineups;
}
