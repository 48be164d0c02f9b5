import { tableNumbers } from '../../test/support/tableNumbers';
import { jsonAnswer, startTestServer, type TestServer } from '../../dev/support/testServer';
import { timeOfBuild } from '../model/run';
import { EVERY_RUN } from '../results/results';
import { withPace } from '../storage/http';
import { perfDashResults } from './perfDashResults';

type Charts = Record<string, Record<string, unknown[]>>;

const [OLD, NEW] = ['2068741058296025088', '2069103446161530880'];
const STARTUP = [{ data: { Perc99: 900 }, unit: 'ms', labels: { Metric: 'pod_startup' } }];

let server: TestServer;
afterEach(() => server.close());

/** A perf-dash with one job. */
async function open(charts: Charts) {
  const names = Object.keys(charts).map((name) => name.split('/'));
  server = await startTestServer(({ pathname, searchParams }) => {
    const [job, category, name] = ['jobname', 'metriccategoryname', 'metricname'].map((key) => searchParams.get(key));
    const replies: Record<string, unknown> = {
      '/jobnames': ['big 1.30'],
      '/config': { storageURL: 'https://prow.example/view/gs', logsBucket: 'ci', logsPath: 'logs' },
      '/metriccategorynames': [...new Set(names.map(([first]) => first))],
      '/metricnames': names.filter(([first]) => first === category).map(([, second]) => second),
      '/buildsdata': { job: 'ci-big', version: 'v1', builds: charts[`${category}/${name}`] },
    };
    return job === null || job === 'big 1.30' ? jsonAnswer(replies[pathname]) : {};
  });
  const results = perfDashResults(`${server.url}/#/?jobname=other`, withPace(fetch, { backoffMs: 1 }));
  const warnings: string[] = [];
  const context = { warn: ({ message }: { message: string }) => void warnings.push(message) };
  return { results, context, warnings, runs: () => results.runs('big 1.30', EVERY_RUN, context) };
}

const downloadsOf = (name: string) => server.requests.filter((request) => request.endsWith(`metricname=${name}`));

test('runs get their times from their ids, without a download of every chart', async () => {
  const { results, context, runs, warnings } = await open({
    'E2E/LoadResources': { [OLD]: [] },
    'E2E/LoadPodStartup': { [NEW]: STARTUP },
    'DNS/Load_DNSLookupLatency': { [OLD]: STARTUP },
  });
  expect(await results.jobs(context)).toEqual(['big 1.30']);
  expect(await runs()).toMatchObject([
    { id: OLD, start: timeOfBuild(OLD), link: `https://prow.example/view/gs/ci/logs/ci-big/${OLD}` },
    { id: NEW, metrics: ['E2E/LoadResources', 'E2E/LoadPodStartup', 'DNS/Load_DNSLookupLatency'] },
  ]);
  expect([downloadsOf('LoadResources'), warnings]).toEqual([[], []]);
  expect(await results.runs('unknown', EVERY_RUN, context)).toEqual([]);
});

test('numbered runs keep their order, with a warning that their times are unknown', async () => {
  const { runs, warnings } = await open({ 'E2E/LoadResources': { 10: [], 9: [], [OLD]: [] } });
  server.inject(404, { match: '/config' });
  expect((await runs()).map(({ id, link }) => [id, link])).toEqual([
    ['9', undefined],
    ['10', undefined],
    [OLD, undefined],
  ]);
  expect(warnings).toEqual([expect.stringContaining('does not tell when')]);
});

test('a run that only a large chart has is announced, and listed from then on', async () => {
  const { results, context, runs, warnings } = await open({
    'E2E/LoadResources': { [OLD]: [], [NEW]: [] },
    'E2E/LoadPodStartup': { [OLD]: STARTUP },
  });
  await results.tables((await runs())[0], 'E2E/LoadResources', context);
  expect(warnings).toEqual([expect.stringContaining(`not listed, such as ${NEW}`)]);
  expect(await runs()).toHaveLength(2);
  expect(downloadsOf('LoadResources')).toHaveLength(1);
});

test.each(['denied', 'cut'] as const)('a chart that is %s is a warning, and is asked for once', async (fault) => {
  const builds = { [OLD]: STARTUP, [NEW]: STARTUP };
  const { results, context, runs, warnings } = await open({ 'E2E/A': builds, 'E2E/B': builds });
  server.inject(fault, { match: 'metricname=B' });
  for (const run of await runs()) {
    expect(await results.tables(run, 'E2E/B', context)).toEqual([]);
  }
  expect(warnings[0]).toMatch(/^E2E\/B of big 1.30 is left out. .*buildsdata/);
  expect(downloadsOf('B')).toHaveLength(1);
});

test.each([
  ['E2E/LoadResources', { 99: 2 }, 'MiB', { PodName: 'a/b' }, { 'PodName=a/b p99 bytes lower': 2 * 2 ** 20 }],
  ['APIServer/LoadRequestCount_Prometheus', { RequestCount: 4 }, '', { Subresource: '' }, { 'Count count': 4 }],
  ['APIServer/LoadRequestCountByClient', { '/v1.2.3': 1, '/v1.2.4': 2 }, '', {}, { 'RequestCount count': 3 }],
  [
    'Scheduler/SchedulingThroughput',
    { Perc50: 0, Average: 0, Max: 9 },
    '1/s',
    {},
    { 'p50 pods/s higher': 0, 'max pods/s higher': 9 },
  ],
  ['Scheduler/SchedulingLatency', { Perc50: 0 }, 'ms', {}, {}],
  ['Etcd/LoadWalFsyncDuration', { '<= 1s': 50 }, '%', {}, { 'Metric=walFsyncDuration <= 1s % higher': 50 }],
  [
    'SystemPodMetrics/Load_SystemPodMetrics',
    { dns: 0 },
    '',
    { RestartCount: 'RestartCount' },
    { 'container=dns RestartCount count lower': 0 },
  ],
  ['GenericMeasurements/Heap', { Used: 2 }, 'MiB', {}, { 'Used MiB lower': 2 }],
])('%s gets the units and labels that its files would', async (chart, data, unit, labels, expected) => {
  const { results, context, runs } = await open({ [chart]: { [OLD]: [{ data, unit, labels }] } });
  expect(tableNumbers(await results.tables((await runs())[0], chart, context))).toEqual([expected]);
});

test('a server that answers everything with nothing is not taken for a perf-dash', async () => {
  server = await startTestServer(() => ({}));
  await expect(perfDashResults(server.url, fetch).jobs({ warn: () => undefined })).rejects.toThrow(
    /jobnames is not valid/
  );
});
