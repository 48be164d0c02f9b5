/** Files that hold many runs, and runs that are many files. */
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { build, commitOf, idOf, latency, startOf } from '../../dev/support/builds';
import { perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles, type Files } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { openSource } from '../../src/node/openSource';
import { EVERY_RUN } from '../../src/results/results';
import { tableNumbers } from '../support/tableNumbers';

/** Each job's runs, with their numbers. */
async function jobsIn(source: string | Files, options = {}) {
  const results = await openSource(typeof source === 'string' ? source : tempDir(source), options);
  const strict = { warn: ({ message }) => expect(message).toBeUndefined() };
  const jobs = {};
  for (const job of await results.jobs(strict)) {
    jobs[job] = [];
    for (const run of await results.runs(job, EVERY_RUN, strict)) {
      const tables = await Promise.all(run.metrics.map((metric) => results.tables(run, metric, strict)));
      const numbers = tableNumbers(tables.flat());
      jobs[job].push({ ...run, numbers, values: numbers.flatMap(Object.values) });
    }
  }
  return jobs;
}
const runsIn = async (source: string | Files, options = {}) => Object.values(await jobsIn(source, options)).flat();
const valuesIn = async (source: string | Files) => (await runsIn(source)).map(({ values }) => values);

const isoOf = (day: number) => new Date(startOf(day)).toISOString();
const rows = (name: string, value: number, unit = 'ms') => JSON.stringify([{ name, value, unit }]);

describe("github-action-benchmark's history", () => {
  const entry = (day: number, value: number, late = 0) => ({
    commit: { id: commitOf(day) },
    date: startOf(day) + late,
    tool: 'cargo',
    benches: [{ name: 'lex', value, unit: 'ns/iter' }],
  });
  const script = (entries: object) => ({
    'data.js': `window.BENCHMARK_DATA = ${JSON.stringify({ repoUrl: 'https://github.com/acme/app', entries })}`,
  });
  const history = script({ Linux: [entry(0, 1), entry(1, 2)], Mac: [entry(0, 3, 60_000), entry(1, 4, 60_000)] });
  const expected = [
    { commit: commitOf(0), start: startOf(0), repo: 'acme/app', metrics: ['Linux', 'Mac'], values: [1, 3] },
    { commit: commitOf(1), start: startOf(1), repo: 'acme/app', metrics: ['Linux', 'Mac'], values: [2, 4] },
  ];

  test('has a run for each commit, with a metric for each suite', async () => {
    expect(await runsIn(history)).toMatchObject(expected);
  });

  test('gives a suite without a name the metric of plain results', async () => {
    expect(await runsIn(script({ ' ': [entry(0, 1)] }))).toMatchObject([{ metrics: ['Results'] }]);
  });

  test('is read at its address, from a server that lists nothing', async () => {
    const server = await startWebServer({ root: tempDir(history), listing: false });
    await expect(jobsIn(`${server.url}/typo/data.js`)).rejects.toThrow('not found');
    expect(await jobsIn(`${server.url}/data.js`).finally(server.close)).toMatchObject({ 'data.js': expected });
  });

  test('is indexed as it grows and drops its oldest entries, with each run once', async () => {
    const [root, index] = [tempDir(), join(tempDir(), 'index')];
    for (const days of [[0], [0, 1], [1, 2]]) {
      writeFiles(root, script({ Linux: days.map((day) => entry(day, day + 1)) }));
      await perftrendsJson('index', join(root, 'data.js'), index);
    }
    expect(await valuesIn(index)).toEqual([[1], [2], [3]]);
  });
});

