/** Our stand-in for GCS is only as good as its likeness, so Google's own client must be able to read it too. */
import { Bucket, Storage } from '@google-cloud/storage';
import { setCloudEnvironment } from '../support/cloudEnvironment';
import { startGcsServer } from '../../dev/support/gcsServer';
import { tempDir } from '../../dev/support/tempDir';
import { TestServer } from '../../dev/support/testServer';

const FILES = {
  'logs/job/1/a b+c#.json': 'odd',
  'logs/job/10/zipped.json': 'squeezed '.repeat(100),
  'logs/job/2/started.json': '{}',
  'logs/job/latest-build.txt': '10',
};

let server: TestServer;
let bucket: Bucket;

beforeAll(async () => {
  setCloudEnvironment();
  server = await startGcsServer({
    root: tempDir(FILES),
    bucket: 'results',
    pageSize: 2,
    emptyPages: true,
    gzip: /zipped/,
  });
  // With an endpoint of its own, the client sends no credentials and looks for none.
  bucket = new Storage({ apiEndpoint: server.url, projectId: 'test' }).bucket('results');
});
afterAll(() => server.close());

describe("Google's client", () => {
  it('lists every object, in order, through empty pages', async () => {
    const [files] = await bucket.getFiles({ prefix: 'logs/' });
    expect(files.map(({ name }) => name)).toEqual(Object.keys(FILES));
  });

  it('gets prefixes page by page, with empty arrays left out', async () => {
    const pages = [];
    for (let query: object | null = { prefix: 'logs/job/', delimiter: '/' }; query;) {
      const [files, next, reply] = await bucket.getFiles({ ...query, autoPaginate: false });
      pages.push([(reply as { prefixes?: string[] }).prefixes, files.map(({ name }) => name)]);
      query = next as object | null;
    }
    expect(pages).toEqual([
      [undefined, []],
      [['logs/job/1/', 'logs/job/10/'], []],
      [undefined, []],
      [['logs/job/2/'], ['logs/job/latest-build.txt']],
    ]);
  });

  it.each(Object.entries(FILES))('downloads %s', async (name, content) => {
    const [bytes] = await bucket.file(name).download({ validation: false });
    expect(bytes.toString()).toBe(content);
  });

  it('sees the stored size of a gzip-stored object', async () => {
    const [metadata] = await bucket.file('logs/job/10/zipped.json').getMetadata();
    expect(metadata.contentEncoding).toBe('gzip');
    expect(Number(metadata.size)).toBeLessThan(100);
  });

  it('is told that an object does not exist', async () => {
    expect(await bucket.file('logs/nothing').exists()).toEqual([false]);
  });
});

it('inflates a gzip-stored object for a client that does not accept gzip', async () => {
  const response = await fetch(`${server.url}/results/logs/job/10/zipped.json`, {
    headers: { 'accept-encoding': 'identity' },
  });
  expect([response.headers.get('content-encoding'), response.headers.get('content-length')]).toEqual([null, null]);
  expect(await response.text()).toBe(FILES['logs/job/10/zipped.json']);
});
