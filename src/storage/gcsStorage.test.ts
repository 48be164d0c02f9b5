import { LIMITS } from '../model/limits';
import { gcsStorage } from './gcsStorage';
import { withPace } from './http';

function bucketAnswering(answer: (page: number) => unknown, path = 'logs') {
  const urls: string[] = [];
  const transport = withPace(async (url) => Response.json(answer(urls.push(url))), { backoffMs: 0 });
  return {
    urls,
    storage: gcsStorage({ listUrl: '/list/o', readUrl: '/read/logs', path, address: 'gs://b/logs' }, transport),
  };
}

it('keeps encoded slashes out of paths, whatever slashes surround the root', async () => {
  const { storage, urls } = bucketAnswering(() => ({ kind: 'storage#objects' }), '/ci/logs/');
  await storage.read('job/a b.json');
  await storage.list('job');
  expect(urls).toEqual(['/read/logs/job/a%20b.json', expect.stringMatching(/^\/list\/o\?prefix=ci%2Flogs%2Fjob%2F&/)]);
});

it('passes over folder placeholders, nameless folders and entries that come twice', async () => {
  const { storage } = bucketAnswering((page) => ({
    prefixes: ['logs/job/', 'logs//', 'logs/../'],
    items: [{ name: 'logs/' }, { name: 'logs/a', size: '0' }],
    nextPageToken: page === 1 ? 'next' : undefined,
  }));
  expect(await storage.list('')).toEqual({ folders: ['job'], files: [{ name: 'a', size: 0 }] });
});

it.each([{}, { error: { code: 500 } }, [], null, { items: 'none' }])(
  'does not take %j for an empty folder',
  async (reply) => {
    await expect(bucketAnswering(() => reply).storage.list('')).rejects.toThrow('not a complete folder listing');
  }
);

it.each([
  ['tokens that go round', (page: number) => `t${page % 3}`, 'repeats a paging token'],
  ['new tokens without end', (page: number) => `t${page}`, 'nothing new'],
])('stops at %s', async (_title, token, message) => {
  await expect(bucketAnswering((page) => ({ nextPageToken: token(page) })).storage.list('')).rejects.toThrow(message);
});

it('stops paging once a folder passes the limit', async () => {
  const { storage, urls } = bucketAnswering((page) => ({
    prefixes: Array.from({ length: LIMITS.folderEntries / 10 }, (_, index) => `logs/${page}-${index}/`),
    nextPageToken: `t${page}`,
  }));
  await expect(storage.list('')).rejects.toThrow('gs://b/logs holds more than the limit of 500,000 entries.');
  expect(urls).toHaveLength(11);
});
