/** Chooses the base of a check: the job whose history the new results are tested against, and which of its runs count. */
import type { Filter } from '../model/filter';
import { labelValue } from '../model/labels';
import { UserError } from '../model/problems';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { listSome, suggest } from '../model/suggest';
import { EVERY_RUN, noResults } from '../results/results';
import type { Engine, QueryContext } from '../series/engine';
import { jobNames, resolveJobs, type Job } from '../series/jobs';
import { quietly, runsOf, selectRuns } from '../series/selectRuns';
import { StorageError } from '../storage/storage';
import type { NewRuns } from './chooseRuns';

export interface Base {
  engine: Engine;
  job: Job;
}

/**
 * The job that `names` select. Of several, the one that the new runs are named after. A project's first pull request
 * has no history yet, which is no error: its base is a job without runs.
 */
export async function chooseBaseJob(
  engine: Engine,
  names: string[],
  newEngines: Engine[],
  context: QueryContext
): Promise<Base> {
  const { address } = engine.results;
  function withoutHistory(message: string): Base {
    const [name = address] = names;
    context.warn({ code: 'no-runs', message });
    return { engine: { ...engine, results: noResults(address, [name]) }, job: { name, sources: [name] } };
  }
  try {
    const job = await meantJob(engine, names, newEngines, context);
    if (!job) {
      return withoutHistory(`${address} holds no results in a known format.`);
    }
    const hasRuns = (await runsOf(engine, job, { ...EVERY_RUN, limit: 1 }, quietly(context))).length > 0;
    const known = hasRuns ? [] : await jobNames(engine, context);
    return hasRuns || known.includes(job.name)
      ? { engine, job }
      : withoutHistory(`There is no job "${job.name}" in ${address}. ${suggest(job.name, known)}`.trim());
  } catch (error) {
    if (error instanceof StorageError && error.fault === 'missing') {
      return withoutHistory(error.message);
    }
    throw error;
  }
}

async function meantJob(engine: Engine, names: string[], newEngines: Engine[], context: QueryContext) {
  const jobs = await resolveJobs(engine, names, context);
  if (jobs.length <= 1) {
    return jobs.at(0);
  }
  const others = newEngines.filter((other) => other !== engine);
  const newNames = (await Promise.all(others.map(({ results }) => results.jobs(context)))).flat();
  const meant = jobs.filter(({ sources }) => sources.some((name) => newNames.includes(name)));
  if (meant.length !== 1) {
    const listed = listSome(jobs.map(({ name }) => name));
    throw new UserError(`A check is against one job. Choose one of ${engine.results.address}: ${listed}.`);
  }
  return meant[0];
}

export interface BaseSelection {
  query: Query;
  context: QueryContext;
  /** The new runs are the job's own, and no pull request's. */
  holdsNewRuns: boolean;
}

const isOfPull = ({ metadata }: Run) => labelValue(metadata, 'pull') !== '';
const NO_PULL: Filter = { label: 'pull', operator: '=', values: [''] };

/**
 * New runs are never judged by themselves, nor by what came after them. Nor are they judged by the runs of pull
 * requests, which never merged as they were tested, unless the job has no others or those were asked for.
 */
export async function selectBase(
  base: Base,
  query: Query,
  news: NewRuns[],
  given: QueryContext
): Promise<BaseSelection> {
  const { engine, job } = base;
  const held = (await Promise.all(news.map((each) => heldRuns(base, each, given)))).flat();
  const to = Math.min(given.to ?? Infinity, ...held.flatMap(({ run, isDated }) => (isDated ? run.start : [])));
  const context = { ...given, to };
  const runs = { ...query.runs, exclude: [...query.runs.exclude, ...held.map(({ run }) => run.id)] };
  const selected = async (filters: Filter[]) =>
    (await selectRuns(engine, { jobs: [job.name], runs: { ...runs, filters } }, { ...context, ...quietly(context) }))[0]
      .runs;
  const arePullsWanted = runs.filters.some(({ label }) => label === 'pull' || label === 'id');
  const withoutPulls = [...runs.filters, NO_PULL];
  const leavesPullsOut =
    !arePullsWanted && (await selected(runs.filters)).some(isOfPull) && (await selected(withoutPulls)).length > 0;
  return {
    query: { ...query, jobs: [job.name], runs: leavesPullsOut ? { ...runs, filters: withoutPulls } : runs },
    context,
    holdsNewRuns: held.some(({ run, isDated }) => isDated && !isOfPull(run)),
  };
}

/** The base job's runs that are new runs too. Loose files' times need not tell their order, so those are not dated. */
async function heldRuns({ engine, job }: Base, { engine: source, job: own, runs }: NewRuns, context: QueryContext) {
  const [root, path] = [engine, source].map(({ results }) => (results.realPath ?? results.address).split(/[\\/]/));
  const isWithin = root.every((name, depth) => name === path[depth]);
  const owner = path[root.length] ?? own.name;
  // A run of the tree's other job is another run, whatever its name and time.
  const isOfOtherJob = isWithin && !job.sources.includes(owner) && (await engine.results.jobs(context)).includes(owner);
  if (runs.length === 0 || isOfOtherJob) {
    return [];
  }
  const window = { ...EVERY_RUN, from: runs[0].start, to: runs[runs.length - 1].start };
  return (await runsOf(engine, job, window, quietly(context))).flatMap((run) => {
    // A build's own folder is read as a job, whose one run is named after a file.
    const isItsFolder = runs.length === 1 && run.id !== runs[0].id && path.includes(run.id);
    const isDated = source === engine || run.result !== 'unknown' || isItsFolder;
    // A loose file's id starts with the folders below its job. Files elsewhere may share a name and a time by chance.
    const folders = run.id.split('/').slice(0, -1);
    const hasId = (id: string) =>
      id === run.id ||
      (isWithin && run.id.endsWith(`/${id}`) && folders.every((name) => path.includes(name) || id.includes(name)));
    const isNew = (isWithin || isDated) && runs.some(({ id, start }) => start === run.start && hasId(id));
    return isItsFolder || isNew ? { run, isDated } : [];
  });
}
