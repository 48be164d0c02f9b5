// Folds the scores of 500 synthetic nodes into node groups, from a real Prometheus: npm run bench:descheduler [HOURS]
import { median, range } from 'd3-array';
import { evaluateOnGrid, gridOver } from '../../src/descheduler/grid';
import { liveSeries } from '../../src/descheduler/queries/series';
import { liveTable } from '../../src/descheduler/queries/table';
import { score } from '../../src/descheduler/stages';
import { migrateQuery } from '../../src/model/query';
import { createNamer } from '../../src/names/namer';
import { LETTERS_AND_DIGITS, randomText } from '../demo/chance';
import { httpPrometheus } from '../prometheus/httpPrometheus';
import { nodeMetrics } from '../prometheus/nodeMetrics';
import { OPERATOR_RULES } from '../prometheus/operatorRules';
import { recordClusters } from '../prometheus/recordClusters';
import { atMost, printRows } from './printRows';

const NODES = 500;
const ZONES = ['b', 'c', 'd', 'e', 'f'];
const REPEATS = 5;
const TARGET_MS = 2_000;
const minutes = 60 * Number(process.argv[2] ?? 1);

const names = range(NODES).map(
  (node) => `nodes-us-east1-${ZONES[node % ZONES.length]}-${randomText(`node ${node}`, LETTERS_AND_DIGITS, 4)}`
);

function scenario(seconds: number) {
  return names.flatMap((name, node) =>
    nodeMetrics({
      name,
      role: 'worker',
      idleSeconds: (0.2 + (0.6 * node) / NODES) * seconds + 30 * (1 + Math.sin(node + seconds / 300)),
      memoryUse: 0.5 + 0.2 * Math.sin(node + seconds / 900),
      cpuWaitingSeconds: 0.05 * seconds,
      memoryWaitingSeconds: 0.01 * seconds,
      evictions: Math.floor(seconds / (600 + node)),
    })
  );
}

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < REPEATS) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(median(times)!);
}

console.log(`Recording ${minutes} minutes of ${NODES} nodes…`);
const server = await recordClusters({
  '24 rules': { scenario, minutes, rules: OPERATOR_RULES[24] },
  'no rules': { scenario, minutes },
});
try {
  const source = { prometheus: httpPrometheus(server.url), namer: createNamer([]) };
  const spanOf = (cluster: '24 rules' | 'no rules') => ({
    from: server.timeOf(cluster, 1),
    to: server.timeOf(cluster, minutes),
  });
  const recorded = spanOf('24 rules');
  const floorMs = await medianMs(() =>
    evaluateOnGrid(source.prometheus, score.record, gridOver(recorded.from, recorded.to))
  );
  const rows = [{ query: 'floor: fetch the recorded score', ms: floorMs }];

  for (const cluster of ['24 rules', 'no rules'] as const) {
    const span = spanOf(cluster);
    const query = (options: object) => migrateQuery({ descheduler: { by: 'nodeGroup', ...options } });
    const { series } = await liveSeries(source, query({}), span);
    if (series.length !== ZONES.length) {
      throw new Error(`Expected ${ZONES.length} node groups, not ${series.length}.`);
    }
    const whatIf = { stage: 'priority', whatIf: { quantile: 'p80', penalty: '25%' } };
    rows.push(
      {
        query: `${cluster}: score with its lines`,
        ms: await medianMs(() => liveSeries(source, query({ lines: true }), span)),
      },
      {
        query: `${cluster}: priority and a what-if`,
        ms: await medianMs(() => liveSeries(source, query(whatIf), span)),
      },
      {
        query: `${cluster}: table of now`,
        ms: await medianMs(() => liveTable(source, query({ stage: 'priority' }), span.to)),
      }
    );
  }
  printRows(rows.map(({ query, ms }) => atMost(`${query}, ms`, ms, TARGET_MS)));
  printRows(rows.slice(1).map(({ query, ms }) => atMost(`${query}, floors`, ms / floorMs)));
} finally {
  await server.stop();
}
