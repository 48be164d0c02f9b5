/** From runs in a tree to a person's webhook. The tests are the steps of one story. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { alertForQuery } from '../../src/alerting/alertForQuery';
import { findChanges } from '../../src/answers/changes';
import { build, commitOf, idOf, perfData, wobble } from '../../dev/support/builds';
import { perftrendsJson } from '../../dev/support/perftrends';
import { freePort } from '../../dev/support/programs';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startServe } from '../serve/startServe';
import { engineOver, queryFor } from '../support/engineOver';
import { eventually } from '../support/eventually';
import { MINUTE_MS, startAlertingStack } from './alertingStack';

const [source, index] = [tempDir(), tempDir()];
const settings = tempDir({
  'config.yml': stringify({
    runUrl: 'https://prow.test/{job}/{run}',
    // The synthetic runs are dated in the past.
    alerts: { grafanaUrl: 'https://grafana.test', watches: [{ silentAfter: 'never' }] },
  }),
});
const triage = join(settings, 'triage.yml');
const days = { aws: 0, azure: 0, gce: 0, late: 0 };
const JOBS = Object.keys(days);
const COMMITS = `https://github.com/kubernetes/kubernetes/compare/${commitOf(35)}...${commitOf(36)}`;
let port: number;
let serving: Awaited<ReturnType<typeof startServe>>;
let stack: Awaited<ReturnType<typeof startAlertingStack>>;

async function restartServe(): Promise<void> {
  const files = ['--config', join(settings, 'config.yml'), '--triage', triage];
  serving = await startServe(source, index, ...files, '--listen', String(port), '--interval', '1s', '--threads', '1');
}

const minutes = (count: number) => sleep(count * MINUTE_MS);
/** Those about the jobs: a slow machine may also hear that serve was down. */
const received = () => stack.notifications.filter(({ groupLabels }) => groupLabels.incident ?? groupLabels.perf_job);
const statuses = () => received().map(({ status }) => status);
const followed = async (url: string) => (await fetch(url, { redirect: 'manual' })).headers.get('location');

/** Adds runs in which LIST and POST calls take `level`, and waits until Prometheus has the last. */
async function addRuns(count: number, level: number, jobs = JOBS): Promise<void> {
  for (let added = 0; added < count; added++) {
    for (const job of jobs) {
      const day = days[job]++;
      const item = (Verb: string, p99: number): Parameters<typeof perfData>[0] => [
        { Verb },
        { Perc99: p99 * wobble(day) },
      ];
      const artifacts = { Latency_load: perfData(item('LIST', level), item('POST', level), item('GET', 10)) };
      // As Prow does, with the artifacts before the word that the run has finished.
      writeFiles(source, Object.fromEntries(Object.entries(build(day, { job, artifacts })).reverse()));
    }
  }
  await eventually(async () => {
    for (const job of jobs) {
      const [latest] = await stack.query(`perftrends_latest_value{perf_job="${job}", Verb="LIST"}`);
      expect(Number(latest.value[1])).toBeCloseTo(level * wobble(days[job] - 1), 6);
    }
  });
}

beforeAll(async () => {
  port = await freePort();
  await restartServe();
  stack = await startAlertingStack(port);
  await addRuns(30, 100);
}, 120_000);

afterAll(() => stack.stop());

test('a single bad run sends nothing', async () => {
  await addRuns(1, 300);
  await minutes(5);
  await addRuns(5, 100);
  await minutes(2);
  expect(await stack.query('count_over_time(ALERTS{alertname=~"PerfTrends(Incident|Regression)"}[1h])')).toEqual([]);
  expect(received()).toEqual([]);
});

test('one cause in three jobs sends one message, with its title, range and links', async () => {
  await addRuns(2, 140);
  await addRuns(1, 140, ['aws', 'azure', 'gce']);
  await eventually(() => expect(received()).toMatchObject([{ status: 'firing', alerts: [{}] }]));
  const [{ labels, annotations }] = received()[0].alerts;
  expect(annotations).toMatchObject({
    summary: expect.stringMatching(/^LIST latency \+(3[7-9]|4[0-3])% and 1 more in /),
    range: expect.stringContaining(`up to run ${idOf(36)}`),
    commits_url: COMMITS,
    report_url: `${serving.url}/report/${labels.incident}`,
    triage: expect.stringContaining(labels.incident),
  });
  await eventually(async () =>
    expect((await stack.alerts('PerfTrendsIncident'))[0].annotations.jobs).toBe('aws, azure, gce')
  );
});

