/** The files in `harnesses` are what each tool wrote, less some measures and the machine's details. JMH's is synthetic. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readArtifact } from '../../src/formats/readArtifact';
import { readOne } from '../support/readOne';
import { tableNumbers } from '../support/tableNumbers';

const rounded = (given: unknown) =>
  JSON.parse(JSON.stringify(given, (_, value) => (typeof value === 'number' ? Number(value.toPrecision(4)) : value)));

async function read(body: unknown, name = 'out.json') {
  const { tables, ...rest } = await readOne(typeof body === 'string' ? body : JSON.stringify(body), name);
  return { ...rest, samples: rounded(tableNumbers(tables)) };
}

const K6 = {
  'Name=http_req_duration avg ms lower': 2.801,
  'Name=http_req_duration p50 ms lower': 0.944,
  'Name=http_req_duration p90 ms lower': 6.117,
  'Name=http_req_duration p95 ms lower': 6.646,
  'Name=http_reqs value 1/s higher': 240.5,
  'Name=http_req_failed value ratio lower': 0,
  'Name=checks value ratio higher': 1,
};
const copy = (real: number, cpu: number) => ({
  'Name=BM_Copy/64 real ns lower': real,
  'Name=BM_Copy/64 cpu ns lower': cpu,
});
const sleeps = (short: number, long: number) => ({
  'Name=sleep 0.01, n=0.01 value s lower': short,
  'Name=sleep 0.02, n=0.02 value s lower': long,
});

test.each([
  ['k6-export.json', 'k6', [K6]],
  ['k6-summary.json', 'k6', [K6]],
  ['pytest.json', 'pytest', [{ 'Name=test_x.py::test_sort p50 s lower': 1.474e-6 }]],
  ['gbench.json', 'GoogleBenchmark', [copy(32.16, 32.03), copy(30.08, 29.94)]],
  [
    'jmh-result.json',
    'JMH',
    [{ 'Name=shop.Cart.total, items=10 thrpt ops/ms higher': 2501, 'Name=shop.Cart.save avgt us/op lower': 12.25 }],
  ],
  ['hyperfine.json', 'hyperfine', [sleeps(0.01262, 0.02165), sleeps(0.0117, 0.02167), sleeps(0.01163, 0.02158)]],
])('%s is read as %s, under any name', async (name, metric, samples) => {
  const found = await read(readFileSync(join(__dirname, 'harnesses', name), 'utf8'));
  const problems = name === 'gbench.json' ? ['"BM_Broken" failed: "no device".'] : [];
  expect([found.metric, found.samples, found.problems]).toEqual([metric, samples, problems]);
});

test('a run of hyperfine that failed or was killed is no timing', async () => {
  const result = (command: string, exit_codes: unknown[]) => ({ command, mean: 1, times: [0.01, 3, 0.02], exit_codes });
  expect(await read({ results: [result('zip', [1, 1, 1]), result('tar', [2, 0, null])] })).toEqual({
    metric: 'hyperfine',
    samples: [{}, { 'Name=tar value s lower': 3 }, {}],
    problems: [expect.stringContaining('"zip" failed in 3 of 3'), expect.stringContaining('"tar" failed in 2 of 3')],
  });
});

describe('k6', () => {
  const trend = (ms: number) => ({ min: ms, med: ms, max: ms });

  test('a trend or a rate with no samples is a gap', async () => {
    const metrics = {
      http_req_duration: trend(8),
      'http_req_duration{page:a}': trend(0),
      checks: { passes: 0, fails: 0, value: 0 },
    };
    expect((await read({ metrics })).samples).toEqual([{ 'Name=http_req_duration p50 ms lower': 8 }]);
  });

  test('requests that all failed were not fast', async () => {
    const metrics = { http_req_duration: trend(1), http_reqs: { rate: 900 }, http_req_failed: { value: 1 } };
    expect((await read({ metrics })).samples).toEqual([{ 'Name=http_req_failed value ratio lower': 1 }]);
  });
});

describe('Google Benchmark', () => {
  const timed = (name: string, time: number, fields = {}) => ({ name, real_time: time, cpu_time: time, ...fields });
  const aggregate = (aggregate_name: string, time: number) =>
    timed(`BM_Copy/64_${aggregate_name}`, time, { run_name: 'BM_Copy/64', run_type: 'aggregate', aggregate_name });

  test.each([
    [
      'the median stands for repetitions that were not kept',
      [aggregate('mean', 9), aggregate('median', 7), aggregate('cv', 0.1)],
    ],
    ['an old version marks aggregates by name', [timed('BM_Copy/64', 7), timed('BM_Copy/64_stddev', 1)]],
    ['what was skipped is left out', [timed('BM_Copy/64', 7), timed('BM_Gpu', 0, { skipped: true })]],
  ])('%s', async (_, benchmarks) => {
    expect(await read({ benchmarks })).toMatchObject({ problems: [] });
    expect((await read({ benchmarks })).samples).toEqual([copy(7, 7)]);
  });
});

test("pytest-benchmark's file tells its commit, time and machine", async () => {
  const { run } = await read({
    machine_info: { node: 'runner-3', cpu: { brand_raw: 'Example' } },
    commit_info: { id: 'abc1234', branch: 'main' },
    datetime: '2026-02-03T04:05:06.789012',
    benchmarks: [{ fullname: 't', stats: { median: 1 } }],
  });
  const metadata = { node: 'runner-3', cpu: 'Example', branch: 'main' };
  expect(run).toEqual({ commit: 'abc1234', start: Date.parse('2026-02-03T04:05:06.789Z'), metadata });
});

test("Rust's lines are read among others, also where a warning parts a name from its result", async () => {
  const lines = [
    'running 4 tests',
    'test unit::adds ... ignored',
    'test lex::small   ... \x1b[36mbench\x1b[0m:   1,234,567.50 ns/iter (+/- 1,200.10) = 81 MB/s',
    'test lex::broken  ... FAILED',
    'test parse/two words ... ',
    'Warning: Unable to complete 100 samples in 5.0s.',
    'bench:         310 ns/iter (+/- 4)',
  ];
  expect(await read(lines.join('\n'), 'out.txt')).toEqual({
    metric: 'RustBenchmark',
    samples: [{ 'Name=lex::small value ns/iter lower': 1_235_000, 'Name=parse/two words value ns/iter lower': 310 }],
    problems: [expect.stringContaining('"lex::broken" failed')],
  });
});

describe('Locust', () => {
  test('a request that never succeeded has no times, and failures make no throughput', async () => {
    const lines = [
      'Type,Name,Request Count,Failure Count,Requests/s,99.9%',
      'GET,/a,8,1,4,30',
      'GET,/b,0,0,0,N/A',
      'PUT,/a,2,2,1,1',
    ];
    const [numbers] = (await read(lines.join('\n'), 'x_stats.csv')).samples;
    expect(Object.entries(numbers).filter(([key]) => !key.includes('Count'))).toEqual([
      ['Name=/a, Type=GET Requests/s 1/s higher', 4],
      ['Name=/b, Type=GET Requests/s 1/s higher', 0],
      ['Name=/a, Type=GET p99.9 ms lower', 30],
    ]);
  });

  test.each([
    'Timestamp,User Count,Type,Name,Requests/s,Total Request Count\n1772355600,1,,Aggregated,2,2',
    'Method,Name,Error,Occurrences\nGET,/a,500,3',
    'Count,Message,Traceback,Nodes\n',
  ])('its other file %# holds no results, and is no fault', async (body) => {
    expect(await readArtifact(Buffer.from(body), 'x.csv')).toEqual({ contents: [], problems: [] });
  });
});

describe("github-action-benchmark's data.js", () => {
  const script = (tool: string, ...benches: object[]) =>
    `window.BENCHMARK_DATA = ${JSON.stringify({ entries: { Suite: [{ date: 1772355600000, tool, benches }] } })};\n`;

  test('takes the direction of a custom tool, and of the unit for any other', async () => {
    const custom = await read(script('customBiggerIsBetter', { name: 'a', value: 1, unit: 'ms' }), 'data.js');
    const go = await read(
      script('go', { name: 'a', value: 1, unit: 'ns/op\t 16 B/op' }, { name: 'b', value: 2, unit: 'MB/s' }),
      'data.js'
    );
    expect([...custom.samples, ...go.samples]).toEqual([
      { 'Name=a value ms higher': 1 },
      { 'Name=a value ns/op lower': 1, 'Name=b value MB/s higher': 2 },
    ]);
  });

  test('is never run', async () => {
    await expect(read('window.BENCHMARK_DATA = (globalThis.wasRun = {})', 'data.js')).rejects.toThrow('not valid JSON');
    expect(globalThis).not.toHaveProperty('wasRun');
  });
});
