import { gcsStorage } from '../../src/storage/gcsStorage';
import { withPace } from '../../src/storage/http';
import { Storage, StorageError, Transport } from '../../src/storage/storage';
import { webStorage } from '../../src/storage/webStorage';
import { startGcsServer } from '../../dev/support/gcsServer';
import { tempDir } from '../../dev/support/tempDir';
import { Fault, TestServer } from '../../dev/support/testServer';
import { startWebServer } from '../../dev/support/webServer';
import { namesIn, readText } from './contract';

const CONTENT = '{"dataItems": []}';
const NAMES = ['a.json', 'b.json', 'c.json'];
const root = tempDir(Object.fromEntries(NAMES.map((name) => [`job/${name}`, CONTENT])));

const PASSING: Array<[Fault, string]> = [
  [408, 'HTTP 408'],
  [429, 'limiting requests'],
  [500, 'HTTP 500'],
  [503, 'HTTP 503: Injected fault'],
  ['stall', 'sent nothing for'],
  ['stalled-body', 'sent nothing for'],
  ['drop', 'connection was dropped'],
  ['truncate', 'connection was dropped'],
  ['html', 'web page'],
];

/** Only the tests of stalls are short of patience, so that a busy machine cannot fail the others. */
const paceFor = (fault: Fault) =>
  withPace(fetch, { backoffMs: 1, ...(/stall/.test(String(fault)) && { stallMs: 300 }) });

const startGcs = () => startGcsServer({ root, bucket: 'b', pageSize: 2 });
const openGcs = (url: string, transport: Transport) =>
  gcsStorage({ listUrl: `${url}/storage/v1/b/b/o`, readUrl: `${url}/b`, path: '', address: 'gs://b' }, transport);
const openWeb = (url: string, transport: Transport) =>
  webStorage({ url, address: 'https://results.example' }, transport);

describe.each([
  ['GCS', startGcs, openGcs],
  ['a web server', () => startWebServer({ root }), openWeb],
])('%s', (_title, start, open) => {
  let server: TestServer;
  beforeEach(async () => {
    server = await start();
  });
  afterEach(() => server.close());

  function suffering(fault: Fault, times?: number): Storage {
    server.inject(fault, { times });
    return open(server.url, paceFor(fault));
  }

  it.each(PASSING)('gives the whole file after a passing %s', async (fault) => {
    expect(await readText(suffering(fault, 1), 'job/a.json')).toBe(CONTENT);
  });

  it.each<Fault>([...PASSING.map(([fault]) => fault), 'cut'])(
    'gives the whole listing after a passing %s',
    async (fault) => {
      expect(namesIn(await suffering(fault, 1).list('job')).files).toEqual(NAMES);
    }
  );

  it.each(PASSING)('names the file and the cause of a lasting %s', async (fault, cause) => {
    const storage = suffering(fault);
    const error = await storage.read('job/a.json').catch((error) => error);
    expect(error).toBeInstanceOf(StorageError);
    expect(error.fault).toBe('unavailable');
    expect(error.message).toContain(`${storage.address}/job/a.json`);
    expect(error.message).toContain(cause);
  });

  it('outlasts a run of different faults', async () => {
    for (const fault of [503, 'drop', 'stall', 429] as const) {
      server.inject(fault, { times: 1 });
    }
    expect(await readText(open(server.url, paceFor('stall')), 'job/a.json')).toBe(CONTENT);
  });

  it.each<Fault>(['html', 'cut'])('does not take a lasting %s for a folder', async (fault) => {
    await expect(suffering(fault).list('job')).rejects.toThrow('not a complete folder listing');
  });

  it.each<Fault>(['denied', 401, 400])('reports %s as denied access, at once', async (fault) => {
    await expect(suffering(fault).list('job')).rejects.toMatchObject({ fault: 'denied' });
    expect(server.requests).toHaveLength(1);
  });
});

describe('paging through GCS', () => {
  let server: TestServer;
  beforeEach(async () => {
    server = await startGcs();
  });
  afterEach(() => server.close());

  it('asks again for the failed page alone', async () => {
    server.inject(503, { match: 'pageToken=', times: 2 });
    expect(namesIn(await openGcs(server.url, paceFor(503)).list('job')).files).toEqual(NAMES);
    expect(server.requests.filter((request) => !request.includes('pageToken='))).toHaveLength(1);
  });

  it('stops at a token that repeats', async () => {
    server.inject('repeat-token');
    await expect(openGcs(server.url, fetch).list('job')).rejects.toThrow('repeats a paging token');
  });
});
