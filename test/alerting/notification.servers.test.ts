/** From the rendered chart and runs in a tree to a person's Slack, mail and webhook. The tests are the steps of one story. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { offerAlert } from '../../src/alerting/offerAlert';
import { findChanges } from '../../src/answers/changes';
import { build, idOf, perfData, startOf, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { freePort } from '../../dev/support/programs';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { mountVolumes, runToEnd } from '../deploy/chart';
import { startServe } from '../serve/startServe';
import { engineOver, queryFor } from '../support/engineOver';
import { eventually } from '../support/eventually';
import { gitHistory } from '../support/gitHistory';
import { MINUTE_MS, startAlertingStack } from './alertingStack';

const [source, code, decisions] = [tempDir(), gitHistory(), gitHistory()];
const commits = Array.from({ length: 64 }, (_, day) =>
  code.commit(startOf(day) - 1000, day === 36 ? 'Sort each LIST & tell <!channel> @here (#4242)' : 'Mend a comment')
);
const VALUES = {
  source,
  repo: { url: code.directory },
  triage: { url: decisions.directory },
  extraArgs: ['--interval=1s', '--threads=1'],
  config: {
    aliases: [{ name: 'gce', jobs: ['ci-gce'] }],
    runUrl: 'https://prow.test/{job}/{run}',
    // The synthetic runs are dated in the past.
    alerts: { grafanaUrl: 'https://grafana.test', watches: [{ silentAfter: 'never' }] },
  },
};
const days = { aws: 0, azure: 0, gce: 0, late: 0 };
const JOBS = Object.keys(days);
const COMMITS = `https://github.com/kubernetes/kubernetes/compare/${commits[35]}...${commits[36]}`;
let port: number;
let serving: Awaited<ReturnType<typeof startServe>>;
let stack: Awaited<ReturnType<typeof startAlertingStack>>;
let [serveArgs, fetchFromGit] = [[], () => {}];

const flagOfServe = (name: string) => serveArgs.find((arg) => arg.startsWith(`--${name}=`)).split('=')[1];

async function restartServe(): Promise<void> {
  serving = await startServe(serveArgs[1], flagOfServe('index'), ...serveArgs.slice(2), `--listen=${port}`);
}

const minutes = (count: number) => sleep(count * MINUTE_MS);
/** Those about the jobs: a slow machine may also hear that serve was down. */
const received = () => stack.notifications.filter(({ groupLabels }) => groupLabels.incident ?? groupLabels.perf_job);
const statuses = () => received().map(({ status }) => status);
const followed = async (url: string) => (await fetch(url, { redirect: 'manual' })).headers.get('location');

