import { range } from 'd3-array';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build, builds, commitOf, idOf, perfData, wobble } from '../../dev/support/builds';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { index, open } from '../../src';

const calls = (list: number, get = 10, unit = 'ms') =>
  perfData([{ Verb: 'LIST' }, { Perc99: list }, unit], [{ Verb: 'GET' }, { Perc99: get }, unit]);
const artifacts = (list = 100, get = 10, rate = 50) => ({
  Latency_load: calls(list, get),
  Throughput_load: perfData([{}, { Average: rate }, 'pods/s']),
});
const usual = (day: number, list = 100) => artifacts(list * wobble(day), 10 * wobble(day + 1), 50 * wobble(day + 2));
const TIME = '_2025-06-01T10:00:00Z';
const files = (byMetric: object) =>
  Object.fromEntries(
    Object.entries(byMetric).map(([metric, body]) => [
      `${metric}${metric.includes('_') ? TIME : ''}.json`,
      JSON.stringify(body),
    ])
  );
const folder = (byMetric: object) => tempDir(files(byMetric));

const logs = tempDir({
  ...builds(40, (day) => ({ artifacts: usual(day) })),
  ...builds(40, (day) => ({ job: 'slowed', artifacts: usual(day, day < 30 ? 100 : 150) })),
  ...builds(40, (day) => ({
    job: 'shapes',
    metadata: { workers: day % 2 ? 24 : 120 },
    artifacts: usual(day, day % 2 ? 100 : 300),
  })),
});
const check = async (fresh: string | string[], options = {}, settings = {}) =>
  (await open(logs, settings)).check({ new: fresh, job: 'load', ...options });
const moved = ({ rows }) =>
  rows
    .filter(({ verdict }) => verdict !== 'same')
    .map(({ verdict, labels, metric }) => `${verdict} ${labels.Verb ?? metric}`);

test.each([
  [0, 'Pass: none of 3 series is worse.', artifacts()],
  [1, 'Fail: 1 of 3 series is worse.', artifacts(150)],
  [3, 'Undecided: it needs results for the 1 missing series of Throughput_load.', { Latency_load: calls(100) }],
])('exits with %d for "%s"', async (status, headline, results) => {
  const outcome = await perftrends(['check', folder(results), '--against', logs, '--job', 'load']);
  expect(outcome).toMatchObject({ status, stdout: expect.stringContaining(headline), stderr: '' });
});

test('rows come worst first, and say what could have been seen', async () => {
  const { rows } = await check(folder(artifacts(150, 5, 10)));
  expect(rows).toMatchObject([
    { metric: 'Throughput_load', stat: 'avg', unit: 'pods/s', new: { center: 10, n: 1 }, verdict: 'worse' },
    { labels: { Verb: 'LIST' }, base: { center: expect.closeTo(100, -1), n: 10 }, delta: expect.closeTo(0.5, 1) },
    { labels: { Verb: 'GET' }, verdict: 'better' },
  ]);
  expect(rows.map(({ detectable }) => Math.sign(detectable))).toEqual([-1, 1, 1]);
  rows.forEach(({ detectable }) => expect(Math.abs(detectable)).toBeLessThan(0.15));
});

test('an index gives the same answer as its tree', async () => {
  const [out, fresh] = [tempDir({}), folder(artifacts(150))];
  await index(logs, out, { job: 'load', threads: 1 });
  expect(await (await open(out)).check({ new: fresh })).toEqual(await check(fresh));
});

test.each([
  ['a series', { ...artifacts(), Latency_load: perfData([{ Verb: 'GET' }, { Perc99: 10 }]) }, 'the 1 missing series'],
  ['a time of zero', artifacts(0), 'the 1 missing series'],
  ['everything', {}, 'the 3 missing series'],
])('the loss of %s never passes', async (_, results, need) => {
  expect(await check(folder(results))).toMatchObject({ verdict: 'undecided', settle: [expect.stringContaining(need)] });
});

test('a file that cannot be read never passes, and is named', async () => {
  const fresh = tempDir({ ...files(artifacts()), 'Other_load.json': '{"version": "v1", "dataItems": [{' });
  expect(await check(fresh)).toMatchObject({ verdict: 'undecided', settle: ['a readable Other_load.json'] });
});

