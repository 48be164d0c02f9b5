/** @jest-environment <rootDir>/test/jest/browserEnvironment.js */
import '../jest/browserSetup';
import 'fake-indexeddb/auto';
import type { DataQueryRequest } from '@grafana/data';
import { setDataSourceSrv, toDataQueryResponse, type DataSourceSrv } from '@grafana/runtime';
import { readFileSync } from 'node:fs';
import { URLSearchParams } from 'node:url';
import { NODE_STAGES } from '../../src/descheduler/stages';
import type { DataSource } from '../../src/grafana/dataSource';
import { framesOf, legendsOf, noticesOf, rangeOf, rowsOf, startDemo, type Demo } from '../jest/demoSource';
import { allOf, provideVariables } from '../jest/grafanaServices';
import { queryPrometheus } from '../../dev/preview/prometheusBackend';
import { CLUSTERS, RULE_SETS } from './clusters';
import { recordClusters, type RecordedClusters } from '../../dev/prometheus/recordClusters';
import { AT_MINUTE_20, SCORE_AFTER_SPIKE } from './workedExample';

// What the editors' project maps away for its tests.
jest.mock('react-inlinesvg', () => () => null);
jest.mock('uplot/dist/uPlot.min.css', () => ({}));
jest.mock('@rc-component/slider/assets/index.css', () => ({}));
jest.mock('@grafana/react-data-grid/lib/styles.css', () => ({}));

// Node's fetch does not take jsdom's for a form.
Object.assign(globalThis, { URLSearchParams });

const { named, spike, noWorkers } = CLUSTERS;
const clusters = { ...RULE_SETS, named, spike, noWorkers };
type Name = keyof typeof clusters;

let server: RecordedClusters<Name>;
let demo: Demo;
let source: DataSource;

/** Stands in for Grafana's Prometheus data source, in front of the real server. */
const query = jest.fn(async ({ range, targets, intervalMs }: DataQueryRequest) => {
  const queries = targets.map((target) => ({ expr: '', ...target, intervalMs }));
  const data = await queryPrometheus(server.url, { from: String(+range.from), to: String(+range.to), queries });
  return toDataQueryResponse({ data });
});

beforeAll(async () => {
  server = await recordClusters(clusters);
  demo = await startDemo();
  const prometheus = { name: 'Metrics', getRef: () => ({ uid: 'metrics' }), query };
  setDataSourceSrv({
    get: async (uid: string) => (uid === 'metrics' ? prometheus : Promise.reject()),
  } as DataSourceSrv);
  source = demo.open({ prometheusUid: 'metrics' });
});
afterAll(() => Promise.all([server?.stop(), demo?.close()]));

function ask(cluster: Name, descheduler: object, rest = {}, request = {}) {
  const range = rangeOf(server.timeOf(cluster, 10), server.timeOf(cluster, 20));
  return framesOf(source, { kind: 'descheduler', descheduler, ...rest }, { range, ...request });
}

async function lastValues(cluster: Name, stage: string) {
  return (await ask(cluster, { stage })).map(({ fields }) => fields[1].values.at(-1));
}

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

test.each(Object.keys(RULE_SETS) as Name[])('with %s, the worked example comes out at every stage', async (cluster) => {
  for (const { id } of NODE_STAGES) {
    expect([id, await lastValues(cluster, id)]).toEqual([id, near(AT_MINUTE_20[id])]);
  }
  const [table] = await ask(cluster, { stage: 'priority', view: 'table' });
  expect(rowsOf(table).map(({ Node, Points, Verdict }) => `${Node} ${Points} ${Verdict}`)).toEqual([
    'b 66 over',
    'a 39 appropriate',
    'c 22 under',
    'd 0 under',
  ]);
});

test('a spike moves the one-minute score and not the filtered one', async () => {
  expect(await lastValues('spike', 'score')).toEqual(near(SCORE_AFTER_SPIKE));
  expect(await lastValues('spike', 'filteredScore')).toEqual(near(AT_MINUTE_20.filteredScore));
});

