import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { awsUsage, build, builds, idOf, latency, perfData, startOf, wobble } from '../../dev/support/builds';
import { startGcsServer } from '../../dev/support/gcsServer';
import { PERFTRENDS, perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';

const bucket = tempDir();
const tree = join(bucket, 'logs');
writeFiles(
  tree,
  builds(30, (day) => ({
    artifacts: { ...latency((day < 20 ? 100 : 150) * wobble(day)), ResourceUsageSummary_load: awsUsage(0) },
  }))
);
const JOB = ['--job', 'load'];
const WORKERS = [
  ...JOB,
  '--metric',
  'E2E/LoadResources',
  '--where',
  'node_group=nodes',
  '--where',
  'Resource=~mem.*',
  '--runs',
  '1',
];

test('list gives jobs, metrics, then labels and stats', async () => {
  expect(await perftrendsJson('list', tree)).toMatchObject({ jobs: ['load'] });
  expect(await perftrendsJson('list', tree, ...JOB)).toMatchObject({
    metrics: ['Latency_load', 'ResourceUsageSummary_load'],
  });
  expect(await perftrendsJson('list', tree, ...JOB, '--metric', 'Latency_load')).toMatchObject({
    labels: { Verb: ['LIST'] },
    stats: ['p99'],
  });
});

test('query gives one answer from a directory, a bucket and an index', async () => {
  const server = await startGcsServer({ root: bucket, bucket: 'results', pageSize: 7 });
  const out = tempDir();
  const viaBucket = ['gs://results/logs', '--endpoint', server.url];
  try {
    expect(await perftrendsJson('index', ...viaBucket, out)).toMatchObject({ jobs: [{ job: 'load', added: 30 }] });
    for (const source of [[tree], viaBucket, [out]]) {
      expect(await perftrendsJson('query', ...source, ...WORKERS, '--across', 'median')).toMatchObject({
        series: [
          {
            labels: { component: 'kube-proxy' },
            stat: 'p99',
            unit: 'bytes',
            points: [{ run: idOf(29), time: new Date(startOf(29)).toISOString(), value: 200 }],
          },
        ],
        warnings: [],
      });
    }
    const { runs } = await perftrendsJson('runs', out, ...JOB, '--to', '2025-01-06');
    expect(runs).toMatchObject([{ outcome: 'passed' }]);
    // Nothing says which Prow shows this bucket.
    expect(runs[0]).not.toHaveProperty('link');
  } finally {
    await server.close();
  }
});

test('changes gates on a regression until it is accepted', async () => {
  const gate = ['changes', tree, ...JOB, '--fail-on', 'regression', '--format', 'json'];
  const tripped = await perftrends(gate);
  expect(tripped.status).toBe(1);
  expect(JSON.parse(tripped.stdout).changes).toMatchObject([
    { metric: 'Latency_load', previousRun: idOf(19), firstRun: idOf(20), verdict: 'regression' },
  ]);

  const config = join(tempDir({ 'config.yaml': `\ufeffaccepted:\r\n  - run: ${idOf(20)}\r\n` }), 'config.yaml');
  expect((await perftrends([...gate, '--config', config])).status).toBe(0);
});

test('slo gates on a breach', async () => {
  const cwd = tempDir({ 'tight.yaml': 'slos: [{name: list, metrics: Latency_load, limit: 120}]' });
  const { status, stdout } = await perftrends(['slo', tree, ...JOB, '--config', 'tight.yaml', '--fail-on', 'breach'], {
    cwd,
  });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/breached .* 120 ms +10 +30/)]);
});

test('aliases come from a Prow config', async () => {
  const cwd = tempDir({ 'jobs.yaml': 'periodics:\n- name: load\n  tags: ["perfDashPrefix: aws-5000Nodes"]' });
  expect((await perftrends(['list', tree, '--prow-config', 'jobs.yaml'], { cwd })).stdout).toBe('job\naws-5000Nodes\n');
});

test('names reads a list as Windows saves it', async () => {
  const input = Buffer.from('\ufeffkube-proxy-i-094de2c600c60d0bb\r\n\r\nkind-control-plane\r\n', 'utf16le');
  const { names } = JSON.parse((await perftrends(['names', '--format', 'json'], { input })).stdout);
  expect(names.map(({ canonical }) => canonical)).toEqual(['kube-proxy-i-*', 'kind-control-plane']);
});

