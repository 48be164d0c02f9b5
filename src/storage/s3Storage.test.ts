import { withPace } from './http';
import { s3Storage } from './s3Storage';

const result = (content: string) =>
  `<?xml version="1.0"?>\n<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><Prefix>logs/</Prefix>${content}</ListBucketResult>`;
const object = (key: string) =>
  `<Contents><Key>${key}</Key><LastModified>2026-01-02T03:04:05.000Z</LastModified><Size>7</Size></Contents>`;

function bucketAnswering(...pages: string[]) {
  const urls: string[] = [];
  const transport = withPace(async (url) => new Response(pages[(urls.push(url) - 1) % pages.length]), { backoffMs: 0 });
  return {
    urls,
    storage: s3Storage({ listUrl: '/s3', readUrl: '/s3/logs', path: 'logs', address: 's3://b/logs' }, transport),
  };
}

it('follows the continuation token through an empty page', async () => {
  const { storage, urls } = bucketAnswering(
    result('<IsTruncated>true</IsTruncated><NextContinuationToken>a+b/c=</NextContinuationToken>'),
    result(
      `<IsTruncated>false</IsTruncated>${object('logs/a')}<CommonPrefixes><Prefix>logs/job/</Prefix></CommonPrefixes>`
    )
  );
  expect(await storage.list('')).toEqual({
    folders: ['job'],
    files: [{ name: 'a', size: 7, modified: Date.UTC(2026, 0, 2, 3, 4, 5) }],
  });
  expect(urls[1]).toContain('continuation-token=a%2Bb%2Fc%3D');
});

it.each([
  ['says that it encoded them', `${object('logs/a+b%2Bc%25')}<EncodingType>url</EncodingType>`, 'a b+c%'],
  ['ignores the request to encode them', object('logs/a+b%2B&amp;&#34;'), 'a+b%2B&"'],
])('reads keys from a server that %s', async (_title, content, name) => {
  expect((await bucketAnswering(result(content)).storage.list('')).files).toMatchObject([{ name }]);
});

it.each([
  ['an error with status 200', '<Error><Code>InternalError</Code></Error>'],
  ['a web page', '<html><body>Welcome</body></html>'],
  ['a truncated page with no token', result('<IsTruncated>true</IsTruncated>')],
])('does not take %s for a listing', async (_title, reply) => {
  await expect(bucketAnswering(reply).storage.list('')).rejects.toThrow('not a complete folder listing');
});

it('does not take any cut of a page for the whole', async () => {
  const page = result(object('logs/a') + object('logs/b'));
  for (let length = 0; length < page.length - 1; length++) {
    const { storage } = bucketAnswering(page.slice(0, length), page);
    expect((await storage.list('')).files).toHaveLength(2);
  }
});
