import { provideBackend } from '../../../test/jest/grafanaServices';
import { fetchBytes } from '../../storage/http';
import { proxyTransport } from './proxyTransport';

const get = (url = '/proxy/file', signal = new AbortController().signal) => proxyTransport('tag')(url, { signal });

test.each([
  [200, 'results', 200],
  [204, null, 204],
  [404, 'No such object', 404],
  [400, 'Bad prefix', 400],
  [400, 'Authentication to data source failed', 401],
  [502, "The source's own gateway", 502],
])('status %d with %j is a response of status %d', async (status, body, expected) => {
  provideBackend(() => new Response(body, { status }));
  const response = await get();
  expect([response.status, await response.text()]).toEqual([expected, body ?? '']);
});

test.each([
  [502, '', 'Grafana could not connect to the server'],
  [504, '', 'the server did not answer Grafana in time'],
  [
    301,
    '<Error><Code>PermanentRedirect</Code><Endpoint>results.s3.eu-west-2.amazonaws.com</Endpoint></Error>',
    'is in eu-west-2. Set the region, or in Grafana the endpoint https://s3.eu-west-2.amazonaws.com.',
  ],
  [301, '', 'the reply was unexpected (HTTP 301)'],
])('status %d with %j is explained', async (status, body, cause) => {
  provideBackend(() => new Response(body, { status }));
  await expect(fetchBytes(proxyTransport('tag'), '/proxy/file')).rejects.toThrow(cause);
});

test.each([
  ['/proxy/job/1/started.json', '/proxy/job/1/started.json?x-source=tag', 'max-age=0'],
  ['/proxy/buildsdata?jobname=a', '/proxy/buildsdata?jobname=a&x-source=tag', 'max-age=0'],
  ['/proxy/jobs/a/manifest.json', '/proxy/jobs/a/manifest.json?x-source=tag', 'max-age=0'],
  ['/proxy/jobs/a/rollups/0123456789abcdef.parquet', '/proxy/jobs/a/rollups/0123456789abcdef.parquet', undefined],
])('%s is asked for as %s', async (url, asked, cacheControl) => {
  const respond = jest.fn(() => new Response(''));
  provideBackend(respond);
  await get(url);
  const [{ url: sent, headers }] = respond.mock.lastCall;
  expect([sent, headers['Cache-Control']]).toEqual([asked, cacheControl]);
});

test("no more is asked at once than Grafana's queue lets run", async () => {
  let [running, most] = [0, 0];
  provideBackend(async () => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve));
    running--;
    return new Response('');
  });
  const transport = proxyTransport('tag');
  await Promise.all(Array.from({ length: 20 }, () => fetchBytes(transport, '/proxy/file')));
  expect(most).toBe(4);
});

test("a cancelled request rejects with the signal's reason", async () => {
  const controller = new AbortController();
  provideBackend(
    ({ abortSignal }) =>
      new Promise((_, reject) => abortSignal?.addEventListener('abort', () => reject({ status: -1, data: null })))
  );
  const response = get(undefined, controller.signal);
  controller.abort(new Error('Superseded'));
  await expect(response).rejects.toThrow('Superseded');
});
