import { provideBackend } from '../../../test/jest/grafanaServices';
import { proxyTransport } from './proxyTransport';

const get = (signal = new AbortController().signal) => proxyTransport('/proxy/file', { signal });

test.each([
  [200, 'results', 200],
  [204, null, 204],
  [404, 'No such object', 404],
  [400, 'Bad prefix', 400],
  [400, 'Authentication to data source failed', 401],
])('status %d with %j is a response of status %d', async (status, body, expected) => {
  provideBackend(() => new Response(body, { status }));
  const response = await get();
  expect([response.status, await response.text()]).toEqual([expected, body ?? '']);
});

test("a cancelled request rejects with the signal's reason", async () => {
  const controller = new AbortController();
  provideBackend(
    ({ abortSignal }) =>
      new Promise((_, reject) => abortSignal?.addEventListener('abort', () => reject({ status: -1, data: null })))
  );
  const response = get(controller.signal);
  controller.abort(new Error('Superseded'));
  await expect(response).rejects.toThrow('Superseded');
});
