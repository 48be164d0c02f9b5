import { readOne } from '../../../test/support/readOne';
import { tableNumbers } from '../../../test/support/tableNumbers';

const read = (...lines: string[]) => readOne(lines.join('\n'), 'bench.txt');
const numbers = async (...lines: string[]) => tableNumbers((await read(...lines)).tables);
const keys = async (...lines: string[]) => (await numbers(...lines)).map(Object.keys);

test('repeated lines are samples, and settings that hold throughout describe the run', async () => {
  const { metric, tables, run } = await read(
    'go: downloading example.com/dep v1.0.0',
    'goos: linux',
    'commit: 0a1b2c3',
    'pkg: app',
    'BenchmarkSort/n=10-8 \t 100\t 12.5 ns/op',
    'BenchmarkSort/n=10-8 \t 100\t 1.3e+01 ns/op',
    'PASS',
    'ok  \tapp\t1.2s'
  );
  expect(metric).toBe('GoBenchmark');
  expect(run).toEqual({ commit: '0a1b2c3', metadata: { commit: '0a1b2c3', goos: 'linux', pkg: 'app' } });
  expect(tableNumbers(tables)).toEqual([
    { 'Name=BenchmarkSort/n=10, pkg=app ns/op ns/op lower': 12.5 },
    { 'Name=BenchmarkSort/n=10, pkg=app ns/op ns/op lower': 13 },
  ]);
});

test.each([
  ['B/op', 'lower'],
  ['build-user-ns/op', 'lower'],
  ['text-bytes', 'lower'],
  ['runtime_seconds', 'lower'],
  ['errors/s', 'lower'],
  ['MB/s', 'higher'],
  ['pods/sec', 'higher'],
  ['rows/s', 'higher'],
  ['SchedulingThroughput/Average', 'higher'],
  ['scheduler_attempt_duration_seconds/Perc99', 'lower'],
  ['nodes', undefined],
])('for %s the good direction is %s', async (unit, better) => {
  expect((await read(`BenchmarkX 1 2 ${unit}`)).tables[0].columns[0].better).toBe(better);
});

test('a Unit line declares a direction', async () => {
  expect(await keys('Unit hits/op better=higher', 'BenchmarkX 1 2 hits/op')).toEqual([
    ['Name=BenchmarkX hits/op hits/op higher'],
  ]);
});

test('one name under two packages, notes or processor counts is two series', async () => {
  const result = 'BenchmarkX-4 1 2 n';
  expect(await keys('pkg: a', result, 'pkg: b', result)).toEqual([
    ['Name=BenchmarkX, pkg=a n n', 'Name=BenchmarkX, pkg=b n n'],
  ]);
  expect(await keys(result, 'note: new', result)).toEqual([['Name=BenchmarkX n n', 'Name=BenchmarkX, note=new n n']]);
  expect(await keys('BenchmarkX 1 2 n', result)).toEqual([
    ['Name=BenchmarkX, procs=1 n n', 'Name=BenchmarkX, procs=4 n n'],
  ]);
});

test("a benchmark's own log neither hides its numbers nor splits its samples", async () => {
  const logged = (value: number) => ['BenchmarkX-4 \tstarting', `took: ${value}ms`, `   10\t ${value} ns/op`];
  expect(await numbers('{"level":"info"}', 'BenchmarkX', ...logged(5), ...logged(6))).toEqual([
    { 'Name=BenchmarkX ns/op ns/op lower': 5 },
    { 'Name=BenchmarkX ns/op ns/op lower': 6 },
  ]);
});

test('the output of go test -json is read as the text that it wraps', async () => {
  const event = (Package: string, Output: string) => JSON.stringify({ Action: 'output', Package, Output });
  const events = [event('a', 'pkg: a\n'), event('a', 'BenchmarkX-4 \t'), event('b', 'PASS\n'), event('a', '1\t2 n\n')];
  expect(await numbers('{"Action":"start"}', ...events)).toEqual([{ 'Name=BenchmarkX, pkg=a n n': 2 }]);
});

test.each(['BenchmarkY 100 12', 'BenchmarkY 100 12,5 ns/op', 'BenchmarkY 1,000 12 ns/op'])(
  '"%s" is left out and named',
  async (line) => {
    const { tables, problems } = await read('BenchmarkX 1 2 n', line);
    expect(tables[0].rowCount).toBe(1);
    expect(problems).toEqual([expect.stringMatching(/^Line 2 .*BenchmarkY/)]);
  }
);

test('a benchmark that failed is named', async () => {
  expect((await read('BenchmarkX 1 2 n', '--- FAIL: BenchmarkY-4')).problems).toEqual(['"BenchmarkY-4" failed.']);
});

test.each([
  [
    'beside a name with no suffix',
    ['Plain', 'Cart/items-2', 'Cart/items-4'],
    ['Plain', 'Cart/items-2', 'Cart/items-4'],
  ],
  ['where one is no processor count', ['Copy/n-16', 'Copy/n-4096'], ['Copy/n-16', 'Copy/n-4096']],
  ['and only the last is cut on more', ['Cart/items-2-8', 'Cart/items-4-8'], ['Cart/items-2', 'Cart/items-4']],
  ['with -cpu 1,2', ['Cart/items-2', 'Cart/items-2-2'], ['Cart/items-2, procs=1', 'Cart/items-2, procs=2']],
])('on one processor a name keeps its own number, %s', async (_, printed, names) => {
  expect(await keys(...printed.map((name) => `Benchmark${name} 10 5 ns/op`))).toEqual([
    names.map((name) => `Name=Benchmark${name} ns/op ns/op lower`),
  ]);
});

test.each([
  ['again after the name', ['seed: 41', 'BenchmarkA-2 seed: 41', ' 10 5 ns/op', 'seed: 7', 'BenchmarkB-2 10 6 ns/op']],
  ['a time, once', ['warmup: 41ms', 'BenchmarkA-2 10 5 ns/op', 'warmup: 7ms', 'BenchmarkB-2 10 6 ns/op']],
])('what a benchmark prints is no setting: %s', async (_, lines) => {
  expect(await numbers(...lines)).toEqual([
    { 'Name=BenchmarkA ns/op ns/op lower': 5, 'Name=BenchmarkB ns/op ns/op lower': 6 },
  ]);
});

test('a duration that one benchmark runs under twice is a setting', async () => {
  expect(await keys('delay: 10ms', 'BenchmarkA-2 10 5 ns/op', 'delay: 1s', 'BenchmarkA-2 10 6 ns/op')).toEqual([
    ['Name=BenchmarkA, delay=10ms ns/op ns/op lower', 'Name=BenchmarkA, delay=1s ns/op ns/op lower'],
  ]);
});

test('output with too many results is refused', async () => {
  await expect(read('BenchmarkA 1 1 ns/op\n'.repeat(200_001))).rejects.toThrow('limit of 200,000 rows');
});
