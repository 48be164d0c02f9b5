import { UserError } from '../model/problems';
import { compileWildcards } from '../model/selector';
import { suggest } from '../model/suggest';
import type { ReadContext } from '../results/results';
import type { Engine } from './engine';

/** A job as the user names it. */
export interface Job {
  name: string;
  /** Its names in the source: several where an alias spans a rename. */
  sources: string[];
}

/** The source's jobs, under their aliases where they have one. */
export async function jobNames({ results, settings }: Engine, context: ReadContext): Promise<string[]> {
  const inSource = await results.jobs(context);
  const aliases = settings.aliases.filter(({ jobs }) => jobs.some((job) => inSource.includes(job)));
  const aliased = new Set(aliases.flatMap(({ jobs }) => jobs));
  return [...new Set([...aliases.map(({ name }) => name), ...inSource.filter((job) => !aliased.has(job))])].sort();
}

/** No names means every job. Whether a job exists is asked only when it turns out to have no runs. */
export async function resolveJobs(engine: Engine, names: string[], context: ReadContext): Promise<Job[]> {
  const toJob = (name: string): Job => {
    const aliased = engine.settings.aliases.filter((alias) => alias.name === name).flatMap(({ jobs }) => jobs);
    // A running perf-dash knows jobs by their aliases, so the name itself stays a candidate.
    return { name, sources: [...new Set([...aliased, name])] };
  };
  const all = names.length === 0 || names.some((name) => name.includes('*')) ? await jobNames(engine, context) : [];
  const wanted = names.flatMap((name) => {
    const isMeant = compileWildcards([name]);
    const matches = name.includes('*') ? all.filter((known) => toJob(known).sources.some(isMeant)) : [];
    return matches.length > 0 ? matches : name;
  });
  return [...new Set(names.length === 0 ? all : wanted)].map(toJob);
}

export async function assertJobExists(engine: Engine, job: Job, context: ReadContext): Promise<void> {
  const inSource = await engine.results.jobs(context);
  if (!job.sources.some((source) => inSource.includes(source))) {
    const known = [...new Set([...(await jobNames(engine, context)), ...inSource])];
    throw new UserError(`There is no job "${job.name}" in ${engine.results.address}. ${suggest(job.name, known)}`);
  }
}
