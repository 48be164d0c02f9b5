/** The one way from a query to its verdicts: changes, presences and incidents, with decisions applied. */
import { max, sum } from 'd3-array';
import type { Query } from '../model/query';
import type { Engine, QueryContext } from '../series/engine';
import { jobNames } from '../series/jobs';
import { nameSuspects, recallSuspects } from './candidates';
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
  if (unmatched.length > 0 && !isNarrowed(query)) {
    const everyJob = await jobNames(engine, context);
    for (const { id } of unmatched.filter((decision) => wasLookedFor(decision, findings, everyJob))) {
      context.warn({ code: 'matches-nothing', message: `The decision on ${id} matches no incident.` });
    }
  }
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

/** Whether the findings cover the decision's jobs and time. One that names no job of the source could be about any. */
export function wasLookedFor({ jobs = [], upTo, asOf }: Decision, findings: Findings[], everyJob: string[]): boolean {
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
  for (const incident of incidents) {
    if (engine.repository) {
      await nameSuspects(incident, engine.repository, engine.settings, context);
    } else {
      const stored = findings.flatMap(({ job, lineups = [] }) => (incident.jobs.includes(job) ? lineups : []));
      recallSuspects(incident, stored, engine.settings);
    }
  }
}
