import type { Config } from '../alerting/config';
import type { IndexOptions } from '../indexer/writeIndex';
import { directoryStorage } from '../node/directoryStorage';
import { readConfig, taggedJobs, type ConfigFiles } from '../node/readConfig';
import { indexResults } from '../results/index/indexResults';
import { createEngine, type Engine } from '../series/engine';

/** What `serve` was started with. */
export interface ServeOptions extends ConfigFiles, Pick<IndexOptions, 'endpoint' | 'jobs' | 'shard' | 'threads'> {
  /** Absent where others write the index. */
  source?: string;
  index: string;
  onlyTagged?: boolean;
  intervalSeconds: number;
}

/** The options, with what their files say now. Plain data, since every task takes it to another thread. */
export interface Setup extends Omit<ServeOptions, 'config'> {
  config: Config;
  tagged?: string[];
}

export async function readSetup(options: ServeOptions): Promise<Setup> {
  const tagged = options.onlyTagged ? await taggedJobs(options) : undefined;
  return { ...options, tagged, config: await readConfig(options) };
}

/** With no memory of earlier manifests. */
export function indexEngine({ index, config }: Setup): Engine {
  return createEngine(indexResults(directoryStorage(index)), config);
}
