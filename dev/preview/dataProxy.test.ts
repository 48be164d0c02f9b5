import plugin from '../../src/plugin.json';
import type { StoredDataSource } from './bootData';
import { proxyTarget } from './dataProxy';

function target(settings: Partial<StoredDataSource>, path: string, method = 'GET'): string {
  const source = { uid: 'u', name: 'n', type: plugin.id, url: '', jsonData: {}, ...settings };
  return proxyTarget(plugin.routes, source, method, path).href;
}

const bucket = { jsonData: { bucket: 'results', endpoint: 'http://127.0.0.1:4443' } };

test("a route's template is filled in, and the rest of the path and the query follow it", () => {
  expect(target(bucket, 'gcs-public-list?prefix=logs%2F')).toBe(
    'http://127.0.0.1:4443/storage/v1/b/results/o?prefix=logs%2F'
  );
});

test.each(['ci/logs', '/ci/logs/'])('every route that reads stays below the path %s', (path) => {
  const unsigned = plugin.routes.map((route) => ({ ...route, jwtTokenAuth: undefined }));
  const source = { uid: 'u', name: 'n', type: plugin.id, url: '', jsonData: { ...bucket.jsonData, path } };
  const reached = ['gcs-public-read', 'gcs-private-read', 's3-public-read'].flatMap((route) =>
    [`${route}/a.json`, `${route}a.json`].map((asked) => proxyTarget(unsigned, source, 'GET', asked).pathname)
  );
  expect(reached).toEqual(Array(6).fill('/results/ci/logs/a.json'));
});

test('every other route asks for one byte at most, since Grafana lets the name of an object follow it', () => {
  const others = plugin.routes.filter(({ path }) => !path.endsWith('-read'));
  expect(others.map(({ headers }) => headers?.[0])).toEqual(Array(3).fill({ name: 'Range', content: 'bytes=0-0' }));
});

test("without a route the data source's URL is the target", () => {
  expect(target({ url: 'http://127.0.0.1:8080/logs/' }, 'job/1/')).toBe('http://127.0.0.1:8080/logs/job/1/');
});

test('a route serves only its own method', () => {
  expect(() => target(bucket, 'gcs-public-read/a.json', 'DELETE')).toThrow('no address for DELETE');
});

test('an address off this machine is a target only once the user has typed it', () => {
  const path = 'gcs-public-read/a.json';
  expect(() => target({ jsonData: { bucket: 'results' } }, path)).toThrow('stays on this machine');
  expect(target({ jsonData: { bucket: 'results', endpoint: 'https://gcs.example' } }, path)).toBe(
    'https://gcs.example/results/a.json'
  );
});

test('a route that needs a service account says that the preview has none', () => {
  expect(() => target(bucket, 'gcs-private-read/a.json')).toThrow('service account');
});
