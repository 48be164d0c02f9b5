/** The one way from a query to its verdicts: changes, presences and incidents, with decisions applied. */
import { sum } from 'd3-array';
import type { Query } from '../model/query';
import type { Engine, QueryContext } from '../series/engine';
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
  const wasLookedFor = ({ jobs = [], upTo }: Decision) =>
    jobs.every((job) =>
      findings.some((each) => each.job === job && !(Date.parse(upTo ?? '') < (each.span?.oldest ?? 0)))
    );
  for (const { id } of isNarrowed(query) ? [] : unmatched.filter(wasLookedFor)) {
    context.warn({ code: 'matches-nothing', message: `The decision on ${id} matches no incident.` });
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
