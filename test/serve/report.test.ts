import { tempDir } from '../../dev/support/tempDir';
import { regressed, story } from '../alerting/stories';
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