describe('a table', () => {
  test('of commits keeps their order', async () => {
    const runs = await runsIn({ 'all.csv': 'commit,name,value\nfff,a,1\nfff,b,2\naaa,a,3' });
    expect(runs).toMatchObject([
      { id: 'fff', commit: 'fff', values: [1, 2] },
      { id: 'aaa', commit: 'aaa', values: [3] },
    ]);
  });

  test("keeps a run's other facts out of its series' names", async () => {
    expect(await runsIn({ 'all.csv': 'commit,build,version,name,value\nfff,7,1.2,a,1\naaa,8,1.3,a,2' })).toMatchObject([
      { version: '1.2', metadata: { build: '7' }, numbers: [{ 'Name=a value': 1 }] },
      { version: '1.3', metadata: { build: '8' }, numbers: [{ 'Name=a value': 2 }] },
    ]);
  });

  test('whose rows each have their own time is cut where a name comes again', async () => {
    const lines = ['09:00,a,1', '09:01,b,2', '11:00,a,3', '11:01,b,4'].map((line) => `2026-03-01 ${line}`);
    expect(await valuesIn({ 'all.csv': ['time,name,value', ...lines].join('\n') })).toEqual([
      [1, 2],
      [3, 4],
    ]);
  });

  test('is a job by itself beside others, unless one continues it', async () => {
    const table = (name: string, day: number) =>
      `time,name,value\n${isoOf(day)},${name},1\n${isoOf(day + 1)},${name},2`;
    const root = tempDir({ 'ci/a.csv': table('a', 0), 'ci/b-old.csv': table('b', 0), 'ci/b-new.csv': table('b', 2) });
    expect(await jobsIn(join(root, 'ci'))).toMatchObject({ 'a.csv': { length: 2 }, ci: { length: 4 } });
  });
});

test("a user's reader can state runs, and wins over a built-in format", async () => {
  const run = '{"id": "r" & n, "commit": sha, "time": at, "metadata": {"host": {"cpus": 4}}}';
  const readers = [{ files: '*.json', metric: 'Own', jsonata: `$.{"name": "x", "value": value * 2, "run": ${run}}` }];
  const body = [1, 0].map((n) => ({ n, sha: commitOf(n), at: isoOf(n), name: 'plain', value: n + 1 }));
  expect(await runsIn({ 'log.json': JSON.stringify(body) }, { readers })).toMatchObject(
    [0, 1].map((n) => ({
      id: `r${n}`,
      commit: commitOf(n),
      start: startOf(n),
      metadata: { 'host.cpus': '4' },
      values: [2 * n + 2],
    }))
  );
});

describe('kube-burner', () => {
  const ready = (day: number, P99: number, fields = {}) => ({
    quantileName: 'Ready',
    uuid: `u${day}`,
    timestamp: isoOf(day),
    P99,
    ...fields,
  });
  const summary = (day: number, fields: object) => ({
    metricName: 'jobSummary',
    uuid: `u${day}`,
    timestamp: isoOf(day),
    ...fields,
  });

  test('files that were added to hold a run for each uuid', async () => {
    const files = {
      'quantiles.json': JSON.stringify([ready(0, 10), ready(1, 20)]),
      'jobSummary.json': JSON.stringify([summary(0, { passed: true }), summary(1, { executionErrors: 'late' })]),
    };
    expect(await runsIn(files)).toMatchObject([
      { id: 'u0', start: startOf(0), result: 'success', values: [10] },
      { id: 'u1', start: startOf(1), result: 'failure', values: [20] },
    ]);
  });

  test("a step of a growing load is known by its iterations, and not by the run's own id for it", async () => {
    const steps = Object.entries({ x: 5, y: 50 });
    const [{ numbers, metadata }] = await runsIn({
      'quantiles.json': JSON.stringify(
        steps.map(([id, size]) => ready(0, size * 2, { metadata: { incrementalLoadUUID: id } }))
      ),
      'jobSummary.json': JSON.stringify(
        steps.map(([id, size]) => summary(0, { incrementalLoadUUID: id, jobConfig: { jobIterations: size } }))
      ),
    });
    expect(numbers).toEqual([
      {
        'jobIterations=5, quantileName=Ready p99 ms lower': 10,
        'jobIterations=50, quantileName=Ready p99 ms lower': 100,
      },
    ]);
    expect(metadata).not.toHaveProperty('incrementalLoadUUID');
  });
});

test.each([
  ['with no marks', ['api', 'db'], [[1, 2]]],
  [
    'of two dates',
    ['api-2026-03-01', 'db-2026-03-01', 'api-2026-03-02', 'db-2026-03-02'],
    [
      [1, 2],
      [3, 4],
    ],
  ],
  [
    'minutes apart',
    ['api-20260301T090000', 'db-20260301T090200', 'api-20260301T100000', 'db-20260301T100300'],
    [
      [1, 2],
      [3, 4],
    ],
  ],
  ['of two numbers', ['api-7', 'db-7', 'api-8'], [[1, 2], [3]]],
  ['of two shards', ['api-shard-1', 'db-shard-2'], [[1, 2]]],
  ['that only a number tells apart', ['api-run1', 'db-run2'], [[1], [2]]],
  ['that cannot be told apart', ['api-old', 'api-new', 'db-old'], [[1], [2], [3]]],
])('files %s make these runs', async (_, stems, values) => {
  const files = Object.fromEntries(stems.map((stem, at) => [`${stem}.json`, rows(stem.split('-')[0], at + 1)]));
  expect((await valuesIn(files)).sort()).toEqual(values);
});

