/** Judges the newest runs of every watched job. The index, the config and the decisions alone decide what fires, even after a restart. */
import { decisionsOf, warnOfIdleDecisions } from '../incidents/assess';
import type { Incident } from '../incidents/incident';
import { createContext, type Engine } from '../series/engine';
import { resolveJobs, type Job } from '../series/jobs';
import { evaluateJob } from './evaluateJob';
import { combineJobs, keepUnjudged, type JobVerdicts, type Verdicts } from './verdicts';

export interface EvaluateOptions {
  /** Names or aliases; none means every job. */
  jobs?: string[];
  signal?: AbortSignal;
  /** What cannot be judged this time keeps its verdict from these, and an alert keeps its id. */
  earlier?: Verdicts;
  /** By job, the verdicts that are already known. The other jobs are evaluated now. */
  stored?: Map<string, JobVerdicts>;
}

export async function evaluate(engine: Engine, options: EvaluateOptions = {}): Promise<Verdicts> {
  const { jobs: wanted = [], signal, earlier, stored } = options;
  const { watches } = engine;
  const context = createContext({ signal });
  const isWanted = ({ sources }: Job) => wanted.length === 0 || sources.some((name) => wanted.includes(name));
  const inScope = (await resolveJobs(engine, [], context)).filter(isWanted);
  const jobs: JobVerdicts[] = [];
  for (const job of inScope.filter(({ sources }) => watches.over(sources).length > 0)) {
    const now = stored?.get(job.name) ?? (await evaluateJob(engine, job, context));
    const before = earlier?.jobs.find((each) => each.job === job.name);
    jobs.push(keepUnjudged(now, before));
  }
  // Servers that split the jobs may share a config, so a watch on another's jobs is not idle.
  const applying =
    wanted.length > 0 && inScope.length > 0 ? inScope.flatMap(({ sources }) => watches.over(sources)) : watches.all;
  const used = new Set(jobs.flatMap(({ usedWatches }) => usedWatches));
  const idleWatches = watches.all.flatMap((watch, position) =>
    watch.ignore || used.has(position) || !applying.includes(watch) ? [] : position + 1
  );
  const { unmatched, ...concluded } = combineJobs(engine, jobs, await decisionsOf(engine, context));
  const whole = jobs.flatMap(({ findings, failures }) => (failures.length === 0 && findings) || []);
  await warnOfIdleDecisions(engine, unmatched, whole, context);
  const incidents = underAlertedIds(concluded.incidents, earlier?.incidents);
  return { ...concluded, incidents, idleWatches, warnings: context.warnings() };
}

/**
 * A job that is added with its history can give an incident an earlier first member, and so another id. Under a new
 * label, its alert would resolve and fire again.
 */
function underAlertedIds(incidents: Incident[], earlier: Incident[] = []): Incident[] {
  const alerted = new Set(earlier.flatMap(({ id, firing, decision }) => (firing || decision ? id : [])));
  return incidents.map((incident) => {
    const { id } = [incident, ...incident.members].find((each) => alerted.has(each.id)) ?? incident;
    return { ...incident, id };
  });
}