test("variables supply the node group and the constants, as in the manual's example", async () => {
  const [, example] = /```json\n(.*?)```/s.exec(readFileSync('docs/descheduler.md', 'utf8'))!;
  const { descheduler, ...rest } = JSON.parse(example);
  provideVariables({ node_group: 'nodes-us-east1-b', penalty: '25%' });
  const frames = await ask('named', descheduler, rest);
  expect(legendsOf(frames)).toEqual([
    ...['nodes-us-east1-b', 'High line', 'Low line'],
    ...['nodes-us-east1-b (what-if)', 'High line (what-if)', 'Low line (what-if)'],
  ]);
  expect(noticesOf(frames)).toContainEqual(expect.stringContaining('replayed, not re-simulated'));
  expect(await ask('named', { ...descheduler, whatIf: { penalty: '$penalty' } }, rest)).toEqual(frames);

  provideVariables({ node_group: allOf(['nodes'], '$__all') });
  expect(legendsOf(await ask('named', { by: 'nodeGroup' }, rest))).toEqual([
    'nodes',
    'control-plane',
    'nodes-us-east1-b',
  ]);
});

test('ad hoc filters stay out of Prometheus, and only one on the node group applies', async () => {
  query.mockClear();
  const filters = [
    { key: 'Resource', operator: '=', value: 'memory' },
    { key: 'node_group', operator: '=', value: 'nodes' },
  ];
  expect(legendsOf(await ask('named', { by: 'nodeGroup' }, {}, { filters }))).toEqual(['nodes']);
  expect(query).toHaveBeenCalled();
  query.mock.calls.forEach(([request]) => expect(request).not.toHaveProperty('filters'));
});

test('the comparison halves the range, or splits it at a variable', async () => {
  async function compared(changed_at: string) {
    provideVariables({ changed_at });
    const range = rangeOf(server.timeOf('rules24', 6), server.timeOf('rules24', 30));
    const [table] = await ask('rules24', { view: 'comparison', by: 'all', changedAt: '$changed_at' }, {}, { range });
    return rowsOf(table).map((row) => Object.values(row).join(' | '));
  }
  expect(await compared('')).toEqual([
    'Time overloaded | 50.0% | 50.0% | 0.0 pp',
    'Spread, in points | 41.3 | 41.3 | 0.0',
    'Evictions per hour | 40.00 | 0.00 | -40.00',
    'Nodes evicted from again | 0 | 0 | 0',
    'Hours with scores | 0.2 | 0.2 | 0.0',
  ]);
  const at = (minute: number) => new Date(server.timeOf('rules24', minute)).toISOString();
  expect(await compared(at(14))).toContain('Evictions per hour | 0.00 | 30.00 | +30.00');
  expect(await compared(at(28))).toContain('Time overloaded | 50.0% | too few samples | ');
});

test("a variable lists the live cluster's node groups, with no job and no results", async () => {
  const range = rangeOf(server.timeOf('named', 10), server.timeOf('named', 20));
  const listed = async (prometheusUid: string) => {
    const query = { kind: 'choices', choices: { of: 'nodeGroups', live: true } };
    return (await framesOf(demo.open({ bucket: '', prometheusUid }), query, { range }))[0].fields[0].values;
  };
  expect(await listed('metrics')).toEqual(['control-plane', 'nodes', 'nodes-us-east1-b']);
  expect(await listed('')).toEqual([]);
});

test('an empty panel carries its cause', async () => {
  expect(noticesOf(await ask('noWorkers', {}))).toEqual([expect.stringMatching(/^No node has the worker role/)]);
});

test('a Prometheus that has gone is an error, and none at all is said once, with what to do', async () => {
  const query = { kind: 'descheduler' };
  await expect(framesOf(demo.open({ prometheusUid: 'deleted' }), query)).rejects.toThrow('"deleted" was not found');
  expect(noticesOf(await framesOf(demo.open(), query))).toEqual(['No Prometheus.']);
  const [summary] = await framesOf(demo.open(), { ...query, layout: 'summary' });
  expect(rowsOf(summary)).toEqual([{ Note: expect.stringMatching(/^No Prometheus is configured.*Choose one/) }]);
});

test.each([{ bucket: '' }, { bucket: 'mistyped' }])('live scores need no results: %j', async (options) => {
  const range = rangeOf(server.timeOf('rules24', 10), server.timeOf('rules24', 20));
  const noResults = demo.open({ ...options, prometheusUid: 'metrics' });
  expect(await framesOf(noResults, { kind: 'descheduler' }, { range })).toHaveLength(4);
});

test("Prometheus' failure is named, and is not remembered", async () => {
  const range = rangeOf(server.timeOf('rules24', 21), server.timeOf('rules24', 21));
  query.mockResolvedValueOnce({ data: [], errors: [{ message: 'query timed out' }] });
  await expect(ask('rules24', {}, {}, { range })).rejects.toThrow('"Metrics" failed: query timed out.');
  expect(await ask('rules24', {}, {}, { range })).toHaveLength(4);
});
