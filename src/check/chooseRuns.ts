/** The new runs that a check is about. */
import { greatest } from 'd3-array';
import { labelValue, type Labels } from '../model/labels';
import { UserError } from '../model/problems';
import type { Side } from '../model/query';
import type { Run } from '../model/run';
import { listSome } from '../model/suggest';
import { ARTIFACTS } from '../results/tree/layout';
import { createContext, type Engine, type QueryContext } from '../series/engine';
import { resolveJobs, type Job } from '../series/jobs';
import { hasResults, selectRuns } from '../series/selectRuns';

export interface NewRuns {
  engine: Engine;
  job: Job;
  runs: Run[];
}

/** Nothing where the source holds no job. */
export async function chooseNewRuns(
  engine: Engine,
  { jobs: names, ...selection }: Side,
  baseJob: Job,
  context: QueryContext
): Promise<NewRuns[]> {
  const jobs = await resolveJobs(engine, names, context);
  const meant = jobs.length > 1 ? await meantOf(engine, jobs, baseJob, context) : jobs;
  const { address } = engine.results;
  if (meant.length > 1) {
    const listed = listSome(jobs.map(({ name }) => name));
    throw new UserError(`${address} holds several jobs: ${listed}. Choose one with --new-job, or name each folder.`);
  }
  if (meant.length === 0) {
    context.warn({ code: 'no-runs', message: `${address} holds no results in a known format.` });
    return [];
  }
  const [{ job, runs }] = await selectRuns(engine, { jobs: [meant[0].name], runs: selection }, context);
  return [{ engine, job, runs: ofNewestPush(runs, address, context) }];
}

/** Picks the job with the base job's name, or else those with results. The others may be a run's folders of node logs. */
async function meantOf(engine: Engine, jobs: Job[], baseJob: Job, context: QueryContext): Promise<Job[]> {
  const named = jobs.filter(({ name }) => baseJob.sources.includes(name));
  const meant = named.length > 0 ? named : jobs.filter(({ name }) => name === ARTIFACTS);
  for (const { name, sources } of meant.length > 0 ? [] : jobs) {
    const everyRun = { jobs: [name], runs: { filters: [], exclude: [] } };
    const [{ runs }] = await selectRuns(engine, everyRun, createContext({ signal: context.signal }));
    if (runs.some(hasResults) && meant.push({ name, sources }) > 1) {
      break;
    }
  }
  return meant;
}

/** A pull request's folder keeps the runs of every push, and only those of the last tested what would merge. */
function ofNewestPush(runs: Run[], address: string, context: QueryContext): Run[] {
  const pulls = [...new Set(runs.map(({ metadata }) => labelValue(metadata, 'pull')))].filter(Boolean);
  if (pulls.length > 1) {
    throw new UserError(
      `${address} holds runs of the pull requests ${listSome(pulls)}. Choose one, as with --new-runs pull=${pulls[0]}.`
    );
  }
  const newest = greatest(runs, ({ start }) => start);
  const isPull = pulls.length > 0 || /pr-logs[\\/]pull[\\/]/.test(address);
  const kept = isPull && newest ? runs.filter((run) => headOf(run) === headOf(newest)) : runs;
  if (kept.length < runs.length) {
    const earlier = listSome(runs.filter((run) => !kept.includes(run)).map(({ id }) => id));
    context.warn({ code: 'pairing', message: `Runs of earlier pushes to the pull request are left out: ${earlier}.` });
  }
  // A run that left no results is ignored if another left some.
  return kept.some(hasResults) ? kept.filter(hasResults) : kept;
}

/** Prow merges a pull request anew for each run, and lists what it merged as `main:SHA,NUMBER:SHA`. */
function headOf({ metadata, commit }: Run): string | undefined {
  const merged = /,\d+:([0-9a-f]{7,40})/;
  return merged.exec(Object.values(metadata).join(' '))?.[1] ?? (labelValue(metadata, 'revision') || commit);
}

/** Loose files record nothing about their run, so what `splitBy` needs has to be told. */
export function withMetadata(engine: Engine, metadata: Labels): Engine {
  const { results } = engine;
  const runs: typeof results.runs = async (...args) =>
    (await results.runs(...args)).map((run) => ({ ...run, metadata: { ...run.metadata, ...metadata } }));
  return Object.keys(metadata).length > 0 ? { ...engine, results: { ...results, runs } } : engine;
}
