import { sum } from 'd3-array';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { levels, regressed, story } from '../alerting/stories';
import { version } from '../../package.json';
import { filesIn } from '../index/indexes';
import { seriesId } from '../../src/alerting/exportedLabels';
import { build, builds, commitOf, idOf, latency } from '../../dev/support/builds';
import { eventually } from '../support/eventually';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { startServe } from './startServe';

const REGRESSION = 'perftrends_regression_ratio';

async function indexed() {
  const [source, index] = [tempDir(story(regressed())), tempDir()];
  await perftrendsJson('index', source, index);
  return { source, index };
}

test('new runs are picked up, and a link with nowhere to lead says what is known', async () => {
  const source = tempDir(story(levels([30, 100])));
  const server = await startServe(source, tempDir(), '--interval', '0.2');
  await server.ready();
  expect(await server.metrics()).not.toContain(`${REGRESSION}{`);
  writeFiles(source, story(regressed()));
  await eventually(async () => expect(await server.gauge(REGRESSION)).toBeCloseTo(0.4, 1));

  const [, id] = /series_id="(\w+)"/.exec(await server.metrics())!;
  const page = await (await server.get(`/series/${id}/first-run`)).text();
  expect(page).toContain(`First shifted: run ${idOf(30)} (commit ${commitOf(30)})`);
  expect(page).toContain('Set runUrl');
  expect(await server.stop()).toBe(0);
});

test('with its source missing, it serves and judges the last good index, says so once, and recovers', async () => {
  const { source, index } = await indexed();
  renameSync(source, `${source}-away`);
  const server = await startServe(source, index, '--interval', '200ms');
  await server.ready();
  expect([await server.gauge('perftrends_source_up'), await server.gauge(REGRESSION)]).toEqual([
    0,
    expect.closeTo(0.4, 1),
  ]);
  expect((await perftrendsJson('list', server.url)).jobs).toEqual(['load']);
  renameSync(`${source}-away`, source);
  await eventually(async () => expect(await server.gauge('perftrends_source_up')).toBe(1));
  expect(server.log().match(/does not exist/g)?.length).toBe(1);
  await server.stop();
});

test('with neither a source nor an index it is alive, not ready, and not healthy on /metrics', async () => {
  const server = await startServe(join(tempDir(), 'missing'), tempDir());
  await eventually(async () => expect(await server.gauge('perftrends_evaluation_success')).toBe(0));
  expect(await server.gauge('perftrends_source_up')).toBe(0);
  expect([(await server.get('/healthz')).status, (await server.get('/readyz')).status]).toEqual([200, 503]);
  await server.stop();
});

test('a stalled source fails scrapes only until there is a verdict, and does not hold up SIGTERM', async () => {
  const { source, index } = await indexed();
  const web = await startWebServer({ root: source });
  web.inject('stall');
  const [fresh, restarted] = [await startServe(web.url, tempDir()), await startServe(web.url, index)];
  await restarted.ready();
  expect(await restarted.gauge(REGRESSION)).toBeCloseTo(0.4, 1);
  expect((await fresh.get('/metrics')).status).toBe(503);
  expect(await Promise.all([fresh.stop(), restarted.stop()])).toEqual([0, 0]);
  await web.close();
});

test('SIGTERM in the middle of a refresh exits with 0, and the next start completes the index', async () => {
  const [source, index] = [tempDir(story(levels([250, 100], [5, 140]))), tempDir()];
  const first = await startServe(source, index);
  await eventually(() => expect(readdirSync(join(index, 'jobs/load/raw'))).toEqual(['Latency_load']));
  expect([await first.stop(), first.log()]).toEqual([0, '']);
  const second = await startServe(source, index);
  await eventually(async () => expect(await second.gauge(REGRESSION)).toBeCloseTo(0.4, 1));
  await second.stop();
});

