/** The runs around an incident. */
import { EXPLAIN_TUNING } from '../analysis/tuning';
import type { Incident } from '../incidents/incident';
import { loadHistories, storedOrderOf, type JobHistory } from '../incidents/load';
import { isChange, type Finding, type JobFindings } from '../model/finding';
import { labelValue } from '../model/labels';
import type { Query } from '../model/query';
import { orderOf, type Run } from '../model/run';
import type { Engine, QueryContext } from '../series/engine';
import type { MetricPlan } from '../series/loadSeries';
import { runsAround, type Sides } from '../series/membersMoved';

/** The incident's own jobs come first. Each further job costs its list of runs, and says less. */
const MOST_JOBS = 8;

export interface IncidentRuns {
  engine: Engine;
  query: Query;
  context: QueryContext;
  incident: Incident;
  jobs: JobFindings[];
  histories: JobHistory[];
}

/** `query` and `jobs` are those that the incident was found with. */
export async function loadIncidentRuns(
  engine: Engine,
  query: Query,
  incident: Incident,
  jobs: JobFindings[],
  context: QueryContext
): Promise<IncidentRuns> {
  const names = [...new Set([...incident.members, ...jobs].map(({ job }) => job))].slice(0, MOST_JOBS);
  // What is wrong with the query was said when the incident was found.
  const histories = await loadHistories(
    engine,
    { ...query, jobs: names },
    { ...context, to: undefined, warn() {} },
    storedOrderOf(jobs)
  );
  return { engine, query, context, incident, jobs, histories };
}

/** Whether a plan's runs are of the same shape of cluster as a finding's, where runs are split. */
export const isSplitLike = ({ split = {} }: MetricPlan, { labels }: Finding) =>
  Object.entries(split).every(([name, value]) => labelValue(labels, name) === value);

/** The runs on both sides of a member, short of the job's other changes, which have causes of their own. */
export function sidesOf({ incident, jobs }: IncidentRuns, { job, runs }: MetricPlan, member: Finding): Sides<Run> {
  const { sideRuns, fewestSideRuns } = EXPLAIN_TUNING;
  const { before, after } = runsAround(runs, member, sideRuns);
  const own = new Set(incident.members.map(({ id }) => id));
  const others = jobs.flatMap(({ job: name, found }) => (name === job.name ? found : []));
  const edges = others.filter((each) => isChange(each) && !own.has(each.id)).map(({ firstRun }) => orderOf(firstRun));
  const isUnbroken = (from: Run, to: Run) => !edges.some((edge) => edge > orderOf(from) && edge <= orderOf(to));
  return {
    before: before.filter(
      (run, at) => at >= before.length - fewestSideRuns || isUnbroken(run, before[before.length - 1])
    ),
    after: after.filter((run, at) => at < fewestSideRuns || isUnbroken(after[0], run)),
  };
}