test('a check that is narrowed misses nothing else, and one narrowed to nothing does not pass', async () => {
  const fresh = folder({ Latency_load: calls(100) });
  expect((await check(fresh, { metric: 'Latency_load' })).verdict).toBe('pass');
  expect((await check(fresh, { metric: 'Throughput_load' })).verdict).toBe('undecided');
  expect((await check(fresh, { where: 'Verb=PUT' })).verdict).toBe('undecided');
});

test('a new series is named as unjudged, and another unit is converted', async () => {
  const Latency_load = calls(0.15, 0.01, 's');
  Latency_load.dataItems.push({ labels: { Verb: 'PUT' }, data: { Perc99: 1 }, unit: 's' });
  const answer = await check(folder({ ...artifacts(), Latency_load }));
  expect(moved(answer)).toEqual(['worse LIST']);
  expect(answer.unjudged).toMatchObject([{ series: 'Verb=PUT p99', reason: expect.stringContaining('new') }]);
});

test.each([
  ['--min-size', { minSize: '60%' }, {}],
  ['a watch that ignores it', {}, { alerts: { watches: [{ where: ['Verb=LIST'], ignore: true }, {}] } }],
  ["a watch's size", {}, { alerts: { watches: [{ minSize: 0.6 }] } }],
])('%s lets a change through', async (_, options, settings) => {
  expect((await check(folder(artifacts(150)), options, settings)).verdict).toBe('pass');
});

test("a breach of an SLO fails however small it is, unless it is the base's own", async () => {
  const slos = [{ name: 'list', where: ['Verb=LIST'], limit: 103, unit: 'ms' }];
  expect((await check(folder(artifacts(104)), {}, { slos })).rows[0]).toMatchObject({ verdict: 'worse', slo: 'list' });
  const onSlowMain = await check(folder(artifacts(151)), { job: 'slowed' }, { slos });
  expect(onSlowMain.verdict).toBe('pass');
  expect(onSlowMain.rows.map(({ reason }) => reason)).toContain('breaches the SLO list of 103 ms, as base runs do');
});

test('a regression that is known on the base fails no pull request, though it comes and goes', async () => {
  const level = (day: number) => (day < 40 || day >= 48 ? 100 : 150);
  const source = tempDir(builds(50, (day) => ({ artifacts: usual(day, level(day)) })));
  const [results, triage] = [await open(source), join(tempDir({}), 'triage.yml')];
  const [{ id }] = (await results.incidents()).incidents;
  await results.triage({ id, as: 'known', triage });
  const verdictAt = async (list: number) => (await results.check({ new: folder(artifacts(list)), triage })).verdict;
  expect([await verdictAt(150), await verdictAt(400)]).toEqual(['pass', 'fail']);
});

test('an accepted regression excuses nothing once the base has won part of it back', async () => {
  const level = (day: number) => (day < 20 ? 100 : day < 40 ? 400 : 150);
  const triage = join(
    tempDir({ 'triage.yml': 'decisions: [{ before: "2100-01-01", status: accepted }]' }),
    'triage.yml'
  );
  const results = await open(tempDir(builds(60, (day) => ({ artifacts: usual(day, level(day)) }))));
  expect(moved(await results.check({ new: folder(artifacts(390)), triage }))).toEqual(['worse LIST']);
});

test('an acceptance starts the baseline at once', async () => {
  const source = tempDir(builds(41, (day) => ({ artifacts: usual(day, day < 40 ? 100 : 150) })));
  const levelUnder = async (settings: object) =>
    (await (await open(source, settings)).check({ new: folder(artifacts(150)), where: 'Verb=LIST' })).rows[0].base;
  expect(await levelUnder({})).toEqual({ center: expect.closeTo(100, -1), n: 10 });
  expect(await levelUnder({ accepted: [{ run: idOf(40) }] })).toEqual({ center: expect.closeTo(150, -1), n: 1 });
});

test('a run of the job itself is held against the runs before it', async () => {
  const answer = await check(join(logs, 'slowed', idOf(30)), { job: 'slowed' });
  expect([answer.baseRuns, moved(answer)]).toEqual([30, ['worse LIST']]);
});

