/** From runs in a tree to a person's webhook. The tests are the steps of one story. */
import { setTimeout as sleep } from 'node:timers/promises';
import { alertForQuery } from '../../src/alerting/alertForQuery';
import { configSchema } from '../../src/alerting/config';
import { serve, type Serving } from '../../src/server/serve';
import { findChanges } from '../../src/answers/changes';
import { build, commitOf, idOf, perfData, wobble } from '../../dev/support/builds';
import { engineOver, queryFor } from '../support/engineOver';
import { eventually } from '../support/eventually';
import { freePort } from '../../dev/support/programs';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { MINUTE_MS, startAlertingStack } from './alertingStack';

const source = tempDir();
const index = tempDir();
const config = configSchema.parse({
  runUrl: 'https://prow.test/{job}/{run}',
  // The synthetic runs are dated in the past.
  alerts: { grafanaUrl: 'https://grafana.test', watches: [{ silentAfter: 'never' }] },
});
let port: number;
let serving: Serving;
let stack: Awaited<ReturnType<typeof startAlertingStack>>;
let days = 0;

const startServe = () => serve({ host: '127.0.0.1', port }, { source, index, config, intervalSeconds: 0.3, log() {} });
const minutes = (count: number) => sleep(count * MINUTE_MS);
/** Those about the job: a slow machine may also hear that serve was down. */
const received = () => stack.notifications.filter(({ groupLabels }) => groupLabels.perf_job === 'load');
const followed = async (url: string) => (await fetch(url, { redirect: 'manual' })).headers.get('location');

/** Adds runs in which LIST and POST calls take `level`, and waits until Prometheus has the last. */
async function addRuns(count: number, level: number): Promise<void> {
  for (const end = days + count; days < end; days++) {
    const item = (Verb: string, p99: number): Parameters<typeof perfData>[0] => [
      { Verb },
      { Perc99: p99 * wobble(days) },
    ];
    const artifacts = { Latency_load: perfData(item('LIST', level), item('POST', level), item('GET', 10)) };
    writeFiles(source, build(days, { artifacts }));
  }
  await eventually(async () => {
    const [latest] = await stack.query('perftrends_latest_value{Verb="LIST"}');
    expect(Number(latest.value[1])).toBeCloseTo(level * wobble(days - 1), 6);
  });
}

beforeAll(async () => {
  port = await freePort();
  serving = await startServe();
  stack = await startAlertingStack(port);
  await addRuns(30, 100);
}, 120_000);

afterAll(() => Promise.all([serving.stop(), stack.stop()]));

test('a single bad run sends nothing', async () => {
  await addRuns(1, 300);
  await minutes(5);
  await addRuns(5, 100);
  await minutes(2);
  expect(await stack.query('count_over_time(ALERTS{perf_job="load"}[1h])')).toEqual([]);
  expect(received()).toEqual([]);
});

test('regressed runs send one message for the job, which says what got worse and by how much', async () => {
  await addRuns(4, 140);
  await eventually(() => expect(received()).toMatchObject([{ status: 'firing' }]));
  const summaries = received()[0].alerts.map(({ annotations }) => annotations.summary);
  expect(summaries.sort()).toEqual([
    expect.stringMatching(/^load: Latency_load p99 \(Verb=LIST\) got worse by (3[7-9]|4[0-3])[.\d]*%\.$/),
    expect.stringContaining('(Verb=POST)'),
  ]);
});

async function expectWorkingLinks(): Promise<void> {
  const { annotations } = received()[0].alerts.find(({ labels }) => labels.Verb === 'LIST')!;
  expect(await followed(annotations.run_url)).toBe(`https://prow.test/load/${idOf(36)}`);
  expect(await followed(annotations.commits_url)).toBe(
    `https://github.com/kubernetes/kubernetes/compare/${commitOf(35)}...${commitOf(36)}`
  );
  const trend = new URL((await followed(annotations.trend_url))!);
  expect(trend.origin + trend.pathname).toBe('https://grafana.test/d/perftrends-trends');
  expect(Object.fromEntries(trend.searchParams)).toMatchObject({
    'var-job': 'load',
    'var-metric': 'Latency_load',
    'var-stat': 'p99',
    'var-series': 'Verb=LIST',
  });
}

test('its links lead to the trend, the first shifted run and the commit range', expectWorkingLinks);

test.each([
  [['LIST'], 1],
  [['GET'], 0],
  [['GET', 'LIST', 'POST'], 2],
])('the panel and its "Alert on this" rule agree on %j', async (values, count) => {
  const query = queryFor({ metrics: ['Latency_load'], stats: ['Perc99'], filters: [{ label: 'Verb', values }] });
  const { changes } = await findChanges((await engineOver(source)).engine, query, {});
  const alerts = await stack.query(alertForQuery(query).expr);
  expect(alerts.length).toBe(count);
  expect(Object.fromEntries(alerts.map(({ metric, value }) => [metric.Verb, Number(value[1])]))).toEqual(
    Object.fromEntries(changes.map(({ labels, delta }) => [labels.Verb, delta]))
  );
});

test('a restart of serve, and further bad runs, send nothing more', async () => {
  await serving.stop();
  await eventually(async () => expect(await stack.query('perftrends_regression_ratio')).toEqual([]));
  await minutes(6);
  serving = await startServe();
  await addRuns(2, 140);
  await minutes(7);
  expect(received().map(({ status }) => status)).toEqual(['firing']);
});

test('an outage longer than the rules hold is told as an outage, not as a recovery', async () => {
  await serving.stop();
  await eventually(async () => expect(await stack.query('ALERTS{perf_job="load"}')).toEqual([]));
  await minutes(7);
  serving = await startServe();
  await addRuns(1, 140);
  await minutes(8);
  expect(stack.notifications.flatMap(({ alerts }) => alerts.map(({ labels }) => labels.alertname))).toContain(
    'PerfTrendsDown'
  );
  expect(received().map(({ status }) => status)).toEqual(['firing']);
});

test('recovery sends the resolution, and the links still work', async () => {
  await addRuns(4, 100);
  await eventually(() => expect(received().map(({ status }) => status)).toEqual(['firing', 'resolved']));
  await expectWorkingLinks();
});
