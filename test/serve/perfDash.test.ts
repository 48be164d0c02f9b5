import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { builds, idOf, instanceId, perfData, startOf, usage } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { withPace } from '../../src/storage/http';
import { configSchema } from '../../src/model/config';
import { trend } from '../../src/answers/trend';
import { perfDashResults } from '../../src/perfdash/perfDashResults';
import { createEngine } from '../../src/series/engine';
import { engineOver, queryFor } from '../support/engineOver';
import { startServe } from './startServe';

const MIB = 2 ** 20;
const CONFIG = {
  aliases: [{ name: 'aws-5000Nodes', jobs: ['load'] }],
  alerts: { grafanaUrl: 'https://grafana.example' },
};

const source = tempDir(
  builds(2, (day) => ({
    artifacts: {
      ResourceUsageSummary_load: usage({ [`kube-proxy-${instanceId(day, 0)}/kube-proxy`]: (30 + day) * MIB }),
      APIResponsivenessPrometheus_load: perfData([{ Verb: 'LIST', Count: '7' }, { Perc99: 100 + day }]),
      StatelessPodStartupLatency_PodStartupLatency_load: perfData([{ Metric: 'pod_startup' }, { Perc50: 900 }]),
      SchedulingThroughput_load: { perc50: 20, perc90: 21, perc99: 22, max: 23 },
      OwnThing_load: perfData([{}, { Perc99: 5 }]),
    },
  }))
);
let server: Awaited<ReturnType<typeof startServe>>;

beforeAll(async () => {
  const config = join(tempDir({ 'config.yml': JSON.stringify(CONFIG) }), 'config.yml');
  server = await startServe(source, tempDir(), '--config', config);
  await server.ready();
}, 60_000);

const json = async (path: string) => (await server.get(path)).json();
const chart = (name: string) =>
  `jobname=aws-5000Nodes&metriccategoryname=${name.split('/')[0]}&metricname=${name.split('/')[1]}`;

test("jobs and charts are listed under perf-dash's names, and other metrics in a category of their own", async () => {
  expect(await json('/jobnames')).toEqual(['aws-5000Nodes']);
  expect(await json('/metriccategorynames?jobname=aws-5000Nodes')).toEqual(['APIServer', 'E2E', 'Other', 'Scheduler']);
  expect(await json(`/metricnames?${chart('E2E/')}`)).toEqual(['LoadResources', 'LoadStatelessPodStartup']);
  expect(await json(`/metricnames?${chart('Other/')}`)).toEqual(['OwnThing_load']);
});

test.each([
  [
    'E2E/LoadResources',
    {
      data: { 99: 31 },
      unit: 'MiB',
      labels: { PodName: 'kube-proxy/kube-proxy', Resource: 'memory', node_group: 'nodes' },
    },
  ],
  ['APIServer/LoadResponsiveness_Prometheus', { data: { Perc99: 101 }, unit: 'ms', labels: { Verb: 'LIST' } }],
  ['APIServer/LoadRequestCount_Prometheus', { data: { RequestCount: 7 }, unit: '', labels: { Verb: 'LIST' } }],
  [
    'Scheduler/SchedulingThroughput',
    { data: { Max: 23, Perc50: 20, Perc90: 21, Perc99: 22 }, unit: '1/s', labels: { TestName: 'load' } },
  ],
  ['Other/OwnThing_load', { data: { Perc99: 5 }, unit: 'ms' }],
])("%s comes in perf-dash's shape, units and spellings", async (name, item) => {
  expect(await json(`/buildsdata?${chart(name)}`)).toEqual({
    job: 'load',
    version: 'v1',
    builds: { [idOf(0)]: expect.anything(), [idOf(1)]: expect.arrayContaining([item]) },
  });
});

test.each([
  '/metriccategorynames?jobname=none',
  '/metriccategorynames?jobname=*',
  `/buildsdata?${chart('E2E/None')}`,
  '/buildsdata',
])('%s gets status 200 and no body, as from perf-dash', async (path) => {
  const response = await server.get(path);
  expect([response.status, await response.text()]).toEqual([200, '']);
});

test('a client of perf-dash gets the series that the files hold', async () => {
  const asPerfDash = createEngine(perfDashResults(server.url, withPace(fetch, {})), configSchema.parse({}));
  const { engine: ofFiles } = await engineOver(source, CONFIG);
  for (const name of ['E2E/LoadResources', 'E2E/LoadStatelessPodStartup', 'APIServer/LoadRequestCount_Prometheus']) {
    const filters = [{ label: 'component', operator: '!=', values: ['all-nodes'] }];
    const query = queryFor({ jobs: ['aws-5000Nodes'], metrics: [name], filters });
    const [got, wanted] = await Promise.all(
      [asPerfDash, ofFiles].map(async (engine) =>
        (await trend(engine, query, {})).series.map(({ labels, stat, unit, points }) => [
          [labels, stat, unit],
          points.map(({ value }) => value),
        ])
      )
    );
    expect([got, wanted.length > 0]).toEqual([wanted, true]);
  }
});

describe('a link', () => {
  /** Runs the front page's script as a browser would, and follows it. */
  async function follow(hash: string) {
    const page = await (await server.get('/', { headers: { accept: 'text/html,*/*;q=0.8' } })).text();
    const location = { hash, replace: jest.fn() };
    runInNewContext(/<script>(.*)<\/script>/s.exec(page)![1], { location });
    return server.get(`/${location.replace.mock.calls[0][0]}`);
  }

  test("to one node's pod opens that component's trend", async () => {
    const pod = encodeURIComponent(`kube-proxy-${instanceId(0, 0)}/kube-proxy`);
    const response = await follow(`#/?${chart('E2E/LoadResources')}&PodName=${pod}&Resource=memory`);
    const { origin, pathname, searchParams } = new URL(response.headers.get('location')!);
    expect([origin + pathname, Object.fromEntries(searchParams)]).toMatchObject([
      'https://grafana.example/d/perftrends-trends',
      {
        'var-job': 'aws-5000Nodes',
        'var-metric': 'ResourceUsageSummary_load',
        'var-stat': '$__all',
        'var-series': 'Resource=memory, component=kube-proxy, container=kube-proxy',
        from: String(startOf(0)),
      },
    ]);
  });

  test("keeps to its chart's stats", async () => {
    const response = await follow(`#/?${chart('APIServer/LoadResponsiveness_Prometheus')}&Verb=LIST`);
    expect(new URL(response.headers.get('location')!).searchParams.getAll('var-stat')).toEqual(['p50', 'p90', 'p99']);
  });

  test('to an unknown job says so, as plain text', async () => {
    const response = await follow('#/?jobname=<b>gone');
    expect([response.status, response.headers.get('content-type'), await response.text()]).toEqual([
      404,
      'text/plain; charset=utf-8',
      expect.stringContaining('no job "<b>gone"'),
    ]);
  });

  test('leaves programs the root manifest at the same address', async () => {
    expect((await json('/')).jobs).toEqual(['load']);
  });
});