test("another job's run of the same name and time takes none out of the base", async () => {
  const inTree = await check(join(logs, 'slowed', idOf(30)));
  const named = await check(logs, { newJob: 'slowed', newRuns: `id=${idOf(30)}` });
  expect([inTree.baseRuns, named.baseRuns]).toEqual([40, 40]);
});

test('results that were recorded first are not their own base, unless results repeat anyway', async () => {
  const after = async (history: (day: number) => Record<string, unknown>) => {
    const tree = tempDir(builds(16, (day) => ({ artifacts: day < 15 ? history(day) : artifacts(130) })));
    return (await open(tree)).check({ new: folder(artifacts(130)) });
  };
  expect(await after(usual)).toMatchObject({ verdict: 'fail', baseRuns: 15, warnings: [{ code: 'pairing' }] });
  expect(await after(() => artifacts())).toMatchObject({ baseRuns: 16, warnings: [] });
});

test('under splitBy, like is checked against like', async () => {
  const options = { job: 'shapes', splitBy: 'workers' };
  expect(moved(await check(folder(artifacts(150)), { ...options, meta: { workers: 24 } }))).toEqual(['worse LIST']);
  expect(await check(folder(artifacts(150)), options)).toMatchObject({
    verdict: 'undecided',
    warnings: expect.arrayContaining([expect.objectContaining({ message: expect.stringContaining('--meta') })]),
  });
});

describe('pr-logs', () => {
  const run = (pull: number, day: number, head: number, list: number) =>
    Object.entries(
      build(day, { job: 'pull-load', metadata: { revision: commitOf(head) }, artifacts: artifacts(list) })
    ).map(([path, body]) => [`pr-logs/pull/${pull}/${path}`, body]);
  const bucket = tempDir(
    Object.fromEntries([run(7, 50, 1, 200), run(7, 51, 2, 101), run(7, 52, 2, 99), run(8, 53, 3, 150)].flat())
  );

  test("a pull request's folder gives the runs of its last push", async () => {
    expect(await check(join(bucket, 'pr-logs/pull/7'))).toMatchObject({
      verdict: 'pass',
      newRuns: [idOf(51), idOf(52)],
    });
    expect((await check(join(bucket, 'pr-logs/pull/7/pull-load', idOf(50)))).verdict).toBe('fail');
  });

  test('several pull requests are not pooled', async () => {
    await expect(check(bucket)).rejects.toThrow('runs of the pull requests 7, 8');
    expect((await check(bucket, { newRuns: 'pull=8' })).verdict).toBe('fail');
  });
});

test('with a few base runs it uses their spread, and says so', async () => {
  const side = (...lists: number[]) =>
    tempDir(files(Object.fromEntries(lists.map((list, run) => [`run${run}`, calls(list)]))));
  const answer = await (await open(side(100, 103, 98))).check({ new: side(149, 151, 155) });
  expect(answer).toMatchObject({ verdict: 'fail', assumed: expect.stringContaining('spread of a few base results') });
});

test('a file under another name is known by its series', async () => {
  const answer = await check(join(folder({ results: calls(150) }), 'results.json'), { metric: 'Latency_load' });
  expect([moved(answer), answer.warnings]).toMatchObject([['worse LIST'], [{ code: 'pairing' }]]);
});

test('it tells what else differs about the new runs', async () => {
  const source = tempDir(builds(20, (day) => ({ metadata: { cpu: 'old', pod: day }, artifacts: usual(day) })));
  const fresh = tempDir(build(30, { metadata: { cpu: 'new', pod: 30 }, artifacts: artifacts() }));
  expect((await (await open(source)).check({ new: fresh })).differences).toEqual([
    { key: 'cpu', before: 'old', after: 'new' },
  ]);
});

test('a throughput of zero never passes, though broken base runs had one too', async () => {
  const rates = (first: number) => ({
    Throughput_load: perfData(...[first, 70, 90].map((Average, Pool) => [{ Pool: `${Pool}` }, { Average }, 'pods/s'])),
  });
  const source = tempDir(builds(40, (day) => ({ artifacts: rates(day % 9 === 8 ? 0 : 50 * wobble(day)) })));
  expect((await (await open(source)).check({ new: folder(rates(0)) })).verdict).toBe('undecided');
});

