import { fingerprint } from '../model/fingerprint';
import { UserError } from '../model/problems';
import { compileWildcards } from '../model/selector';
import type { Alias } from '../model/settings';
import { suggest } from '../model/suggest';
import { MOST_SHARDS } from '../results/index/format';
import type { Job } from '../series/jobs';

/** One of `count` parts of the jobs, counted from 0. */
export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  if (!(index < count && count <= MOST_SHARDS)) {
    throw new UserError(
      `Give a shard as I/N, where I counts from 0 and N is at most ${MOST_SHARDS}: 0/3, 1/3 and 2/3 are the shards of three.`
    );
  }
  return { index, count };
}

/** By the job's name alone, so that it stays put as other jobs come and go. */
export function shardOf(job: string, count: number): number {
  return parseInt(fingerprint(job).slice(0, 8), 16) % count;
}

export interface JobChoice {
  /** Names or aliases, with `*` as a wildcard; none means every job. */
  jobs?: string[];
  /** Where given, no other job is chosen. */
  tagged?: string[];
  shard?: Shard;
}

/** A job under its alias. Only `chosen` of its names are indexed, but all of them make its history. */
export interface ChosenJob extends Job {
  chosen: string[];
}

export interface Failure {
  job: string;
  message: string;
}

/** Jobs under their aliases, each with those of its names that exist. */
export function underAliases(existing: string[], aliases: Alias[]): Job[] {
  const exists = new Set(existing);
  const aliased = new Set(aliases.flatMap(({ jobs }) => jobs));
  const names = new Set([...aliases.map(({ name }) => name), ...existing.filter((job) => !aliased.has(job))]);
  return [...names]
    .sort()
    .map((name) => {
      const sources = [...aliases.flatMap((alias) => (alias.name === name ? alias.jobs : [])), name];
      return { name, sources: [...new Set(sources)].filter((job) => exists.has(job)) };
    })
    .filter(({ sources }) => sources.length > 0);
}

/** `unknown` are the wanted names that match nothing at `address`. If none matches anything, that is an error. */
export function chooseJobs(
  all: Job[],
  { jobs: wanted = [], tagged, shard }: JobChoice,
  address: string
): { jobs: ChosenJob[]; unknown: Failure[] } {
  const known = [...new Set(all.flatMap(({ name, sources }) => [name, ...sources]))];
  const unknown = wanted
    .filter((pattern) => !known.some(compileWildcards([pattern])))
    .map((job) => ({ job, message: `There is no job "${job}" in ${address}. ${suggest(job, known)}`.trim() }));
  if (unknown.length > 0 && unknown.length === wanted.length) {
    throw new UserError(unknown.map(({ message }) => message).join(' '));
  }
  const isWanted = compileWildcards(wanted);
  const isTagged = (name: string) => tagged?.includes(name) ?? true;
  const jobs = all
    .filter(({ name }) => !shard || shardOf(name, shard.count) === shard.index)
    .map((job) => ({
      ...job,
      chosen: job.sources.filter((name) => (isWanted(job.name) || isWanted(name)) && isTagged(name)),
    }))
    .filter(({ chosen }) => chosen.length > 0);
  return { jobs, unknown };
}