/** Adds runs in which LIST calls take `level` and POST calls nearly as long, and waits until Prometheus has the last. */
async function addRuns(count: number, level: number, jobs = JOBS): Promise<void> {
  for (let added = 0; added < count; added++) {
    for (const job of jobs) {
      const day = days[job]++;
      const item = (Verb: string, p99: number): Parameters<typeof perfData>[0] => [
        { Verb },
        { Perc99: p99 * wobble(day) },
      ];
      const artifacts = {
        Latency_load: perfData(item('LIST', level), item('POST', 20 + 0.8 * level), item('GET', 10)),
      };
      // As Prow does, with the artifacts before the word that the run has finished.
      const files = build(day, { job: job.replace('gce', 'ci-gce'), commit: commits[day], artifacts });
      writeFiles(source, Object.fromEntries(Object.entries(files).reverse()));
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
  stack = await startAlertingStack(VALUES, port);
  const inPod = mountVolumes(stack.chart);
  const { initContainers, containers } = stack.chart.find('Deployment').spec.template.spec;
  [serveArgs, fetchFromGit] = [inPod(containers[0]).words, () => runToEnd(inPod(initContainers[0]))];
  decisions.commit(startOf(0), 'Decide nothing yet', { 'triage.yml': '' });
  fetchFromGit();
  await restartServe();
  await addRuns(36, 100);
}, 120_000);

afterAll(() => stack.stop());

test('one cause in three jobs sends one message, with its title, range and links', async () => {
  await addRuns(2, 140);
  await addRuns(1, 140, ['aws', 'azure', 'gce']);
  await eventually(() => expect(received()).toMatchObject([{ status: 'firing', alerts: [{}] }]));
  const [{ labels, annotations }] = received()[0].alerts;
  expect(annotations).toMatchObject({
    summary: expect.stringMatching(/^LIST latency p99 \d+ ms → 1\d\d ms \(\+(3[7-9]|4[0-3])%\) and 1 more in /),
    cause: 'perhaps #4242 Sort each LIST & tell <!channel> @here',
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

const OWN_ALIASES = {
  aliases: [
    { name: 'amazon', jobs: ['aws'] },
    { name: 'google', jobs: ['ci-gce'] },
  ],
};
const verbs = (operator: string, ...values: string[]) => ({ filters: [{ label: 'Verb', operator, values }] });

// The data source reads the index, and has other aliases than serve, which calls ci-gce "gce" and has none for aws.
test.each([
  [{ jobs: ['aws'], stats: ['Perc99'], ...verbs('=', 'LIST') }, 1],
  [{ jobs: ['aws'], ...verbs('=', 'GET') }, 0],
  [{ jobs: ['amazon'], ...verbs('=', 'GET', 'LIST', 'POST') }, 2],
  [{ jobs: ['google'], ...verbs('!~', 'L.*') }, 1],
  [{ jobs: ['ci-*', 'ama*'] }, 4],
  [{ jobs: ['late'], filters: [{ label: 'container', operator: '!=', values: ['serve'] }] }, 2],
  [{ jobs: ['azure'], kind: 'changes', detection: { minSize: 0.1 } }, 2],
  [{ jobs: ['azure'], kind: 'changes', detection: { minSize: 0.5 } }, 0],
])('the panel and its "Alert on this" rule agree on %j', async (given, count) => {
  const query = queryFor({ metrics: ['Latency_load'], ...given });
  const { engine } = await engineOver(flagOfServe('index'), OWN_ALIASES);
  const { changes } = await findChanges(engine, query, {});
  const alerts = await stack.query((await offerAlert(engine, query)).expr);
  expect(alerts.length).toBe(count);
  expect(alerts.map(({ metric, value }) => [metric.Verb, Number(value[1])]).sort()).toEqual(
    changes.map(({ labels, delta }) => [labels.Verb, delta]).sort()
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

async function decide(status: string): Promise<void> {
  const triage = join(decisions.directory, 'triage.yml');
  await perftrendsJson('triage', source, received()[0].groupLabels.incident, '--as', status, '--triage', triage);
  decisions.commit(startOf(0), `Mark it ${status}`);
  fetchFromGit();
}

test('marking it known in git ends the alert with no restart, and further bad runs send nothing', async () => {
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

test('Slack and mail are told what notify tells, and nobody is pinged', async () => {
  const { incident } = received()[0].groupLabels;
  const told = () => stack.slack.filter(({ text }) => text.endsWith(incident));
  await eventually(() => expect(told()).toHaveLength(3));
  const { title, text, title_link: titleLink } = told()[2];
  const from = `from=${startOf(35 - 30)}&to=now`;
  const explanation = `https://grafana.test/d/perftrends-incident?var-datasource=perftrends&var-incident=${incident}&${from}`;
  expect(titleLink).toBe(explanation);
  expect(text.split('\n')).toEqual([
    'Jobs: aws, azure, gce, late',
    expect.stringMatching(`^Range: ${commits[35].slice(0, 10)}…${commits[36].slice(0, 10)}, after run ${idOf(35)}`),
    'Likeliest cause: perhaps #4242 Sort each LIST &amp; tell &lt;!channel&gt; @\u200bhere',
    expect.stringContaining(
      `${from}|Chart> · <${explanation}|Explanation> · <${COMMITS}|Commits> · <https://prow.test/`
    ),
  ]);
  expect(told()[1].title).toMatch(/^Resolved: LIST latency/);

  const files = ['--config', flagOfServe('config'), '--state', join(tempDir(), 'state.json')];
  const { stdout } = await perftrends(['notify', flagOfServe('index'), ...files, '--dry-run', '--format', 'csv']);
  expect(stdout.replace(/\s+/g, ' ')).toContain(`*${title}* ${text}`.replace(/\s+/g, ' '));

  const mails = () => stack.mails.filter((mail) => mail.includes(incident));
  await eventually(() => expect(mails()).toHaveLength(3));
  const html = /<h3>.*/.exec(mails()[2])[0].replaceAll('&#43;', '+');
  const asSlack = html
    .replace(/<a href="(.*?)">(.*?)<\/a>/g, (_, url, name) => `<${url.replaceAll('&amp;', '&')}|${name}>`)
    .replace(/<h3>|<\/p>/g, '')
    .replace(/<\/h3><p>|<br>/g, '\n');
  expect(asSlack).toBe(`${title}\n${text}`.replaceAll('\u200b', ''));
  expect(mails()[2]).toMatch(/^Subject: =\?utf-8\?q\?LIST_latency_p99/m);
});

test('a recovery that lasts sends the resolution, under its title, and the links still work', async () => {
  await addRuns(14, 100);
  await eventually(() => expect(statuses()).toEqual(['firing', 'resolved', 'firing', 'resolved']));
  expect(received()[3].alerts[0].annotations.summary).toContain('LIST latency');
  await expectWorkingLinks();
});
