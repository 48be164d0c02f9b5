import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { levels, story } from '../alerting/stories';
import { perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startServe } from './startServe';

const MANIFEST = '/jobs/load/manifest.json';
const DIGEST = '0123456789abcdef';

const source = tempDir(story(levels([12, 100])));
const parent = tempDir({ 'outside/manifest.json': 'secret', [`outside/${DIGEST}.json`]: 'secret' });
const index = join(parent, '.hidden', 'index');
let server: Awaited<ReturnType<typeof startServe>>;
let rollup: string;

beforeAll(async () => {
  server = await startServe(source, index);
  await server.ready();
  rollup = `/jobs/load/rollups/${readdirSync(join(index, 'jobs/load/rollups'))[0]}`;
  writeFiles(index, { '.env': 'secret', 'notes.json': 'secret', 'jobs/.git/manifest.json': 'secret' });
  symlinkSync(join(parent, 'outside'), join(index, 'jobs/linked'));
  symlinkSync(join(parent, 'outside/manifest.json'), join(index, `jobs/load/rollups/${DIGEST}.parquet`));
}, 60_000);

/** `fetch` would tidy the path, and turn a conditional request into a reload. */
function statusOf(path: string, headers = {}): Promise<number | undefined> {
  return new Promise((done) => get(server.url, { path, headers }, (response) => done(response.resume().statusCode)));
}

test('a bare port binds loopback', () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
});

test('the served index answers as its source does, from rollups and from raw rows', async () => {
  for (const across of [[], ['--across', 'mean', '--group-by', 'Verb']]) {
    const query = (from: string) =>
      perftrendsJson('query', from, '--job', 'load', '--metric', 'Latency_load', ...across);
    expect(await query(server.url)).toEqual(await query(source));
  }
});

test('manifests are compressed and revalidated, and data files are cached for good', async () => {
  const [manifest, data] = [await server.get(MANIFEST), await server.get(rollup)];
  expect(Object.fromEntries(manifest.headers)).toMatchObject({
    'cache-control': 'no-cache',
    'content-encoding': expect.stringMatching(/gzip|br/),
  });
  expect(data.headers.get('cache-control')).toContain('immutable');
  expect(Buffer.from(await data.arrayBuffer())).toEqual(readFileSync(join(index, rollup)));
  expect(await statusOf(MANIFEST, { 'if-none-match': manifest.headers.get('etag') })).toBe(304);
  expect(await statusOf(rollup, { 'if-none-match': data.headers.get('etag') })).toBe(304);
  expect(await statusOf(MANIFEST, { 'if-none-match': '"older"' })).toBe(200);
});

test('a Parquet reader can ask for the size and for a range', async () => {
  const head = await server.get(rollup, { method: 'HEAD' });
  expect(Number(head.headers.get('content-length'))).toBe(readFileSync(join(index, rollup)).length);
  expect(await (await server.get(rollup, { headers: { range: 'bytes=-4' } })).text()).toBe('PAR1');
});

test.each([
  '/../../outside/manifest.json',
  '/jobs/%2e%2e/%2e%2e/%2e%2e/outside/manifest.json',
  `/jobs/load/..%2f..%2f..%2f..%2foutside/${DIGEST}.json`,
  '/jobs/linked/manifest.json',
  `/jobs/load/rollups/${DIGEST}.parquet`,
  '/jobs/.git/manifest.json',
  '/.env',
  '/notes.json',
  '/jobs/',
  '/jobs/%00/manifest.json',
  '/jobs/%E0%A4%A/manifest.json',
  '/series/__proto__/trend',
])('%s is not served', async (path) => {
  expect(await statusOf(path)).toBe(404);
});

test('a missing file is not cached, and a broken address shows no stack', async () => {
  expect((await server.get('/jobs/load/rollups/ffffffffffffffff.parquet')).headers.get('cache-control')).toBe(
    'no-store'
  );
  expect(await (await server.get('/series/%E0/trend')).text()).toBe('Bad Request\n');
});

test.each(['PUT', 'POST', 'DELETE'])('%s is refused', async (method) => {
  expect((await server.get(MANIFEST, { method })).status).toBe(405);
});
