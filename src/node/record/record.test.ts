import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build, startOf } from '../../../dev/support/builds';
import { tempDir } from '../../../dev/support/tempDir';
import { tableNumbers } from '../../../test/support/tableNumbers';
import { EVERY_RUN } from '../../results/results';
import { openSource } from '../openSource';
import { record } from './record';

const rows = (value: number) => JSON.stringify([{ name: 'a', value }]);
const pathsOf = (files: Record<string, string>) => {
  const root = tempDir(files);
  return Object.keys(files).map((name) => join(root, name));
};
const filesIn = (tree: string) => readdirSync(tree, { recursive: true }).sort();
const strict = { warn: ({ message }) => expect(message).toBeUndefined() };

async function runsIn(tree: string, job = 'j', readers = []) {
  const results = await openSource(tree, { readers });
  return Promise.all(
    (await results.runs(job, EVERY_RUN, strict)).map(async (run) => {
      const tables = await Promise.all(run.metrics.map((metric) => results.tables(run, metric, strict)));
      return { ...run, values: tableNumbers(tables.flat()).flatMap(Object.values) };
    })
  );
}

beforeEach(() => jest.replaceProperty(process, 'env', { PATH: process.env.PATH }));
afterEach(() => jest.restoreAllMocks());

test('a recorded run has the facts that it was given, and all its files', async () => {
  const to = join(tempDir(), 'new/tree');
  const paths = pathsOf({ 'a.json': rows(1), 'bench.log': 'commit: 1234567\nBenchmarkX-2 10 2 ns/op' });
  const facts = { run: 'v2 rc', commit: 'main@12', time: startOf(3), meta: { workers: '24' } };
  expect(await record(paths, { to, job: 'j', ...facts })).toMatchObject({ job: 'j', run: 'v2 rc', warnings: [] });
  expect(await runsIn(to)).toMatchObject([
    { id: 'v2 rc', commit: 'main@12', start: startOf(3), result: 'success', metadata: facts.meta, values: [2, 1] },
  ]);
});

test("a file's own date and commit come before the CI's, whose id and link are taken", async () => {
  Object.assign(process.env, { GITHUB_RUN_ID: '77', GITHUB_SHA: 'fedcba9', GITHUB_REPOSITORY: 'acme/app' });
  const to = tempDir();
  const paths = pathsOf({ 'bench.txt': 'commit: 1234567\ndate: 2026-03-04\nBenchmarkX-2 10 2 ns/op' });
  await record(paths, { to, job: 'j' });
  await record(pathsOf({ 'a.json': rows(1) }), { to, job: 'j' });
  const link = 'https://github.com/acme/app/actions/runs/77';
  expect(await runsIn(to)).toMatchObject([
    { id: '77', commit: '1234567', start: Date.parse('2026-03-04'), repo: 'acme/app', link },
    { id: '77-2', commit: 'fedcba9', link },
  ]);
});

test('many at once each get a run of their own', async () => {
  const to = tempDir();
  const values = [1, 2, 3, 4, 5, 6, 7, 8];
  await Promise.all(values.map((value) => record(pathsOf({ 'a.json': rows(value) }), { to, job: 'j', time: 1e12 })));
  expect((await runsIn(to)).flatMap((run) => run.values).sort()).toEqual(values);
  expect(readdirSync(join(to, 'j'))).toHaveLength(values.length);
});

test('of two that ask for one id, one gets it and the other changes nothing', async () => {
  const to = tempDir();
  const tries = await Promise.allSettled(
    [1, 2].map((value) => record(pathsOf({ 'a.json': rows(value) }), { to, job: 'j', run: '5' }))
  );
  const winner = tries.findIndex(({ status }) => status === 'fulfilled');
  expect(tries[1 - winner].reason.message).toMatch(/5 exists/);
  expect(await runsIn(to)).toMatchObject([{ id: '5', values: [winner + 1] }]);
  expect(readdirSync(join(to, 'j'))).toEqual(['5']);
});

