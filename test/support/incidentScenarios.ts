/** Synthetic daily jobs that start eight hours apart, each run on a commit of its own. */
import { plateaus, withNoise } from '../../dev/bench/noise';
import { commitOf, startOf } from '../../dev/support/builds';
import { findIncidents, type IncidentChoice } from '../../src/answers/incidents';
import { configSchema } from '../../src/model/config';
import type { Decision } from '../../src/model/decision';
import { migrateQuery } from '../../src/model/query';
import type { Run } from '../../src/model/run';
import type { Engine, QueryScope } from '../../src/series/engine';
import { memoryEngine, type Histories } from './memoryEngine';

export const JOBS = ['gce', 'aws', 'azure'];

/** A run's place among the runs of all three jobs. */
export const slotOf = (job: string, day: number) => 3 * day + JOBS.indexOf(job);

/** Levels with a noise of 1. */
export const history = (seed: number, ...levels: Array<[level: number, runs: number]>) =>
  withNoise(plateaus(...levels), 1, seed);

/** A job's values where a cause that came just before the slot `first` takes them from 100 to `level`. */
export function hit(job: string, first: number, level = 140, days = 50): number[] {
  const levels = Array.from({ length: days }, (_, day) => (slotOf(job, day) >= first ? level : 100));
  return withNoise(levels, 1, first + JOBS.indexOf(job));
}

export const inEachJob = (seriesOf: (job: string) => Histories[string], jobs = JOBS): Histories =>
  Object.fromEntries(jobs.map((job) => [job, seriesOf(job)]));

export interface Scene {
  settings?: object;
  describe?: (job: string, day: number) => Partial<Run>;
  decisions?: Decision[];
  repository?: Engine['repository'];
  query?: object;
  scope?: QueryScope;
  choice?: IncidentChoice;
}

export function staggeredEngine(jobs: Histories, { settings = {}, describe, decisions, repository }: Scene = {}) {
  const engine = memoryEngine(jobs, configSchema.parse(settings), (job, day) => ({
    ...{ start: startOf(slotOf(job, day) / 3), commit: commitOf(slotOf(job, day)) },
    ...describe?.(job, day),
  }));
  return { ...engine, decisions, repository };
}

export const incidentsIn = (jobs: Histories, scene: Scene = {}) =>
  findIncidents(staggeredEngine(jobs, scene), migrateQuery(scene.query ?? {}), scene.scope ?? {}, scene.choice);