describe('one quantity at two scales', () => {
  test('is one series, from a tree and from its index', async () => {
    const root = tempDir({
      'j/r-2026-03-01.json': rows('a', 900, 'ns/iter'),
      'j/r-2026-03-02.json': rows('a', 2, 'us/iter'),
    });
    const index = join(tempDir(), 'index');
    await perftrendsJson('index', root, index);
    for (const source of [root, index]) {
      const { series } = await perftrendsJson('query', source, '--job', 'j', '--metric', 'Results');
      expect(series).toMatchObject([{ unit: 'us/iter', points: [{ value: 0.9 }, { value: 2 }] }]);
    }
  });

  test('is compared in the new unit', async () => {
    const root = tempDir({ 'old.json': rows('a', 4000, 'ops/s'), 'new.json': rows('a', 2, 'ops/ms') });
    const { rows: compared } = await perftrendsJson('compare', join(root, 'old.json'), join(root, 'new.json'));
    expect(compared).toMatchObject([{ unit: 'ops/ms', base: { center: 4 }, delta: -0.5 }]);
  });
});

test('a run that is recorded again has its new values after a reload, though it was cached as finished', async () => {
  const kept = new Map();
  const store = { get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
  const root = tempDir();
  for (const value of [1, 2]) {
    rmSync(join(root, 'load'), { recursive: true, force: true });
    const files = build(0, { commit: commitOf(value), artifacts: latency(value) });
    writeFiles(root, files);
    Object.keys(files).forEach((path) => utimesSync(join(root, path), value, value));
    expect(await runsIn(root, { store })).toMatchObject([{ commit: commitOf(value), values: [value] }]);
  }
  expect(kept.size).toBeGreaterThan(0);
});

describe('Prow', () => {
  const PULL = 'pr-logs/pull/acme_app/12/perf';
  const files = {
    ...build(0, { job: PULL, artifacts: latency(5) }),
    [`${PULL}/${idOf(0)}/prowjob.json`]: '{"status": {"url": "https://prow.example.com/view/1"}}',
    [`pr-logs/directory/perf/${idOf(0)}.txt`]: `gs://acme/${PULL}/${idOf(0)}`,
    'pr-logs/directory/perf/latest-build.txt': idOf(0),
  };

  test('the links are followed where there are too many pull requests to look into', async () => {
    const newer = Array.from({ length: 500 }, (_, at) => [`pr-logs/pull/acme_app/${100 + at}/lint/.keep`, '']);
    expect(await jobsIn({ ...files, ...Object.fromEntries(newer) })).toMatchObject({ perf: [{ values: [5] }] });
  });

  test.each(['pr-logs/directory', 'pr-logs/directory/perf'])(
    'the links in %s lead to builds, which link to their own Prow',
    async (source) => {
      expect(await jobsIn(join(tempDir(files), source))).toMatchObject({
        perf: [{ id: idOf(0), metadata: { pull: '12' }, link: 'https://prow.example.com/view/1', values: [5] }],
      });
    }
  );
});

test.each([
  ['perftrends.yml', (file: string, root: string) => ['list', root, '--config', file]],
  [
    'triage.yml',
    (file: string, root: string) => ['triage', root, '20260301-0000-0a1b2c3d', '--as', 'known', '--triage', file],
  ],
  ['times.csv', (file: string) => ['record', file, '--to', tempDir(), '--job', 'j']],
])('%s in Windows-1252 is refused by name, and left as it is', async (name, command) => {
  const bytes = Buffer.from(name.endsWith('csv') ? 'name,value\ncafé,1\ncafè,2' : '# René\n', 'latin1');
  const file = join(tempDir({ [name]: bytes }), name);
  const failing = perftrendsJson(...command(file, tempDir(build(0, { artifacts: latency(1) }))));
  await expect(failing).rejects.toThrow(`${file}: The file is not UTF-8`);
  expect(readFileSync(file)).toEqual(bytes);
});