test('of a folder the results are taken, and what may be one is named', async () => {
  const [to, folder] = [tempDir(), tempDir({ 'a.json': rows(1), 'run.log': 'x', 'own.json': '{"ms": 4}' })];
  const { run, warnings } = await record([folder], { to, job: 'j' });
  expect(readdirSync(join(to, 'j', run, 'artifacts'))).toEqual(['a.json']);
  expect(warnings).toMatchObject([{ message: expect.stringMatching(/own\.json is left out.*readers/) }]);
});

test('a folder that holds several runs is refused, though its files may be named as the samples of one', async () => {
  const names = [1, 2].map((day) => `Timer_load_2026-03-0${day}T12:00:00Z.json`);
  const [to, folder] = [tempDir(), tempDir({ [`artifacts/${names[0]}`]: rows(1), [`artifacts/${names[1]}`]: rows(2) })];
  await expect(record([folder], { to, job: 'j' })).rejects.toThrow(/artifacts holds several runs/);
  await record(
    names.map((name) => join(folder, 'artifacts', name)),
    { to, job: 'j' }
  );
  expect(await runsIn(to)).toMatchObject([{ start: Date.parse('2026-03-01T12:00:00Z'), values: [1, 2] }]);
});

test('a file that needs a reader is kept as it is', async () => {
  const readers = (path: string) => [{ files: 'own.json', metric: 'Own', jsonata: `{"name": "a", "value": ${path}}` }];
  const to = tempDir();
  await record(pathsOf({ 'own.json': '{"ms": 4, "rss": 9}' }), { to, job: 'j', readers: readers('ms') });
  expect(await runsIn(to, 'j', readers('rss'))).toMatchObject([{ values: [9] }]);
});

test.each([
  ['a bucket with a logs folder', build(0, { job: 'logs/other' }), 1],
  ['a job of Prow builds', build(0, { job: 'j' }), 2],
])('a run joins %s', async (_, files, count) => {
  const to = tempDir(files);
  await record(pathsOf({ 'a.json': rows(1) }), { to, job: 'j' });
  expect((await runsIn(to)).map(({ values }) => values)).toEqual([[], [1]].slice(-count));
});

test.each([
  ['a broken file', { files: { 'a.json': rows(1), 'b.json': '[{"name":' } }, /b\.json: The JSON is cut short/],
  ['a file that nothing reads', { files: { 'a.json': '{"ms": 4}' } }, /a\.json: .*"readers"/],
  ['no numbers', { files: { 'a.json': '[]' } }, /no result in/],
  ['two files of one name', { files: { 'x/a.json': rows(1), 'y/a.json': rows(2) } }, /called a\.json/],
  ['a path as the job', { job: '../j' }, /cannot name a job/],
  ['a number as the job', { job: '12' }, /cannot name a job/],
  ['a hidden run', { run: '..' }, /cannot name a run/],
  ['an index', { tree: { 'perftrends-index.json': '{}' } }, /is an index/],
  ["a job's folder", { tree: { '1/started.json': '{}' } }, /a folder for each job/],
  ['a job whose files it would hide', { tree: { 'j/old.json': rows(1) } }, /another layout/],
])('%s is refused, and nothing is written', async (_, { files = { 'a.json': rows(1) }, tree, ...options }, cause) => {
  const to = tempDir(tree);
  const before = filesIn(to);
  await expect(record(pathsOf(files), { to, job: 'j', ...options })).rejects.toThrow(cause);
  expect(filesIn(to)).toEqual(before);
});

test("a pull request's run is recorded only where that is asked for", async () => {
  Object.assign(process.env, { GITHUB_ACTIONS: 'true', GITHUB_REF: 'refs/pull/7/merge' });
  const [to, paths] = [tempDir(), pathsOf({ 'a.json': rows(1) })];
  await expect(record(paths, { to, job: 'j' })).rejects.toThrow('--meta pull=7');
  expect(filesIn(to)).toEqual([]);
  await record(paths, { to, job: 'j', meta: { pull: '7' } });
  expect(await runsIn(to)).toMatchObject([{ metadata: { pull: '7' } }]);
});

test('a file of many runs is not recorded as one', async () => {
  const paths = pathsOf({ 'all.csv': 'commit,name,value\naaa,a,1\nbbb,a,2' });
  await expect(record(paths, { to: tempDir(), job: 'j' })).rejects.toThrow('holds 2 runs');
});
