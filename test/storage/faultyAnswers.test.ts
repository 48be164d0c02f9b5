/** Whatever a server does, a query ends in the right answer, a partial one that names the file, or a clear error. */
import { settingsSchema } from '../../src/model/settings';
import { writeIndex } from '../../src/indexer/writeIndex';
import { UserError } from '../../src/model/problems';
import { createEngine } from '../../src/series/engine';
import { trend } from '../../src/answers/trend';
import { openResults } from '../../src/results/openResults';
import { gcsStorage } from '../../src/storage/gcsStorage';
import { withPace } from '../../src/storage/http';
import { artifactPath, builds, idOf, latency } from '../../dev/support/builds';
import { queryFor, valuesOf } from '../support/engineOver';
import { startGcsServer } from '../../dev/support/gcsServer';
import { tempDir } from '../../dev/support/tempDir';

const PASSING = [429, 503, 'stall', 'stalled-body', 'drop', 'truncate', 'html'];
const ALL = [...PASSING, 'denied', 'cut'];
const settings = settingsSchema.parse({});
const tree = tempDir(builds(3, (day) => ({ artifacts: latency(day + 1) })));
const index = tempDir();
const servers = [];

beforeAll(() => writeIndex(tree, index, settings));
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

async function over(root: string, fault, scope) {
  const server = await startGcsServer({ root, bucket: 'b', pageSize: 2 });
  servers.push(server);
  const location = {
    listUrl: `${server.url}/storage/v1/b/b/o`,
    readUrl: `${server.url}/b`,
    path: '',
    address: 'gs://b',
  };
  const storage = gcsStorage(location, withPace(fetch, { backoffMs: 1, stallMs: 500 }));
  const engine = createEngine(await openResults(storage), settings);
  server.inject(fault, scope);
  return { server, ask: () => trend(engine, queryFor(), {}) };
}

test.each(PASSING)('a passing %s changes nothing', async (fault) => {
  const answer = await (await over(tree, fault, { match: artifactPath(1, 'Latency_load'), times: 1 })).ask();
  expect([valuesOf(answer), answer.warnings]).toEqual([[[1, 2, 3]], []]);
});

test.each(ALL)('a lasting %s on one artifact leaves a gap that names it, until it ends', async (fault) => {
  const file = artifactPath(1, 'Latency_load');
  const { server, ask } = await over(tree, fault, { match: file });
  const answer = await ask();
  expect(valuesOf(answer)).toEqual([[1, null, 3]]);
  expect(answer.warnings).toMatchObject([{ run: idOf(1), file }]);
  server.heal();
  expect(valuesOf(await ask())).toEqual([[1, 2, 3]]);
});

test.each([...ALL, 'repeat-token'])(
  "a lasting %s on the job's listing is an error, never a shorter trend",
  async (fault) => {
    await expect((await over(tree, fault, { match: /prefix=load\/(&|$)/ })).ask()).rejects.toThrow(UserError);
  }
);

test.each(ALL)("a lasting %s on an index's manifest is an error", async (fault) => {
  await expect((await over(index, fault, { match: 'manifest.json' })).ask()).rejects.toThrow(/manifest\.json/);
});

test('a cut rollup is noticed, and the raw rows answer', async () => {
  const answer = await (await over(index, 'cut', { match: '/rollups/' })).ask();
  expect([valuesOf(answer), answer.warnings]).toEqual([
    [[1, 2, 3]],
    [{ code: 'slow-index', message: expect.stringMatching(/rollups.*damaged/) }],
  ]);
});