const verdictAgainst = async (base: object, fresh: object, options = {}, settings = {}) =>
  (await open(tempDir(base), settings)).check({ new: tempDir(fresh), ...options });
const history = builds(40, (day) => ({ artifacts: usual(day) }));

test('a run that reports a series in two units keeps the repetitions of both', async () => {
  const repeated = (unit: string, ...values: number[]) => values.map((Perc99) => [{ Verb: 'LIST' }, { Perc99 }, unit]);
  const base = build(0, { artifacts: { Latency_load: perfData(...repeated('ms', 100, 101, 99)) } });
  const both = perfData(...repeated('ms', 150, 151, 152), ...repeated('s', 0.1, 0.101, 0.099));
  const { verdict, rows } = await verdictAgainst(base, files({ Latency_load: both }));
  expect([verdict, rows[0].new]).toEqual(['undecided', { n: 6, center: 125.5 }]);
});

test('a recorded copy of the new results is left out of the base, also beside runs that a watch excludes', async () => {
  const base = builds(8, (day) => ({ artifacts: day < 7 ? usual(day) : artifacts(200) }));
  const alerts = { watches: [{ excludedRuns: [idOf(1), idOf(2)] }] };
  const { baseRuns, warnings } = await verdictAgainst(base, files(artifacts(200)), {}, { alerts });
  expect([baseRuns, warnings]).toMatchObject([7, [{ message: expect.stringContaining('has the very numbers') }]]);
});

describe('runs that failed', () => {
  const failed = build(50, { result: 'FAILURE', artifacts: artifacts() });

  test('a new one is no pass, unless a later one succeeds', async () => {
    expect(await verdictAgainst(history, failed)).toMatchObject({
      verdict: 'undecided',
      settle: [`a run that succeeds, as ${idOf(50)} failed`],
    });
    const rerun = { ...failed, ...build(51, { artifacts: artifacts() }) };
    expect((await verdictAgainst(history, rerun)).verdict).toBe('pass');
  });

  test('on the base they do not make missing results normal', async () => {
    const part = { Latency_load: calls(100) };
    const base = builds(40, (day) => (day >= 34 ? { result: 'FAILURE', artifacts: part } : { artifacts: usual(day) }));
    expect((await verdictAgainst(base, files(part))).settle).toEqual([expect.stringContaining('Throughput_load')]);
  });
});

test.each([30, 36])('one breach of an SLO, in base run %d, does not excuse a new one', async (odd) => {
  const slos = [{ name: 'list', where: ['Verb=LIST'], limit: 103, unit: 'ms' }];
  const base = builds(40, (day) => ({ artifacts: day === odd ? artifacts(106) : usual(day) }));
  const { verdict, rows } = await verdictAgainst(base, files(artifacts(104)), {}, { slos });
  expect([verdict, rows[0].slo]).toEqual(['undecided', 'list']);
});

test('a run of the job itself that breaches an SLO fails, though those before it did too', async () => {
  const slos = [{ name: 'list', where: ['Verb=LIST'], limit: 103, unit: 'ms' }];
  expect((await check(join(logs, 'slowed', idOf(39)), { job: 'slowed' }, { slos })).verdict).toBe('fail');
});

test.each([
  ['two spikes', 40, [20, 30], 'undecided'],
  ['a spell', 60, [20, 21, 22, 23], 'fail'],
  ['an old level', 60, [0, 1, 2, 3], 'fail'],
  ['an old level in a short history', 11, [0, 1, 2, 3], 'fail'],
])('after %s on the base, a usual run passes and a slow one does not', async (_, runs, slow, verdict) => {
  const base = builds(runs, (day) => ({ artifacts: usual(day, slow.includes(day) ? 300 : 100) }));
  const verdictAt = async (list: number) => (await verdictAgainst(base, files(artifacts(list)))).verdict;
  expect([await verdictAt(100), await verdictAt(250)]).toEqual(['pass', verdict]);
});

