import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tempDir } from '../../dev/support/tempDir';
import { createApp } from '../../src/server/createApp';
import { regressed, story } from '../alerting/stories';
import { eventually } from '../support/eventually';
import { startServe } from './startServe';

test('a report is called off when its client goes, and nothing is logged', async () => {
  const [signals, log] = [[] as AbortSignal[], jest.fn()];
  const reader = async (_name, _input, signal: AbortSignal) => {
    signals.push(signal);
    await once(signal, 'abort');
    throw signal.reason;
  };
  const server = createServer(createApp({ isReady: true, setup: { index: tempDir() } }, { reader }, log));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new AbortController();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/report`;
  const asked = fetch(url, { signal: client.signal }).catch(() => 'gone');
  await eventually(() => expect(signals.map(({ aborted }) => aborted)).toEqual([false]));
  client.abort();
  await eventually(() => expect(signals[0].aborted).toBe(true));
  await once(server.close(), 'close');
  expect([await asked, log.mock.calls]).toEqual(['gone', []]);
});

test('a request is answered after many that were abandoned', async () => {
  const server = await startServe(tempDir(story(regressed(), 'slow')), tempDir());
  await server.ready();
  await Promise.allSettled(
    Array.from({ length: 20 }, () => server.get('/report', { signal: AbortSignal.timeout(100) }))
  );
  expect(await (await server.get('/report')).text()).toContain('1 open incident');
  expect(server.log()).not.toContain('failed');
  await server.stop();
});
