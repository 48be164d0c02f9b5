import { rmSync } from 'node:fs';
import { tempDir } from '../../dev/support/tempDir';
import { levels, regressed, story } from '../alerting/stories';
import { eventually } from '../support/eventually';
import { startServe } from './startServe';

const AS_BROWSER = { headers: { accept: 'text/html,*/*;q=0.8' } };

test("a browser gets the report, each incident's page, and that page from an alert's link", async () => {
  const server = await startServe(tempDir(story(regressed(), 'slow')), tempDir());
  await server.ready();
  const metrics = await server.metrics();
  const [, id] = /^perftrends_incident\{.*incident="([^"]+)"/m.exec(metrics) ?? [];
  const [, series] = /series_id="([^"]+)"/.exec(metrics) ?? [];

  const overview = await server.get('/report');
  expect(overview.headers.get('content-type')).toContain('text/html');
  expect(await overview.text()).toMatch(new RegExp(`1 open incident in slow[^]*href="./report/${id}"`));

  const trend = `/series/${series}/trend`;
  const followed = await server.get(trend, { ...AS_BROWSER, redirect: 'follow' });
  expect(followed.url).toBe(`${server.url}/report/${id}`);
  expect(await followed.text()).toMatch(/<svg[^]*Suspects[^]*href="..\/report">All incidents/);
  expect(await (await server.get(trend)).text()).toContain('Set alerts.grafanaUrl');

  expect((await server.get('/report/', { redirect: 'follow' })).url).toBe(`${server.url}/report`);
  for (const path of ['/report/%3Cb%3E', '/report?job=other']) {
    const { status, headers } = await server.get(path);
    expect([status, headers.get('content-type')]).toEqual([404, 'text/plain; charset=utf-8']);
  }
  await server.stop();
});

test('the report has a date, and is not green while the source is gone', async () => {
  const source = tempDir(story(levels([30, 100]), 'calm'));
  const server = await startServe(source, tempDir(), '--interval', '1s');
  await server.ready();
  const page = async () => (await server.get('/report')).text();
  expect(await page()).toMatch(/<h1 class="good">[^]*Written on 20\d\d-\d\d-\d\d .* newest run was from 2025-02-04/);
  rmSync(source, { recursive: true });
  await eventually(async () => expect(await page()).toMatch(/<h1 class="unsure">[^<]*newer runs may be missing/));
  await server.stop();
});