test('an alert fires all through damage and its repair, even with the source gone', async () => {
  const { source, index } = await indexed();
  // Before the start, since a pass that saw half of it go would rightly record that in the manifest.
  rmSync(source, { recursive: true });
  const server = await startServe(source, index, '--interval', '0.05');
  await server.ready();
  const manifest = join(index, 'jobs/load/manifest.json');
  const sound = readFileSync(manifest, 'utf8');
  const sizes = new Set<string>();
  for (const damage of [() => writeFileSync(manifest, '{"version"'), () => rmSync(manifest)]) {
    damage();
    await eventually(async () => {
      sizes.add((await server.gauge(REGRESSION)).toFixed(1));
      // A repair writes the runs file anew, with the same fields in another order.
      const head = { ...JSON.parse(sound).head, runsFile: expect.any(String) };
      expect(JSON.parse(readFileSync(manifest, 'utf8')).head).toEqual(head);
      expect(await server.gauge('perftrends_evaluation_success')).toBe(1);
    });
  }
  expect([...sizes]).toEqual(['0.4']);
  await server.stop();
});

test('a source that is suddenly empty is not healthy', async () => {
  const { source, index } = await indexed();
  const server = await startServe(source, index, '--interval', '0.1');
  await eventually(async () => expect(await server.gauge('perftrends_source_up')).toBe(1));
  rmSync(join(source, 'load'), { recursive: true });
  await eventually(async () => expect(await server.gauge('perftrends_source_up')).toBe(0));
  expect([server.log(), await server.gauge(REGRESSION)]).toEqual([
    expect.stringContaining('has no run of any indexed job'),
    expect.closeTo(0.4, 1),
  ]);
  await server.stop();
});

test('an unknown job fails alone, and health names each job, the version and the size of the index', async () => {
  const [source, index] = [tempDir(story(regressed())), tempDir()];
  const server = await startServe(source, index, '--job', 'load', '--job', 'laod');
  await server.ready();
  const files = filesIn(index, '/jobs/');
  expect((await server.metrics()).split('\n')).toEqual(
    expect.arrayContaining([
      'perftrends_source_up 0',
      'perftrends_job_refresh_success{perf_job="load"} 1',
      'perftrends_job_refresh_success{perf_job="laod"} 0',
      'perftrends_job_evaluation_success{perf_job="load"} 1',
      `perftrends_index_files{perf_job="load"} ${files.length}`,
      `perftrends_index_bytes{perf_job="load"} ${sum(files, (file) => statSync(file).size)}`,
      `perftrends_build_info{version="${version}"} 1`,
    ])
  );
  expect(await server.gauge(REGRESSION)).toBeCloseTo(0.4, 1);
  await server.stop();
});

test('a changed config applies without waiting for the interval, and a wrong one leaves the last good one', async () => {
  const { source, index } = await indexed();
  const config = join(tempDir({ 'config.yml': '' }), 'config.yml');
  const server = await startServe(source, index, '--config', config, '--interval', '1h');
  await server.ready();
  const reloaded = (value: number) =>
    eventually(async () => expect(await server.gauge('perftrends_config_reload_success')).toBe(value));

  writeFileSync(config, 'aliases: [{name: big, jobs: [load]}]');
  await eventually(async () => expect(await server.metrics()).toMatch(/^perftrends_regression_ratio.*perf_job="big"/m));
  writeFileSync(config, 'aliasses: []');
  await reloaded(0);
  expect(await server.metrics()).toMatch(/^perftrends_regression_ratio.*perf_job="big"/m);
  expect(server.log()).toMatch(/last good config stays in use.*aliasses/);
  writeFileSync(config, 'detection: {minSize: 0.9}');
  await reloaded(1);
  await eventually(async () => expect(await server.metrics()).not.toContain(`${REGRESSION}{`));
  await server.stop();
});