test('compare prints Markdown for a pull request, from files of any name', async () => {
  const bench = (values: number[]) => values.map((value) => `BenchmarkSort-8 100 ${value} ns/op\n`).join('');
  const cwd = tempDir({ 'old.log': bench([14, 15, 15.3, 16, 16.8]), 'new.txt': bench([160, 170, 171.3, 175, 183]) });
  const { stdout, status } = await perftrends(
    ['compare', 'old.log', 'new.txt', '--format', 'markdown', '--fail-on', 'worse'],
    { cwd }
  );
  expect(stdout.split('\n')[2]).toBe(
    '| GoBenchmark | ns/op | 15.3 ±10% | 171.3 ±7% | +1020% (p=0.008 n=5+5) | worse   |'
  );
  expect(stdout).toContain('In every row: Name=BenchmarkSort.');
  expect(status).toBe(1);
});

test('compare takes two groups of runs from one source', async () => {
  const { rows } = await perftrendsJson(
    'compare',
    tree,
    ...JOB,
    '--metric',
    'Latency_load',
    '--base-to',
    '2025-01-25',
    '--new-from',
    '2025-01-26'
  );
  expect(rows).toMatchObject([{ base: { n: 20 }, new: { n: 10 }, verdict: 'worse' }]);
});

test('a gate stays tripped when its reader closes the pipe', async () => {
  const child = spawn(process.execPath, [PERFTRENDS, 'changes', tree, ...JOB, '--fail-on', 'regression']);
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([1, null]);
});

test('compare says when it pools jobs, leaves runs out or pairs different metrics', async () => {
  const side = (metric: string, jobs: string[], count: number) =>
    tempDir(
      Object.assign(
        {},
        ...jobs.map((job) => builds(count, () => ({ job, artifacts: { [metric]: latency(1).Latency_load } })))
      )
    );
  const { warnings } = await perftrendsJson(
    'compare',
    side('A_load', ['small', 'large'], 1),
    side('B_load', ['next'], 101)
  );
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('large, small are pooled'),
    expect.stringContaining('A_load is compared with B_load'),
    expect.stringContaining('Only the newest 100 runs of next'),
  ]);
});

describe('text from results stays text', () => {
  const odd = tempDir(
    build(0, { artifacts: { Q_load: perfData([{ a: '\x1b[2J|<b>@team\n' }, { '=cmd()': -1 }, 'pods']) } })
  );

  test.each([
    ['table', 'a=\ufffd[2J|<b>@team'],
    ['markdown', 'a=\ufffd\\[2J\\|\\<b\\>@\u200bteam'],
    ['csv', `'=cmd(),${idOf(0)},2025-01-06T12:00:00.000Z,success,-1\n`],
  ])('in %s', async (format, expected) => {
    expect((await perftrends(['query', odd, ...JOB, '--metric', 'Q_load', '--format', format])).stdout).toContain(
      expected
    );
  });
});

test.each([
  [['query', tree, '--job', 'lod', '--metric', 'x'], 1, 'Did you mean "load"?'],
  [['list', tree, ...JOB, '--metric', 'Latency'], 1, 'Did you mean "Latency_load"?'],
  [['changes', tree, ...JOB, '--metric', 'Nope', '--from', '2030-01-01'], 1, 'There is no metric "Nope"'],
  [['list', join(tree, 'nowhere')], 1, 'does not exist'],
  [['list', tree, '--config', 'nowhere.yaml'], 1, 'Cannot read nowhere.yaml'],
  [['index', tree, tempDir(), '--job', 'lod'], 1, 'There is no job "lod"'],
  [['compare', tempDir(), tree], 1, 'nothing to compare'],
  [['query', tree, ...JOB], 2, '--metric'],
  [['query', tree, ...WORKERS, '--where', 'a=~('], 2, 'RE2'],
  [['query', tree, ...WORKERS, '--runs', '0'], 2, 'whole number'],
  [['query', tree, ...WORKERS, '--from', '1/2/26'], 2, 'not a time'],
  [['changes', tree, ...JOB, '--min-size', '5'], 2, 'such as 5%'],
  [['qeury'], 2, 'Did you mean query?'],
])('wrong input %# exits with its status and one plain message', async (args, status, message) => {
  const outcome = await perftrends(args);
  expect(outcome).toEqual({ status, stdout: '', stderr: expect.stringContaining(message) });
  expect(outcome.stderr).not.toMatch(/^\s+at |PERFTRENDS_DEBUG/m);
});
