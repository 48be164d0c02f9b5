import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { freePort } from '../../dev/support/programs';
import { startTestServer } from '../../dev/support/testServer';
import { LIMITS } from '../model/limits';
import { fetchBytes, withPace } from './http';
import { Transport } from './storage';

const FILE = 'https://results.example/a.json';
const MIB = 2 ** 20;

const never: Transport = () => new Promise(() => {});

describe('with a clock of our own', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it('waits twice as long before each retry, with jitter, and then gives up', async () => {
    const times: number[] = [];
    const failing: Transport = async () => {
      times.push(Date.now());
      return new Response(null, { status: 503 });
    };
    const result = expect(fetchBytes(withPace(failing, { backoffMs: 1000 }), FILE)).rejects.toThrow('HTTP 503');
    await jest.runAllTimersAsync();
    await result;
    const factors = times.slice(1).map((time, index) => (time - times[index]) / (1000 * 2 ** index));
    expect(factors).toHaveLength(5);
    expect(factors.filter((factor) => factor < 1 || factor > 2)).toEqual([]);
    expect(new Set(factors).size).toBeGreaterThan(1);
  });

  /** Sends a piece every 900 ms, to a client that takes a second of silence for a stall. */
  function slowly(pieces: number, pieceBytes: number) {
    const send: Transport = async () => {
      let left = pieces;
      const body = new ReadableStream({
        async pull(controller) {
          await new Promise((resolve) => setTimeout(resolve, 900));
          return left-- > 0 ? controller.enqueue(new Uint8Array(pieceBytes)) : controller.close();
        },
      });
      return new Response(body);
    };
    return fetchBytes(withPace(send, { stallMs: 1000 }), FILE);
  }

  it('lets a slow body take many times as long as a stall', async () => {
    const result = slowly(30, 20_000);
    await jest.runAllTimersAsync();
    expect(await result).toHaveLength(600_000);
  });

  it.each([
    [1, '2 bytes in 2 s'],
    [20_000, '900000 bytes in 41 s'],
  ])('gives up on an endless body in pieces of %d bytes', async (pieceBytes, told) => {
    const result = expect(slowly(Infinity, pieceBytes)).rejects.toThrow(`came too slowly, ${told}`);
    await jest.advanceTimersByTimeAsync(100_000);
    await result;
  });

  describe('told to retry after', () => {
    function limited(retryAfter: string) {
      const times: number[] = [];
      const start = Date.now();
      const send: Transport = async () =>
        times.push(Date.now() - start) === 1
          ? new Response(null, { status: 429, headers: { 'retry-after': retryAfter } })
          : new Response('{}');
      const transport = withPace(send, { concurrency: 1, backoffMs: 1 });
      return { times, results: Promise.allSettled([fetchBytes(transport, FILE), fetchBytes(transport, FILE)]) };
    }
    beforeEach(() => jest.setSystemTime(Date.parse('2026-01-01T00:00:00Z')));

    it.each(['30', 'Thu, 01 Jan 2026 00:00:30 GMT'])('%s, sends nothing until then', async (header) => {
      const { times, results } = limited(header);
      await jest.runAllTimersAsync();
      expect([times, await results]).toMatchObject([[0, 30_000, 30_000], Array(2).fill({ status: 'fulfilled' })]);
    });

    it('half an hour, says so at once and sends nothing more', async () => {
      const { times, results } = limited('1800');
      await jest.advanceTimersByTimeAsync(10);
      const refusal = { reason: { message: expect.stringContaining('no requests before 2026-01-01T00:30:00') } };
      expect([times, await results]).toMatchObject([[0], [refusal, refusal]]);
    });

    it('nonsense, backs off as usual', async () => {
      const { times } = limited('soon');
      await jest.advanceTimersByTimeAsync(10);
      expect(times).toHaveLength(3);
    });
  });

  it('ends a stall even if the transport ignores its signal', async () => {
    const result = expect(fetchBytes(never, FILE)).rejects.toThrow('sent nothing for 60 s');
    await jest.runAllTimersAsync();
    await result;
  });
});

it('has no more requests in flight than its transport allows', async () => {
  let [inFlight, most] = [0, 0];
  const counting: Transport = async () => {
    most = Math.max(most, ++inFlight);
    await nextTurn();
    inFlight--;
    return new Response('{}');
  };
  const transport = withPace(counting, { concurrency: 3 });
  await Promise.all(Array.from({ length: 20 }, () => fetchBytes(transport, FILE)));
  expect(most).toBe(3);
});

it('cancels a request that is still queued, and never sends it', async () => {
  const send = jest.fn(never);
  const transport = withPace(send, { concurrency: 1 });
  const [first, second] = [new AbortController(), new AbortController()];
  const [running, queued] = [first, second].map(({ signal }) => fetchBytes(transport, FILE, signal));
  await nextTurn();
  second.abort('superseded');
  await expect(queued).rejects.toBe('superseded');
  first.abort('closed');
  await expect(running).rejects.toBe('closed');
  await nextTurn();
  expect(send.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([true]);
});

it('gives up on a refused connection after three tries', async () => {
  const send = jest.fn<Promise<Response>, Parameters<Transport>>(fetch);
  const url = `http://127.0.0.1:${await freePort()}/a.json`;
  await expect(fetchBytes(withPace(send, { backoffMs: 1 }), url)).rejects.toThrow('refused the connection');
  expect(send).toHaveBeenCalledTimes(3);
});

it('refuses an oversize file by its announced length, without waiting for the body', async () => {
  const headers = { 'content-length': String(LIMITS.artifactBytes + 1) };
  const transport: Transport = async () => new Response(new ReadableStream(), { headers });
  await expect(fetchBytes(transport, FILE)).rejects.toMatchObject({
    fault: 'too-large',
    message: `${FILE} is larger than the limit of 128 MiB.`,
  });
});

it('refuses a small download that inflates past the limit', async () => {
  const body = gzipSync(Buffer.alloc(LIMITS.artifactBytes + MIB), { level: 1 });
  const server = await startTestServer(() => ({ headers: { 'content-encoding': 'gzip' }, body }));
  await expect(fetchBytes(fetch, server.url).finally(server.close)).rejects.toMatchObject({ fault: 'too-large' });
  expect(server.requests).toHaveLength(1);
});

it('keeps secrets and control characters out of its messages', async () => {
  const body =
    '<Error><Message>Bad\n\u001b[2Jsignature.</Message><CanonicalRequest>token:hush</CanonicalRequest></Error>';
  const transport: Transport = async () => new Response(body, { status: 403 });
  await expect(fetchBytes(transport, 'https://me:hush@results.example/a.json?key=hush')).rejects.toThrow(
    `Access to ${FILE} was denied (HTTP 403: Bad [2Jsignature). Check the address and the credentials.`
  );
});

it('takes data that a server merely labels as HTML', async () => {
  const transport: Transport = async () => new Response('{}', { headers: { 'content-type': 'text/html' } });
  expect(await fetchBytes(transport, FILE)).toHaveLength(2);
});
