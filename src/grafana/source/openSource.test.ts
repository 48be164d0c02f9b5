import 'fake-indexeddb/auto';
import { framesOf, KUBE_PROXY, NOW, startDemo, USAGE, type Demo } from '../../../test/jest/demoSource';
import { jsonAnswer, startTestServer } from '../../../dev/support/testServer';

let demo: Demo;
beforeAll(async () => (demo = await startDemo()));
afterAll(() => demo.close());

test('a running perf-dash is drawn at the time of its build ids', async () => {
  const build = String(BigInt(NOW - 1288834974657) << BigInt(22));
  const replies = {
    '/jobnames': ['big'],
    '/metriccategorynames': ['E2E'],
    '/metricnames': ['LoadPodStartup'],
    '/buildsdata': { job: 'ci-big', builds: { [build]: [{ data: { Perc99: 900 }, unit: 'ms' }] } },
  };
  const server = await startTestServer(({ pathname }) => jsonAnswer(replies[pathname] ?? {}));
  const source = demo.open({ source: 'perfdash' }, server.url);
  const [frame] = await framesOf(source, { jobs: 'big', metrics: 'E2E/LoadPodStartup' }).finally(server.close);
  expect(frame.fields.slice(0, 2).map(({ values }) => values)).toEqual([[NOW], [900]]);
});

test("an S3 bucket is listed through the plugin's route", async () => {
  const folders = '<CommonPrefixes><Prefix>logs/load/</Prefix></CommonPrefixes>';
  const server = await startTestServer(({ pathname, searchParams }) =>
    pathname.replace(/\/$/, '') === '/results' && searchParams.get('prefix') === 'logs/'
      ? { body: `<ListBucketResult><IsTruncated>false</IsTruncated>${folders}</ListBucketResult>` }
      : { status: 404 }
  );
  const source = demo.open({ source: 's3', endpoint: server.url });
  const [jobs] = await framesOf(source, { kind: 'choices', choices: { of: 'jobs' } }).finally(server.close);
  expect(jobs.fields[0].values).toEqual(['load']);
});

test('nothing is stored for a URL that the browser cannot see, since it may come to point elsewhere', async () => {
  async function downloadsOnOpening(options: object): Promise<number> {
    const before = demo.web.requests.length;
    await framesOf(demo.open({ source: 'web', ...options }), { ...KUBE_PROXY, runs: { last: 2 } });
    return demo.web.requests.slice(before).filter((path) => path.includes(USAGE)).length;
  }
  const address = demo.web.url;
  expect([await downloadsOnOpening({}), await downloadsOnOpening({})]).toEqual([2, 2]);
  expect([await downloadsOnOpening({ address }), await downloadsOnOpening({ address })]).toEqual([2, 0]);
});
