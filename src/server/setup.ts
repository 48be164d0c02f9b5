import type { IndexOptions } from '../indexer/writeIndex';
import type { Config } from '../model/config';
import type { Decision } from '../model/decision';
import { directoryStorage } from '../node/directoryStorage';
import { readConfig, taggedJobs, type ConfigFiles } from '../node/readConfig';
import { readDecisions } from '../node/triageFile';
import { indexResults } from '../results/index/indexResults';
import { createEngine, type Engine } from '../series/engine';

/** What `serve` was started with. */
export interface ServeOptions
  extends ConfigFiles, Pick<IndexOptions, 'endpoint' | 'jobs' | 'shard' | 'threads' | 'repo'> {
  /** Absent where others write the index. */
  source?: string;
  index: string;
  onlyTagged?: boolean;
  triage?: string;
  intervalSeconds: number;
}

/** The options, with what their files say now. Plain data, since every task takes it to another thread. */
export interface Setup extends Omit<ServeOptions, 'config'> {
  config: Config;
  tagged?: string[];
  /** Of the triage file. While there is no such file, the index keeps those that it has. */
  decisions?: Decision[];
}

export async function readSetup(options: ServeOptions): Promise<Setup> {
  const tagged = options.onlyTagged ? await taggedJobs(options) : undefined;
  const decisions = options.triage === undefined ? undefined : await readDecisions(options.triage);
  return { ...options, tagged, decisions, config: await readConfig(options) };
}

/** With no memory of earlier manifests. */
export function indexEngine({ index, config, decisions }: Setup): Engine {
  return { ...createEngine(indexResults(directoryStorage(index)), config), decisions };
}
