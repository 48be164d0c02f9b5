import { commitOf, startOf } from '../../dev/support/builds';
import { configSchema, type Config } from '../../src/model/config';
import type { Run } from '../../src/model/run';
import { runsWithin, type Results } from '../../src/results/results';
import { createEngine } from '../../src/series/engine';

/** By job, then by the label `Name`: a latency for each day. */
export type Histories = Record<string, Record<string, Array<number | null>>>;

/** An engine over numbers, with no files. A run's id is its day, and `describe` can add to it. */
export function memoryEngine(
  jobs: Histories,
  config: Config = configSchema.parse({}),
  describe: (job: string, day: number) => Partial<Run> = () => ({})
) {
  const runsOf = (job: string) =>
    Object.values(jobs[job] ?? { none: [] })[0].map((_, day): Run => ({
      ...{ job, id: String(day), start: startOf(day), result: 'success', commit: commitOf(day) },
      ...{ metadata: {}, metrics: ['Latency'], revision: '', ...describe(job, day) },
    }));
  const results: Results = {
    address: 'memory',
    jobs: async () => Object.keys(jobs),
    runs: async (job, window) => runsWithin(runsOf(job), window),
    async tables({ job, id }) {
      const values = Float64Array.from(Object.values(jobs[job]), (days) => days[Number(id)] ?? NaN);
      const columns = [{ stat: 'p99', unit: 'ms', better: 'lower' as const, labels: {}, values }];
      return [{ rowCount: values.length, labels: [{ name: 'Name', values: Object.keys(jobs[job]) }], columns }];
    },
  };
  return createEngine(results, config);
}
