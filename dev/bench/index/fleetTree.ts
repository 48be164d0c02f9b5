import { range } from 'd3-array';
import { build, perfData } from '../../support/builds';
import { writeFiles } from '../../support/tempDir';

export const METRICS = 5;
/** Twenty calls, each with three percentiles and two counts, make 100 series. */
const CALLS = ['pods', 'nodes', 'services', 'configmaps', 'leases'].flatMap((Resource) =>
  ['GET', 'LIST', 'POST', 'PATCH'].map((Verb) => ({ Resource, Scope: 'namespace', Subresource: '', Verb }))
);
/** One job in so many has a regression. */
const REGRESSED_EVERY = 10;

/** Writes a synthetic Prow tree of many jobs with small artifacts, laid out as ClusterLoader2's API latencies are. */
export function writeFleetTree(root: string, jobs: number, runs: number, metrics = METRICS): void {
  let state = 1;
  const noisy = (level: number) => level * (1 + 0.1 * ((state = (state * 48271) % 2147483647) / 2147483647 - 0.5));
  const artifact = (factor: number) => {
    const items = CALLS.map((labels, call): Parameters<typeof perfData>[0] => {
      const level = (10 + call) * (call === 1 ? factor : 1);
      const counts = { Count: String(Math.round(noisy(10_000))), SlowCount: '0' };
      return [
        { ...labels, ...counts },
        { Perc50: noisy(level), Perc90: noisy(2 * level), Perc99: noisy(4 * level) },
      ];
    });
    // The slowest first, so that rows come in another order in each run.
    return JSON.stringify(perfData(...items.sort(([, a], [, b]) => b.Perc99 - a.Perc99)), null, 2);
  };
  for (const job of range(jobs)) {
    for (const day of range(runs)) {
      const regressed = job % REGRESSED_EVERY === 0 && day >= runs - 10;
      const artifacts = Object.fromEntries(
        range(metrics).map((metric) => [`ApiLatency${metric}_load`, artifact(regressed && metric === 0 ? 1.5 : 1)])
      );
      writeFiles(root, build(day, { job: `ci-job-${job}`, artifacts }));
    }
  }
}
