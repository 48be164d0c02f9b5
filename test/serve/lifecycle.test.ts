import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { levels, regressed, story } from '../alerting/stories';
import { commitOf, idOf } from '../../dev/support/builds';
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

test('an index that gets damaged resolves no alert', async () => {
  const { source, index } = await indexed();
  const server = await startServe(source, index, '--interval', '0.2');
  await server.ready();
  rmSync(source, { recursive: true });
  await eventually(async () => expect(await server.gauge('perftrends_source_up')).toBe(0));
  writeFileSync(join(index, 'jobs/load/manifest.json'), '{"version"');
  await eventually(async () => expect(await server.gauge('perftrends_evaluation_success')).toBe(0));
  expect(await server.gauge(REGRESSION)).toBeCloseTo(0.4, 1);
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
])('%s %s is wrong usage', async (...option) => {
  expect((await perftrends(['serve', tempDir(), '--index', tempDir(), ...option])).status).toBe(2);
});
