import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { artifactPath, build, builds, latency, startOf, wobble } from '../../dev/support/builds';
import { perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { findChanges } from '../../src/answers/changes';
import { listChoices } from '../../src/answers/choices';
import { findIncidents } from '../../src/answers/incidents';
import { listRuns } from '../../src/answers/runs';
import { checkSlos } from '../../src/answers/slo';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { LIMITS } from '../../src/model/limits';
import { fromLine, toLine } from '../../src/results/index/summaryFile';
import { startServe } from '../serve/startServe';
import { engineOver, queryFor } from '../support/engineOver';
import { filesIn, flipOneBit, index, indexed } from './indexes';

const RUNS = 30;
const run = (job: string, day: number, stepAt: number) => ({
  job,
  artifacts: latency((day < stepAt ? 100 : 150) * wobble(day)),
});
const jobOf = (job: string, stepAt = Infinity, runs = RUNS) => builds(runs, (day) => run(job, day, stepAt));

/** One cause in three jobs, another in a fourth, a quiet job with a broken file, and a job that is too young. */
const FLEET = {
  ...Object.assign({}, ...['a', 'b', 'c c'].map((job) => jobOf(job, 22))),
  ...jobOf('d', 12),
  ...jobOf('quiet'),
  [artifactPath(3, 'Latency_load', 'quiet')]: '{"dataItems": [',
  ...jobOf('young', Infinity, 2),
};

async function answers(source: string, settings = {}, fields = {}) {
  const { engine, read } = await engineOver(source, settings);
  const query = queryFor({ jobs: [], runs: { last: 100 }, ...fields });
  // `jobs` is what the answer is made from, and stored ones carry more.
  const { jobs, ...incidents } = await findIncidents(engine, query, {});
  const both = [incidents, await findChanges(engine, query, {})];
  return { both: JSON.parse(JSON.stringify(both)), wasStored: !read.some((path) => path.startsWith('jobs/')) };
}

let tree: string;
let whole: string;
let out: string;
beforeAll(async () => ({ tree, out: whole } = await indexed(FLEET)));
beforeEach(() => cpSync(whole, (out = tempDir()), { recursive: true, preserveTimestamps: true }));

test('stored findings give the answers of the raw results, with their warnings, from no file of a job', async () => {
  const { both } = await answers(tree);
  expect([both[0].incidents.length, both[0].unjudged.length, both[0].warnings.length]).toEqual([2, 1, 1]);
  expect(await answers(out)).toEqual({ both, wasStored: true });
});

test.each([
  ['other settings', { detection: { minSize: 0.9 } }, {}],
  ['an alias', { aliases: [{ name: 'ab', jobs: ['a', 'b'] }] }, {}],
  ['a filter', {}, { stats: ['p99'] }],
])('with %s a reader works the answer out', async (_, settings, fields) => {
  const { both, wasStored } = await answers(out, settings, fields);
  const told = both.map(({ warnings }) => warnings.filter(({ code }) => code === 'other-settings').length);
  const rest = both.map((each) => ({
    ...each,
    warnings: each.warnings.filter(({ code }) => code !== 'other-settings'),
  }));
  expect([rest, wasStored]).toEqual([(await answers(tree, settings, fields)).both, false]);
  expect(told).toEqual(Array(2).fill(Object.keys(settings).length));
});

test('a summary is written again when its runs or the settings change, and only then', async () => {
  const rewritten = async (source: string, settings = {}) => {
    const start = Date.now();
    await index(source, out, { settings });
    const paths = [...filesIn(out, '/summaries/'), ...filesIn(out, '/fleet/')];
    return paths.filter((path) => statSync(path).mtimeMs >= start - 5).map((path) => /([^/]+)\.jsonl/.exec(path)![1]);
  };
  expect(await rewritten(tree)).toEqual([]);
  expect(await rewritten(tempDir(build(RUNS, run('b', RUNS, 22))))).toEqual(['b', '0-of-1']);
  const settings = { detection: { minSize: 0.9 } };
  expect(await rewritten(tree, settings)).toHaveLength(7);
  expect(await answers(out, settings)).toMatchObject({ both: [{ incidents: [] }, { changes: [] }], wasStored: true });
});

test.each(['/fleet/', '/summaries/', '.jsonl.gz'])(
  'damage to %s changes no answer, and the next pass mends it',
  async (part) => {
    const sound = await answers(out);
    filesIn(out, part).forEach(flipOneBit);
    expect((await answers(out)).both).toEqual(sound.both);
    await index(undefined, out);
    expect(await answers(out)).toEqual(sound);
  }
);

test('summing a job up finds a damaged rollup, and has it repaired', async () => {
  filesIn(out, '/a/rollups/').forEach(flipOneBit);
  rmSync(join(out, 'summaries/a.jsonl.gz'));
  expect((await index(undefined, out)).warnings).toMatchObject([{ message: expect.stringContaining('set aside') }]);
  expect(await answers(out)).toEqual(await answers(whole));
});

test('findings in runs that were pruned stay', async () => {
  await pruneIndex(out, { jobs: ['d'], before: startOf(15) });
  expect(await answers(out)).toMatchObject({
    both: [{ incidents: [{}, {}] }, {}],
    wasStored: true,
  });
});

test('pruning raw rows keeps the stored findings, whatever settings it is given', async () => {
  const settings = { detection: { minSize: 0.2 } };
  await index(tree, out, { settings });
  const before = await answers(out, settings);
  expect(await pruneIndex(out, { rawBefore: startOf(15) })).toMatchObject({ runs: 76, warnings: [] });
  expect(await answers(out, settings)).toEqual({ both: before.both, wasStored: true });

  expect((await pruneIndex(out, { before: startOf(15) })).warnings).toMatchObject([{ code: 'slow-index' }]);
  expect(await answers(out, settings)).toMatchObject({ both: [{ incidents: [{}] }, {}], wasStored: false });
});

test('incidents or health of more jobs than a query may read take at most four requests, and the rest of the Overview is answered too', async () => {
  const many = Array.from({ length: LIMITS.jobs + 1 }, (_, number) => jobOf(`job-${number}`, Infinity, 1));
  await index(tempDir(Object.assign({}, ...many)), out);
  const server = await startWebServer({ root: out, listing: false });
  const { incidents } = await perftrendsJson('incidents', server.url);
  expect([incidents.length, server.requests.length]).toEqual([2, 4]);
  const { jobs } = await perftrendsJson('health', server.url).finally(server.close);
  expect([jobs.length, server.requests.length]).toEqual([LIMITS.jobs + 7, 4 + 3]);

  const { engine } = await engineOver(out, { slos: [{ name: 'fast', limit: 120, unit: 'ms' }] });
  const all = queryFor({ jobs: [], runs: { last: 1 }, choices: { of: 'stats' } });
  expect((await listRuns(engine, all, {})).runs).toHaveLength(LIMITS.jobs + 7);
  expect((await checkSlos(engine, all, {})).rows).toHaveLength(LIMITS.jobs + 7);
  expect((await listChoices(engine, all, {})).choices).toEqual(['p99']);
});

describe('shards', () => {
  const shards = (folderOf: (shard: number) => string) =>
    Promise.all([0, 1, 2].map((shard) => perftrendsJson('index', tree, folderOf(shard), '--shard', `${shard}/3`)));

  test('that write to one folder at once take each job once, and give one set of incidents', async () => {
    const shared = tempDir();
    const parts = (await shards(() => shared)).map(({ jobs }) => jobs.map(({ job }) => job));
    // Indexers of two releases must agree on these.
    expect(parts).toEqual([['a', 'b', 'c c', 'quiet'], ['d', 'young'], []]);
    expect(await answers(shared)).toEqual(await answers(whole));
  });

  test.each([[[[]]], [[['a'], ['d']]]])('never hide what a pass without --shard added: %j', async (passes) => {
    const fleet = (runs: number) => tempDir({ ...jobOf('a', 22, runs), ...jobOf('d', 22, runs) });
    const [early, late, folder] = [fleet(20), fleet(RUNS), tempDir()];
    const shard = (source: string, number: number) => index(source, folder, { shard: { index: number, count: 3 } });
    await shard(early, 0).then(() => shard(early, 1));
    for (const jobs of passes) {
      await index(late, folder, { jobs });
    }
    await shard(late, 0);
    const { both } = await answers(late);
    expect(both[1].changes).toHaveLength(2);
    expect(await answers(folder)).toEqual({ both, wasStored: true });
  });

  test('that copy their own folders to a host which lists nothing do too', async () => {
    const [bucket, ...own] = [0, 1, 2, 3].map(() => tempDir());
    await shards((shard) => own[shard]);
    own.forEach((folder) => cpSync(folder, bucket, { recursive: true }));
    const server = await startWebServer({ root: bucket, listing: false });
    const got = await perftrendsJson('incidents', server.url).finally(server.close);
    expect(got).toEqual(await perftrendsJson('incidents', tree));
  });
});

test('--repo stores candidates, looks again for those that the clone lacked, and --triage publishes decisions', async () => {
  const clone = tempDir();
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', clone, '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      encoding: 'utf8',
    }).trim();
  const commit = (title: string) => git('commit', '--allow-empty', '-m', title) && git('rev-parse', 'HEAD');
  git('init', '-q');
  const good = commit('Begin');
  const lagging = tempDir();
  cpSync(clone, lagging, { recursive: true });
  const bad = commit('Sort every LIST twice (#7)');
  const source = tempDir(builds(RUNS, (day) => ({ ...run('load', day, 22), commit: day < 22 ? good : bad })));
  const folder = tempDir();
  const incident = async () => (await perftrendsJson('incidents', folder)).incidents[0];

  expect((await perftrendsJson('index', source, folder, '--repo', lagging)).warnings).toMatchObject([
    { code: 'no-candidates' },
  ]);
  await perftrendsJson('index', source, folder, '--repo', clone);
  expect(await incident()).toMatchObject({ status: 'open', candidates: [{ commit: bad, pr: 7 }] });

  const triage = join(tempDir(), 'triage.yml');
  await perftrendsJson('triage', folder, (await incident()).id, '--as', 'known', '--triage', triage);
  await perftrendsJson('index', source, folder, '--triage', triage);
  expect(await incident()).toMatchObject({ status: 'known', candidates: [{ pr: 7 }] });

  const server = await startServe(source, tempDir(), '--repo', clone, '--triage', triage);
  await server.ready();
  const { incidents } = await perftrendsJson('incidents', server.url).finally(server.stop);
  expect(incidents).toMatchObject([{ status: 'known', candidates: [{ pr: 7 }] }]);
});

test('a line keeps infinities and labels, and drops a link that is no web address', () => {
  const data = {
    limit: Infinity,
    labels: { link: 'eth0', $number: '1' },
    run: { start: 1, link: 'https://ci.example/1' },
  };
  expect(fromLine(toLine(data))).toEqual(data);
  expect(fromLine(toLine({ start: 1, link: 'javascript:alert(1)' }))).toEqual({ start: 1 });
});
