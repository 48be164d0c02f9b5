import { max, min } from 'd3-array';
import { UserError } from '../../src/model/problems';
import { openStorage } from '../../src/node/openStorage';
import { openResults } from '../../src/results/openResults';
import { EVERY_RUN } from '../../src/results/results';
import type { TimeRange } from './bootData';

const NEWEST_RUNS = 100;
const LEAST_MARGIN = 60_000;

/** Time ranges that hold the newest runs in `dir`: of all its jobs, and of each. */
export async function runRanges(dir: string): Promise<{ all: TimeRange; byJob: Map<string, TimeRange> }> {
  const results = await openResults(await openStorage(dir));
  // The panels show the warnings.
  const reading = { warn() {} };
  const starts = new Map<string, number[]>();
  for (const job of await results.jobs(reading)) {
    const runs = await results.runs(job, { ...EVERY_RUN, limit: NEWEST_RUNS }, reading);
    if (runs.length > 0) {
      starts.set(
        job,
        runs.map(({ start }) => start)
      );
    }
  }
  if (starts.size === 0) {
    throw new UserError(`There are no results in ${dir}. Give a Prow tree, a folder of result files or an index.`);
  }
  return {
    all: around([...starts.values()].flat()),
    byJob: new Map([...starts].map(([job, times]) => [job, around(times)])),
  };
}

function around(times: number[]): TimeRange {
  const [first, last] = [min(times) ?? 0, max(times) ?? 0];
  const margin = Math.max((last - first) / 50, LEAST_MARGIN);
  return { from: new Date(first - margin).toISOString(), to: new Date(last + margin).toISOString() };
}