test('a series that is too noisy is counted and named, and where most are the check is undecided', async () => {
  const base = builds(40, (day) => ({ artifacts: usual(day, [100, 30, 400, 60, 250][day % 5]) }));
  expect(await verdictAgainst(base, files(artifacts(300)))).toMatchObject({
    summary: 'Pass: none of 2 series is worse; 1 more is too noisy to judge.',
    rows: [{ verdict: 'too-noisy', detectable: null }, {}, {}],
    unjudged: [{ series: 'Verb=LIST p99' }],
  });
  expect((await verdictAgainst(base, files(artifacts(300)), { where: 'Verb=LIST' })).settle).toEqual([
    expect.stringContaining('too noisy to show a doubling'),
  ]);
});

test("pull requests' runs are no part of the base, unless they are asked for or there are no others", async () => {
  const pulls = Object.assign(
    {},
    ...range(40, 44).map((day) => build(day, { metadata: { pull: 7 }, artifacts: usual(day, 200) }))
  );
  const fresh = files(artifacts(200));
  expect(await verdictAgainst({ ...history, ...pulls }, fresh)).toMatchObject({ verdict: 'fail', baseRuns: 40 });
  expect((await verdictAgainst({ ...history, ...pulls }, fresh, { runWhere: 'pull=7' })).baseRuns).toBe(4);
  expect((await verdictAgainst(pulls, fresh)).baseRuns).toBe(4);
});

describe('a time of 0 on the base', () => {
  const results = (login: number, day = 0) => ({
    results_load: [
      { name: 'login', value: login, unit: 'ms' },
      { name: 'search', value: 40 * wobble(day), unit: 'ms' },
    ],
  });
  const zeroFrom = (first: number) => builds(30, (day) => ({ artifacts: results(day < first ? 200 : 0, day) }));

  test.each([0, 500])('is named as unjudged if it never was measured, and is now %d', async (now) => {
    expect(await verdictAgainst(zeroFrom(0), files(results(now)))).toMatchObject({
      verdict: 'pass',
      unjudged: [{ series: expect.stringContaining('login'), reason: expect.stringContaining('of 0') }],
    });
  });

  test.each([20, 29])('from run %d on does not excuse a further one', async (first) => {
    expect((await verdictAgainst(zeroFrom(first), files(results(0)))).verdict).toBe('undecided');
  });

  test('excuses one once someone has decided on it', async () => {
    const triage = join(tempDir({ 't.yml': 'decisions: [{ before: 2026-01-01, status: known }]' }), 't.yml');
    expect((await verdictAgainst(zeroFrom(20), files(results(0)), { triage })).verdict).toBe('pass');
  });
});

test.each(['all/pull.json', './all/../all/pull.json', 'link/pull.json', 'all/more/pull.json'])(
  'the new file %s is no part of a base that holds it',
  async (path) => {
    const pull = path.includes('more') ? 'all/more/pull.json' : 'all/pull.json';
    const cwd = tempDir({ 'all/main.json': JSON.stringify(calls(50)), [pull]: JSON.stringify(calls(100)) });
    symlinkSync('all', join(cwd, 'link'));
    const { stdout } = await perftrends(['check', path, '--against', 'all', '--job', 'all', '--format', 'json'], {
      cwd,
    });
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'fail', baseRuns: 1 });
  }
);

test.each([
  ['no such folder', [join(tempDir(), 'history')], 'does not exist'],
  ['no such folder, for a job', [join(tempDir(), 'history'), '--job', 'load'], 'does not exist'],
  ['an empty one', [tempDir()], 'holds no results'],
  ['no such job', [logs, '--job', 'lod'], 'Did you mean'],
])('with %s it is undecided, says why, and writes its report', async (_, against, why) => {
  const out = join(tempDir(), 'check.md');
  const outcome = await perftrends(['check', folder(artifacts()), '--against', ...against, '--out', out]);
  expect(outcome).toMatchObject({ status: 3, stderr: expect.stringContaining(why) });
  expect(readFileSync(out, 'utf8')).toContain('Undecided: it needs base runs with results');
});

test('of several jobs, one must be chosen', async () => {
  await expect(check(folder(artifacts()), { job: undefined })).rejects.toThrow('load, shapes, slowed');
});