test('a decision silences its incident with no restart, and reaches the readers of the index', async () => {
  const { source, index } = await indexed();
  const triage = join(tempDir(), 'triage.yml');
  const server = await startServe(source, index, '--triage', triage, '--interval', '1h');
  await eventually(async () => expect(await server.gauge('perftrends_incident')).toBe(1));
  const incident = async () => (await perftrendsJson('incidents', server.url)).incidents[0];
  await perftrendsJson('triage', source, (await incident()).id, '--as', 'known', '--triage', triage);
  await eventually(async () => expect(await server.gauge('perftrends_incident')).toBe(0));
  expect(await incident()).toMatchObject({ status: 'known' });
  expect(server.log()).not.toContain('matches no incident');

  writeFileSync(triage, 'decisions: [{id: 20250101-1200-0badc0de, status: known}]');
  await eventually(async () => expect(server.log()).toContain('20250101-1200-0badc0de matches no incident'));
  await server.stop();
});

test('past maxSeries, every series is still judged and counted, and keeps its links', async () => {
  const quiet = builds(12, (day) => ({ job: 'a-quiet', artifacts: latency(100 + (day % 2)) }));
  const config = join(tempDir({ 'config.yml': 'alerts: {maxSeries: 1}' }), 'config.yml');
  const server = await startServe(tempDir({ ...quiet, ...story(regressed()) }), tempDir(), '--config', config);
  await server.ready();
  expect(await server.gauge('perftrends_watched_series')).toBe(2);
  const id = seriesId({ job: 'load', metric: 'Latency_load', labels: { Verb: 'LIST' }, stat: 'p99', unit: 'ms' });
  expect(await (await server.get(`/series/${id}/first-run`)).text()).toContain(`First shifted: run ${idOf(30)}`);
  await server.stop();
});

test('with --only-tagged, each cycle takes the jobs that a folder of Prow configs tags by then', async () => {
  const tagging = (job: string) => `periodics: [{name: ${job}, tags: ["perfDashPrefix: ${job}-5000"]}]`;
  const source = tempDir(Object.assign({}, ...['a', 'b', 'c'].map((job) => build(0, { job, artifacts: latency(1) }))));
  const prow = tempDir({ 'sig/a.yaml': tagging('a'), 'broken.yaml': '{', '..data/c.yaml': tagging('c'), OWNERS: '' });
  const server = await startServe(source, tempDir(), '--only-tagged', '--prow-config', prow, '--interval', '0.1');
  await server.ready();
  const jobs = async () => (await server.get('/jobnames')).json();
  expect(await jobs()).toEqual(['a-5000']);
  writeFiles(prow, { 'b.yml': tagging('b') });
  await eventually(async () => expect(await jobs()).toEqual(['a-5000', 'b-5000']));
  await server.stop();
});

test('with the index as its source, it judges what another indexer writes', async () => {
  const [source, index] = [tempDir(story(levels([30, 100]))), tempDir()];
  await perftrendsJson('index', source, index);
  const server = await startServe(index, index, '--interval', '0.1');
  await eventually(async () => expect(await server.gauge('perftrends_source_up')).toBe(1));
  writeFiles(source, story(regressed()));
  await perftrendsJson('index', source, index);
  await eventually(async () => expect(await server.gauge(REGRESSION)).toBeCloseTo(0.4, 1));
  await server.stop();
});

test('a port that is taken is a clear failure', async () => {
  const web = await startWebServer({ root: tempDir() });
  const { status, stderr } = await perftrends([
    'serve',
    tempDir(),
    '--index',
    tempDir(),
    '--listen',
    new URL(web.url).host,
  ]);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^perftrends: Cannot listen on port \d+ .*--listen\.\n$/),
  ]);
  await web.close();
});

test.each([
  ['--listen', 'localhost'],
  ['--listen', '70000'],
  ['--interval', '0'],
  ['--interval', 'soon'],
  ['--shard', '3/3'],
  ['--only-tagged', '--threads=1'],
])('%s %s is wrong usage', async (...option) => {
  expect((await perftrends(['serve', tempDir(), '--index', tempDir(), ...option])).status).toBe(2);
});