test('a later job joins it quietly', async () => {
  await addRuns(1, 140, ['late']);
  await minutes(7);
  expect(await stack.alerts('PerfTrendsIncident')).toMatchObject([
    { annotations: { summary: expect.stringContaining('in 4 jobs') } },
  ]);
  expect(statuses()).toEqual(['firing']);
});

let seriesLinks: Record<string, string>;

async function expectWorkingLinks(): Promise<void> {
  expect(await followed(seriesLinks.run_url)).toBe(`https://prow.test/aws/${idOf(36)}`);
  expect(await followed(seriesLinks.commits_url)).toBe(COMMITS);
  const trend = new URL((await followed(seriesLinks.trend_url))!);
  expect(trend.origin + trend.pathname).toBe('https://grafana.test/d/perftrends-trends');
  expect(Object.fromEntries(trend.searchParams)).toMatchObject({
    'var-job': 'aws',
    'var-metric': 'Latency_load',
    'var-stat': 'p99',
    'var-series': 'Verb=LIST',
  });
}

test('each series still has its own alert, with links to the trend, the first shifted run and the commit range', async () => {
  const alerts = await stack.alerts('PerfTrendsRegression');
  expect(alerts).toHaveLength(8);
  seriesLinks = alerts.find(({ labels }) => labels.perf_job === 'aws' && labels.Verb === 'LIST')!.annotations;
  expect(seriesLinks.summary).toMatch(/^aws: Latency_load p99 \(Verb=LIST\) got worse by (3[7-9]|4[0-3])[.\d]*%\.$/);
  await expectWorkingLinks();
});

test.each([
  [['LIST'], 1],
  [['GET'], 0],
  [['GET', 'LIST', 'POST'], 2],
])('the panel and its "Alert on this" rule agree on %j', async (values, count) => {
  const filters = [{ label: 'Verb', values }];
  const query = queryFor({ jobs: ['aws'], metrics: ['Latency_load'], stats: ['Perc99'], filters });
  const { changes } = await findChanges((await engineOver(source)).engine, query, {});
  const alerts = await stack.query(alertForQuery(query).expr);
  expect(alerts.length).toBe(count);
  expect(Object.fromEntries(alerts.map(({ metric, value }) => [metric.Verb, Number(value[1])]))).toEqual(
    Object.fromEntries(changes.map(({ labels, delta }) => [labels.Verb, delta]))
  );
});

test('a restart of serve, and further bad runs, send nothing more', async () => {
  await serving.stop();
  await eventually(async () => expect(await stack.query('perftrends_incident')).toEqual([]));
  await restartServe();
  await addRuns(2, 140);
  await minutes(7);
  expect(statuses()).toEqual(['firing']);
});

test('an outage longer than the rules hold is told as an outage, not as a recovery', async () => {
  await serving.stop();
  await eventually(async () => expect(await stack.alerts('PerfTrendsIncident')).toEqual([]));
  await minutes(7);
  await restartServe();
  await addRuns(1, 140);
  await minutes(8);
  expect(stack.notifications.flatMap(({ alerts }) => alerts.map(({ labels }) => labels.alertname))).toContain(
    'PerfTrendsDown'
  );
  expect(statuses()).toEqual(['firing']);
});

const decide = (status: string) =>
  perftrendsJson('triage', source, received()[0].groupLabels.incident, '--as', status, '--triage', triage);

test('marking it known ends the alert with no restart, and further bad runs send nothing', async () => {
  await decide('known');
  await eventually(() => expect(statuses()).toEqual(['firing', 'resolved']));
  await addRuns(2, 140);
  await minutes(7);
  expect(await stack.alerts('PerfTrendsIncident')).toEqual([]);
  expect(statuses()).toEqual(['firing', 'resolved']);
});

test('taking the decision back tells of it again', async () => {
  await decide('open');
  await eventually(() => expect(statuses()).toEqual(['firing', 'resolved', 'firing']));
});

test('a recovery that lasts sends the resolution, under its title, and the links still work', async () => {
  await addRuns(14, 100);
  await eventually(() => expect(statuses()).toEqual(['firing', 'resolved', 'firing', 'resolved']));
  expect(received()[3].alerts[0].annotations.summary).toContain('LIST latency');
  await expectWorkingLinks();
});
