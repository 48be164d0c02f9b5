import { join } from 'node:path';
import { plateaus, ramp, withNoise } from '../../dev/bench/noise';
import { build, builds, idOf, latency, perfData } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { GateError, open } from '../../src';
import { levels, regressed, story } from '../alerting/stories';

const calls = (pods: number, nodes: number | undefined) =>
  perfData(
    [{ Verb: 'GET', Resource: 'pods', Scope: 'resource' }, { Perc99: pods }],
    ...(nodes === undefined ? [] : [[{ Verb: 'GET', Resource: 'nodes', Scope: 'cluster' }, { Perc99: nodes }]])
  );
const API = 'APIResponsivenessPrometheus_simple_load';
const source = tempDir({
  ...story(regressed(), 'slow'),
  ...story(levels([30, 100], [8, 140], [8, 100]), 'reverted'),
  ...build(0, { job: 'api', artifacts: { [API]: calls(1500, 40_000) } }),
  ...build(1, { job: 'api', artifacts: { [API]: calls(1500, undefined) } }),
});
// Beside longer jobs, these would look retired.
const drifting = tempDir(story(withNoise([...plateaus([100, 30]), ...ramp(100, 140, 60)], 1, 1), 'drifting'));
const unjudged = tempDir({
  ...builds(13, (day) => ({ job: 'young', artifacts: day < 9 ? {} : latency(100) })),
  ...builds(13, (day) => ({ job: 'barren', artifacts: day < 10 ? latency(100) : {} })),
});
const codes = ({ warnings }) => warnings.map(({ code, message }) => `${code}: ${message}`);

test('a reverted regression is recovered, names the run that ended it, and trips no gate', async () => {
  const { changes } = await (await open(source)).changes({ job: 'reverted', failOn: 'change' });
  expect(changes).toMatchObject([
    { verdict: 'regression', status: 'recovered', recoveredRun: idOf(38) },
    { verdict: 'improvement', status: 'recovered' },
  ]);
});

test('a drift that still climbs is open in any window, until it is accepted', async () => {
  const results = await open(drifting);
  const [drift] = (await results.changes({ job: 'drifting', runs: 2 })).changes;
  expect(drift).toMatchObject({ shape: 'drift', status: 'open' });
  const config = join(tempDir({ 'c.yml': `accepted: [{ run: '${drift.firstRun}', reason: More work }]` }), 'c.yml');
  const command = ['changes', drifting, '--job', 'drifting', '--config', config];
  expect(await perftrends([...command, '--fail-on', 'regression'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Accepted: More work.'),
  });
  expect((await perftrendsJson(...command, '--replay')).alerts).toEqual([]);
});

test.each([
  ['changes', { where: 'Verb=PUT' }, 'left after Verb=PUT'],
  ['changes', { runWhere: 'result=failure' }, 'left after the run filters'],
  ['slo', {}, 'No SLO covers'],
])('a gate on %s with %j has nothing to judge', async (method, options, cause) => {
  const failOn = method === 'slo' ? 'breach' : 'regression';
  await expect((await open(source))[method]({ job: 'slow', failOn, ...options })).rejects.toThrow(cause);
});

test('what was not judged is listed, is said under the table, and can fail a gate', async () => {
  const command = ['changes', unjudged, '--job', 'bar*', '--job', 'young'];
  expect((await perftrendsJson(...command)).unjudged).toEqual([
    { job: 'barren', metric: '', series: '', reason: 'its last 3 runs left no results' },
    { job: 'young', metric: 'Latency_load', series: 'Verb=LIST p99', reason: 'fewer than 8 runs' },
  ]);
  expect(await perftrends([...command, '--fail-on', 'regression,unjudged'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 series was not judged: fewer than 8 runs.'),
    stderr: 'perftrends: --fail-on unjudged: found 2.\n',
  });
});

test.each([
  [{ accepted: [{ run: idOf(30), metrics: 'Latncy*' }] }, 'matches no series of slow'],
  [{ accepted: [{ run: idOf(30), where: ['Verb=PUT'] }] }, 'matches no series of slow'],
  [{ accepted: [{ run: idOf(30), jobs: 'slo' }] }, 'matches no job'],
  [{ accepted: [{ run: idOf(99) }] }, 'matches no run'],
  [{ slos: [{ name: 'x', stats: 'p98', limit: 1 }] }, 'The SLO x matches no series'],
  [{ slos: [{ name: 'x', limit: 1, unit: 'MiB' }] }, 'that can be measured in MiB'],
  [{ slos: [{ name: 'x', limit: 1 }] }, 'assumed-unit: The SLO x gives no unit, so 1 ms is assumed.'],
])('%j is a warning', async (settings, warning) => {
  const answer = await (await open(source, settings))['slos' in settings ? 'slo' : 'changes']({ job: 'slow' });
  expect(codes(answer)).toContainEqual(expect.stringContaining(warning));
});

test('a selector means in the settings what it means in a query', async () => {
  const selector = { jobs: 'a*', metrics: 'APIServer/LoadResponsiveness_PrometheusSimple', stats: 'Perc99' };
  const results = await open(source, { slos: [{ name: 'x', ...selector, limit: 2, unit: 'sec' }] });
  const { rows, warnings } = await results.slo({ job: selector.jobs, metric: selector.metrics, stat: selector.stats });
  expect([rows.map(({ slo }) => slo.limit), warnings]).toEqual([[2000, 2000], []]);
});

test('selectors apply before folding', async () => {
  const { rows } = await (await open(source)).slo({ job: 'api', groupBy: 'Verb' });
  expect(rows).toMatchObject([{ labels: { Verb: 'GET' }, status: 'breached', value: 1500 }]);
  const results = await open(source, { accepted: [{ run: idOf(30), where: ['Verb=LIST'] }] });
  expect((await results.changes({ job: 'slow', groupBy: 'Scope' })).changes).toMatchObject([{ status: 'accepted' }]);
});

test('a series that has gone is no breach', async () => {
  const { stdout, stderr } = await perftrends(['slo', source, '--job', 'api', '--fail-on', 'breach']);
  expect(stdout).toMatch(/breached .*pods.*\ngone .*nodes/);
  expect(stderr).toContain('found 1.');
});

test("the library gives the command's JSON, rejects at a gate, and refuses an unknown option", async () => {
  const results = await open(source);
  const printed = await perftrendsJson('changes', source, '--job', 'slow', '--min-size', '5%');
  expect(await results.changes({ job: 'slow', minSize: 0.05 })).toEqual(printed);
  const failure = await results.changes({ job: 'slow', failOn: 'regression' }).catch((error) => error);
  expect([failure instanceof GateError, failure.result]).toEqual([true, printed]);
  await expect(results.changes({ jobs: 'slow' })).rejects.toThrow('Unrecognized key: "jobs"');
});
