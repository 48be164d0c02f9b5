import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, builds, idOf, latency, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { pprofFile, stacksOf } from '../../dev/support/pprofFile';
import { tempDir } from '../../dev/support/tempDir';
import { CPU, profileOf, profilePath, profiles } from '../support/profiledBuilds';

const steady = (days: number) => builds(days, (day) => ({ artifacts: latency(100 * wobble(day)) }));
const tripled = profiles(30, (day) => (day < 20 ? 1 : 3));
const tree = tempDir({ ...steady(30), ...tripled });
const ofCpu = ['--job', 'load', '--metric', CPU];

async function indexOf(source: string) {
  const index = tempDir();
  return { index, ...(await perftrendsJson('index', source, index)) };
}

test('a run beside another lists its functions by self, from an index as from the files', async () => {
  const args = [...ofCpu, '--run', idOf(25), '--base-run', idOf(5)];
  const answer = await perftrendsJson('profile', tree, ...args);
  expect(answer).toMatchObject({ unit: 'cores', total: expect.closeTo(1.5, 1) });
  expect(answer.functions.slice(0, 2).map(({ name }) => name)).toEqual(['app.encode', 'app.create']);
  expect(answer.functions.find(({ name }) => name === 'app.filter')).toEqual({
    name: 'app.filter',
    file: '/src/app/filter.go',
    self: expect.closeTo(0.3, 1),
    total: expect.closeTo(0.3, 1),
    base: { self: expect.closeTo(0.1, 2), total: expect.closeTo(0.1, 2) },
  });
  expect(await perftrendsJson('profile', (await indexOf(tree)).index, ...args)).toEqual(answer);
});

test.each([
  [['--job', 'load', '--metric', 'Latency_load'], `no profile Latency_load. There are: ${CPU}.`],
  [[...ofCpu, '--run', '7'], 'load has no run 7.'],
])('%j is refused with the reason', async (args, message) => {
  expect(await perftrends(['profile', tree, ...args])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

test("a run's profiles of one kind are merged, each by its duration", async () => {
  const files = Array.from({ length: 20 }, (_, at) => [
    profilePath(0).replace(/\d\dZ/, `${10 + at}Z`),
    at === 0 ? pprofFile(stacksOf({ start: 1000 }), 'cpu', 10) : pprofFile(stacksOf({ serve: 100 }), 'cpu', 10),
  ]);
  const { functions } = await perftrendsJson(
    'profile',
    tempDir({ ...steady(1), ...Object.fromEntries(files) }),
    ...ofCpu
  );
  expect(functions).toMatchObject([
    { name: 'serve', self: 0.095 },
    { name: 'start', self: 0.05 },
  ]);
});

test('a profile raises no incident and fails no check, unless it is asked for', async () => {
  expect((await perftrendsJson('incidents', tree, '--fail-on', 'open')).incidents).toEqual([]);
  const pull = tempDir({ ...build(31, { artifacts: latency(100) }), ...profileOf(31, 10) });
  expect((await perftrendsJson('check', pull, '--against', tree)).verdict).toBe('pass');
  const { changes } = await perftrendsJson('changes', tree, ...ofCpu, '--stat', 'self');
  expect(changes).toMatchObject([{ labels: { Function: 'app.filter' } }]);
});

test('a job that has nothing but profiles has their changes', async () => {
  const source = tempDir({ ...builds(30, () => ({})), ...tripled });
  const { changes } = await perftrendsJson('changes', source, ...ofCpu, '--stat', 'self');
  expect(changes).toMatchObject([{ labels: { Function: 'app.filter' } }]);
});

test('failed captures cost one warning, and a damaged file its own, only where they are asked for', async () => {
  const failed = [0, 1, 2].map((day) => [profilePath(day), '404 page not found\n']);
  const sound = profiles(5, () => 1);
  const damaged = { [profilePath(3)]: sound[profilePath(3)].subarray(0, 80) };
  const source = tempDir({ ...steady(5), ...sound, ...Object.fromEntries(failed), ...damaged });
  expect((await perftrendsJson('incidents', source)).warnings).toEqual([]);
  const expected = [expect.stringContaining('holds "404 page not found"'), expect.stringContaining(idOf(3))];
  for (const { warnings } of [await perftrendsJson('query', source, ...ofCpu), await indexOf(source)]) {
    expect(warnings).toHaveLength(2);
    expect(warnings.map(({ message }) => message)).toEqual(expect.arrayContaining(expected));
  }
});

test('a function that grows into the largest has its earlier values too', async () => {
  const crowd = Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`f${at}`, 100 + at]));
  const files = [3, 900].map((small, day) => [profilePath(day), pprofFile(stacksOf({ ...crowd, small }))]);
  const source = tempDir({ ...steady(2), ...Object.fromEntries(files) });
  for (const from of [source, (await indexOf(source)).index]) {
    const { series } = await perftrendsJson('query', from, ...ofCpu, '--stat', 'self', '--where', 'Function=small');
    expect(series[0].points.map(({ value }) => value)).toEqual([0.001, 0.3]);
  }
});

test('record takes a freely named profile, whose report keeps the names of functions as text', async () => {
  const cwd = tempDir({ 'cpu.pb.gz': pprofFile(stacksOf({ 'main;<script>alert': 30 })) });
  const run = (...args: string[]) => perftrends(args, { cwd });
  expect((await run('record', 'cpu.pb.gz', '--to', 'results', '--job', 'shop')).status).toBe(0);
  expect((await run('profile', 'results', '--job', 'shop', '--metric', 'cpu', '--out', 'cpu.html')).status).toBe(0);
  const page = readFileSync(join(cwd, 'cpu.html'), 'utf8');
  expect(page).toContain('<title>&lt;script>alert: 0.01 cores</title>');
  expect(page).not.toContain('<script>alert');
});
