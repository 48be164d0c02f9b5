import { sum } from 'd3-array';
import { writeIndex } from '../indexer/writeIndex';
import { directoryStorage } from '../node/directoryStorage';
import { isIndex } from '../results/openResults';
import type { Setup } from './setup';

export interface Refresh {
  /** Everything new was read. */
  complete: boolean;
  /** For each job, whether that holds of it. */
  jobs: Array<[job: string, complete: boolean]>;
  added: number;
  warnings: number;
  /** For the log. */
  problems: string[];
}

/** One pass of the indexer. Decisions may change while it runs, so it is the evaluator that publishes them. */
export async function refresh({ source, index, config, decisions: _, ...options }: Setup): Promise<Refresh> {
  try {
    const { jobs, failures, warnings } = await writeIndex(source, index, config, options);
    const isEmpty = jobs.length + failures.length === 0 && !options.shard;
    return {
      complete: !isEmpty && failures.length === 0 && !warnings.some(({ undelivered }) => undelivered),
      jobs: [
        ...jobs.map(({ job, complete }): [string, boolean] => [job, complete]),
        ...failures.map(({ job }): [string, boolean] => [job, false]),
      ],
      added: sum(jobs, ({ added }) => added),
      warnings: warnings.length,
      problems: [
        ...(isEmpty ? ['The source has no job to index.'] : []),
        ...failures.map(({ job, message }) => `${job} was not refreshed: ${message}`),
        ...warnings.map(({ message }) => message),
      ],
    };
  } catch (error) {
    // Damage can be repaired, and new settings applied, while the source is down.
    const hasIndex = await isIndex(directoryStorage(index)).catch(() => false);
    await (hasIndex && writeIndex(undefined, index, config, options).catch(() => undefined));
    throw error;
  }
}
