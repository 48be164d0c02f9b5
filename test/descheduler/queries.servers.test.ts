import { httpPrometheus } from '../../dev/prometheus/httpPrometheus';
import { recordClusters, type RecordedClusters } from '../../dev/prometheus/recordClusters';
import { readWhatIf } from '../../src/descheduler/constants';
import { evaluateOnGrid, gridOver, type Prometheus } from '../../src/descheduler/grid';
import { queryOf as queryOfStage } from '../../src/descheduler/promql';
import { liveComparison } from '../../src/descheduler/queries/comparison';
import { liveEvictions } from '../../src/descheduler/queries/evictions';
import { liveRuns } from '../../src/descheduler/queries/runs';
import { liveSeries } from '../../src/descheduler/queries/series';
import { liveTable } from '../../src/descheduler/queries/table';
import { NODE_STAGES } from '../../src/descheduler/stages';
import { migrateQuery } from '../../src/model/query';
import type { Run } from '../../src/model/run';
import { createNamer } from '../../src/names/namer';
import { expectedBalance } from './changedCluster';
import { CLUSTERS, type ClusterName } from './clusters';
import { AT_MINUTE_20 } from './workedExample';

let server: RecordedClusters<ClusterName>;
let prometheus: Prometheus;

beforeAll(async () => {
  server = await recordClusters(CLUSTERS);
  prometheus = httpPrometheus(server.url);
});
afterAll(() => server?.stop());

const source = () => ({ prometheus, namer: createNamer([]) });
const queryOf = (descheduler: object, rest = {}) => migrateQuery({ ...rest, descheduler });
const near = (values: Array<number | null>, digits = 5) =>
  values.map((value) => (value === null ? null : expect.closeTo(value, digits)));

async function table(cluster: ClusterName, options: object, rest = {}) {
  const { columns, warnings, notes } = await liveTable(source(), queryOf(options, rest), server.timeOf(cluster, 20));
  const cells = Object.fromEntries(columns.map(({ title, cells }) => [title, cells]));
  return { cells, notes, warnings: warnings.map(({ message }) => message) };
}

function series(cluster: ClusterName, options: object, [from, to] = [20, 20], rest = {}) {
  return liveSeries(source(), queryOf(options, rest), {
    from: server.timeOf(cluster, from),
    to: server.timeOf(cluster, to),
  });
}

async function valuesOf(...args: Parameters<typeof series>) {
  return (await series(...args)).series.flatMap(({ values }) => values);
}

describe.each(['rules0', 'rules4', 'rules15', 'rules24'] as const)('with %s', (cluster) => {
  test.each(NODE_STAGES.map(({ id }) => id))("%s is the worked example's", async (stage) => {
    expect(await valuesOf(cluster, { stage })).toEqual(near(AT_MINUTE_20[stage]));
  });

  test('the table gives verdicts, lines and drivers, and no warning', async () => {
    const score = await table(cluster, { stage: 'score' });
    expect(score.warnings).toEqual([]);
    expect(score.cells).toMatchObject({
      Node: ['a', 'b', 'c', 'd'],
      Points: [100, 82, 22, 0],
      Verdict: ['over', 'over', 'under', 'under'],
      'Low line': [51, 51, 51, 51],
      'High line': [61, 61, 61, 61],
      'Driven by': ['CPU use', 'Memory use', 'Memory use', ''],
    });
    expect((await table(cluster, { stage: 'priority' })).cells).toMatchObject({
      Node: ['b', 'a', 'c', 'd'],
      Points: [66, 39, 22, 0],
      Verdict: ['over', 'appropriate', 'under', 'under'],
      'High line': [41.75, 41.75, 41.75, 41.75],
      Evictions: [2, 6, 0, 0],
    });
  });
});

test('a recorded stage is read, and a missing one is computed from the rules that exist', async () => {
  async function rangeQuery(cluster: ClusterName) {
    const range = jest.spyOn(prometheus, 'range');
    const { notes } = await series(cluster, { stage: 'filteredScore' }, [10, 20]);
    const expression = range.mock.calls.map(([asked]) => asked).join('\n');
    range.mockRestore();
    return { expression, notes };
  }
  expect(await rangeQuery('rules24')).toEqual({
    expression: 'max by (instance) (descheduler:node:linear_amplified_ideal_point_positive_distance:k3:p66_5m)',
    notes: [],
  });
  const { expression, notes } = await rangeQuery('rules15');
  expect(expression).toContain('descheduler:nodepressure:memory:avg1m:positivedeviation[5m]');
  expect(expression).not.toContain('node_cpu_seconds_total');
  expect(notes).toEqual([expect.stringContaining('has 15 of the 24 rules')]);
});

test('rules that were installed within the range leave no hole before them', async () => {
  const [a] = (await series('lateRules', { stage: 'filteredScore' }, [5, 30])).series;
  expect(new Set(a.values)).toEqual(new Set([1]));
});

test('rules that cover only the end of a long range are not taken to cover it all', async () => {
  const [a] = (await series('lateRules', { stage: 'filteredScore' }, [-120, 30])).series;
  expect(new Set(a.values.slice(-50))).toEqual(new Set([1]));
});

test.each(NODE_STAGES.map((stage) => [stage.id, stage]))(
  '%s is the same in arithmetic as in PromQL',
  async (id, stage) => {
    const whatIf = { quantile: '0.9', window: '100s', penalty: '0.2', cooldown: '7m' };
    const { times, series: lines } = await series('changing0', { stage: id, whatIf }, [0, 60]);
    const expression = queryOfStage(stage, readWhatIf(whatIf), { coverageOf: () => 'none', lagMs: 0 });
    const expected = await evaluateOnGrid(prometheus, expression, { times, stepMs: 30_000 });
    const computed = lines.filter((line) => line.whatIf).map(({ labels, values }) => [labels.node, values]);
    expect(expected.size).toBeGreaterThan(3);
    expect(Object.fromEntries(computed)).toEqual(
      Object.fromEntries(
        [...expected].map(([node, row]) => [
          node,
          near(
            Array.from(row, (v) => (isNaN(v) ? null : v)),
            9
          ),
        ])
      )
    );
  }
);

test('with no rules, a what-if fetches each raw metric once', async () => {
  const range = jest.spyOn(prometheus, 'range');
  await series('rules0', { stage: 'priority', whatIf: { quantile: 'p80', window: '8m', penalty: '25%' } }, [10, 20]);
  const metrics = range.mock.calls.flatMap(([asked]) => asked.match(/\bnode_\w+/g) ?? []);
  range.mockRestore();
  expect([metrics.length, new Set(metrics).size]).toEqual([4, 4]);
});

describe('what-if', () => {
  const recorded = () => valuesOf('changing24', { stage: 'priority' }, [12, 60]);
  async function whatIfValues(cluster: ClusterName, whatIf: object) {
    const answer = await series(cluster, { stage: 'priority', whatIf }, [12, 60]);
    return answer.series.filter((line) => line.whatIf).flatMap(({ values }) => values);
  }
  const today = { quantile: 'p66', window: '5m', penalty: '10%', cooldown: '10m' };

  test("with today's constants it equals the recorded series", async () => {
    expect(new Set(await recorded()).size).toBeGreaterThan(100);
    expect(await whatIfValues('changing24', today)).toEqual(await recorded());
  });

  test('it does so too when it must compute, though the rules run between its steps', async () => {
    expect(await whatIfValues('changing15', today)).toEqual(near(await recorded(), 9));
    const nearlyToday = { quantile: '0.660000000001', penalty: '0.100000000001' };
    expect(await whatIfValues('changing24', nearlyToday)).toEqual(near(await recorded(), 9));
  });

  test('a penalty of 25% flips a verdict, and the answer says that evictions are replayed', async () => {
    const { cells, notes } = await table('rules24', { stage: 'priority', whatIf: { penalty: '25%' } });
    expect(cells).toMatchObject({
      Node: ['b', 'a', 'c', 'd'],
      'What-if': near([0.827587 * 0.5, 0.01, 0.225, 0]),
      Flip: ['', 'appropriate → under', 'under → appropriate', ''],
    });
    expect(notes).toEqual([expect.stringContaining('replayed, not re-simulated')]);
  });

  test.each([
    ['a short cooldown forgets the evictions of a', { cooldown: '2m' }, 0, 1],
    ["the top quantile lets d's spike through", { quantile: '1' }, 3, 0.9],
    // Its deviations are 0, 0 and 0.3, of which the 0.66 quantile is 0.32 of the last.
    ["a short window lets part of d's spike through", { window: '1m' }, 3, 3 * 0.32 * 0.3],
  ])('%s', async (_, whatIf, node, expected) => {
    const answer = await series('spike', { stage: 'priority', whatIf });
    expect(answer.series.filter((line) => line.whatIf)[node].values).toEqual(near([expected]));
  });
});

describe('nodes', () => {
  test('they fold into the groups of their names, or else of their roles', async () => {
    const { cells } = await table('named', { by: 'nodeGroup' });
    expect(cells).toMatchObject({
      'Node group': ['control-plane', 'nodes-us-east1-b', 'nodes'],
      Nodes: [1, 2, 2],
      Score: near([1, 1, 0.225]),
      'Verdict: over': [0, 2, 0],
      'Verdict: under': [0, 0, 2],
    });
    const means = await valuesOf('named', { by: 'nodeGroup' }, undefined, { across: 'mean', nodeGroups: ['nodes'] });
    expect(means).toEqual(near([0.1125]));
  });

  test('a filter moves no line, and the control plane has a score but no verdict', async () => {
    expect((await table('named', {}, { nodeGroups: ['control-plane'] })).cells).toMatchObject({
      Score: [1],
      Verdict: ['not handled'],
      'High line': [61],
    });
  });

  test("KubeVirt's label picks the handled nodes, and a cordoned node is not under", async () => {
    expect((await table('kubevirt', {})).cells).toMatchObject({
      Verdict: ['not handled', 'over', 'under', 'appropriate'],
      'Low line': near([34.67, 34.67, 34.67, 34.67]),
    });
  });

  test('threshold lines and verdict counts follow the cooldown over time', async () => {
    const lines = (await series('rules24', { stage: 'priority', lines: true }, [20, 26])).series.slice(-2);
    expect(lines.map(({ title, values }) => [title, values[0], values.at(-1)])).toEqual([
      ['High line', 0.4175, 0.61],
      ['Low line', 0.3175, 0.51],
    ]);
    const counts = (await series('rules24', { stage: 'priority', view: 'verdicts', by: 'all' }, [20, 26])).series;
    expect(counts.map(({ title, values }) => [title, values[0], values.at(-1)])).toEqual([
      ['under', 2, 2],
      ['appropriate', 1, 0],
      ['over', 1, 2],
    ]);
  });
});

test.each([
  ['noWorkers', /^No node has the worker role/],
  ['healthyZeros', /^No node has the worker role/],
  ['noPressure', /^No pressure metrics .* come from [cd] and 1 more node\./],
  ['ports', /^The instance label holds a port for \w:9100 and 3 more nodes/],
  ['otherNames', /^(No worker's name matches|Memory use, and with it the score, is unknown)/],
  ['silentNode', /^Some workers report no node metrics: d\./],
  ['empty', /^Prometheus has no node metrics/],
] as const)('in the cluster %s, the cause is named and no other', async (cluster, cause) => {
  const { warnings } = await table(cluster, {});
  expect(warnings.length).toBeGreaterThan(0);
  warnings.forEach((warning) => expect(warning).toMatch(cause));
});

test('a cause is named only for the stages that it affects', async () => {
  expect((await table('noPressure', { stage: 'cpuUseDeviation' })).warnings).toEqual([]);
  expect((await table('noCounter', { stage: 'score' })).warnings).toEqual([]);
  expect((await table('noCounter', { stage: 'cooldown' })).warnings).toEqual([
    expect.stringContaining('no eviction counter'),
  ]);
});

test('of too many lines the highest are drawn, and the answer says so', async () => {
  const answer = await series('crowded', {}, [1, 1]);
  expect(answer.series).toHaveLength(500);
  expect(answer.series.slice(-3).map(({ labels }) => labels.node)).toEqual(['a', 'b', 'c']);
  expect(answer.warnings).toEqual([{ message: expect.stringContaining('highest 500 of 603 nodes') }]);
});

test('missing steps are gaps', async () => {
  const [a] = (await series('outage', { stage: 'cpuUse' }, [8, 16])).series;
  expect([a.values[0], a.values[8], a.values[16]]).toEqual(near([0.9, null, 0.9]));
});

test("a year stays under Prometheus' point limit", async () => {
  const to = server.timeOf('rules24', 20);
  const from = to - 365 * 86_400_000;
  const answer = await liveSeries(source(), queryOf({ by: 'all' }), { from, to, maxPoints: 1e6 });
  expect(answer.times).toEqual(gridOver(from, to).times);
  expect(answer.series[0].values.at(-1)).toBe(1);
});

test('each run gets one point, at its start, from the values between its start and end', async () => {
  const at = (minute: number) => server.timeOf('rules24', minute) + 1234;
  const run = (id: string, from: number, to?: number): Run => ({
    job: 'scale',
    id,
    start: at(from),
    end: to === undefined ? undefined : at(to),
    result: 'unknown',
    metadata: {},
    metrics: [],
    revision: '',
  });
  const runs = [run('1', 5, 10), run('2', 12.5, 16.5), run('3', 18), run('4', 50, 60)];
  const answer = await liveRuns(source(), queryOf({ stage: 'evictions', by: 'all', overRun: 'mean' }), runs);
  expect(answer.times).toEqual(runs.map(({ start }) => start));
  expect(answer.series.map(({ values }) => values)).toEqual([near([0, 3, null, null])]);
  expect(answer.warnings).toEqual([{ message: 'Run 3 records no end, so it has no live score.', run: '3' }]);
});

describe('before and after', () => {
  function compare(cluster: ClusterName, minutes: number[], options = {}, rest = {}) {
    const [from, changedAt, to] = minutes.map((minute) => server.timeOf(cluster, minute));
    return liveComparison(source(), queryOf({ by: 'nodeGroup', ...options }, rest), { from, changedAt, to });
  }

  test.each([
    [[2, 81, 160], 'AsymmetricLow', 10],
    [[10, 22, 140], 'AsymmetricHigh', 30],
    [[19, 124, 130], 'AsymmetricLow', 10],
  ])('at the minutes %j it equals an independent calculation', async (minutes, thresholds, margin) => {
    const expected = (prefix: string, period: number) => {
      const { evictedAgain, ...numbers } = expectedBalance(prefix, minutes[period], minutes[period + 1], margin);
      const close = Object.entries(numbers).map(([name, value]) => [name, expect.closeTo(value, 9)]);
      return { ...Object.fromEntries(close), evictedAgain };
    };
    const { rows, warnings } = await compare('changed', minutes, { thresholds });
    const unhandled = expect.objectContaining({
      overloaded: 'not handled',
      spread: 'not handled',
      evictionsPerHour: 0,
    });
    expect(rows.map(({ labels, before, after }) => [labels.node_group, before, after])).toEqual([
      ['nodes-us-east1-b', expected('nodes-', 0), expected('nodes-', 1)],
      ['nodes', expected('i-', 0), expected('i-', 1)],
      ['control-plane-us-east1-b', unhandled, unhandled],
    ]);
    expect(rows[0].before.overloaded).toBeGreaterThan(0);
    expect(rows[0].after.evictionsPerHour).toBeGreaterThan(0);
    expect(warnings).toEqual([]);
  });

  test('a filter moves no figure', async () => {
    const { rows } = await compare('changed', [2, 81, 160], {}, { nodeGroups: ['nodes'] });
    expect(rows).toEqual([(await compare('changed', [2, 81, 160])).rows[1]]);
  });

  test.each([
    ['is short', [10, 14, 40]],
    ['has no data', [-60, -10, 40]],
  ])('a period that %s says so', async (_, minutes) => {
    const { rows, warnings } = await compare('changed', minutes);
    expect(new Set(rows.flatMap(({ before }) => Object.values(before)))).toEqual(new Set(['too few samples']));
    expect(rows[0].after.overloaded).toBeGreaterThan(0);
    expect(warnings).toEqual([{ message: expect.stringContaining('needs 10 samples') }]);
  });

  test('a descheduler that is not scraped has no evictions of 0', async () => {
    const { rows } = await compare('noCounter', [5, 15, 25], { by: 'all' });
    expect(rows[0].after).toMatchObject({ overloaded: 0.5, evictionsPerHour: 'not scraped' });
    const span = { from: server.timeOf('noCounter', 5), to: server.timeOf('noCounter', 25) };
    expect(await liveEvictions(source(), queryOf({}), span)).toMatchObject({ series: [], warnings: [{}] });
  });

  test.each([
    [19, 160, { 'nodes-us-east1-b-4xzp': 5, 'nodes-us-east1-b-d8wn': 2 }],
    [40, 100, { 'No evictions': 0 }],
  ])('the evictions from minute %d to %d add up through restarts', async (from, to, expected) => {
    const span = { from: server.timeOf('changed', from), to: server.timeOf('changed', to) };
    const { series: lines } = await liveEvictions(source(), queryOf({}), span);
    const totals = lines.map(({ labels, title, values }) => [labels.node ?? title, values.at(-1)]);
    expect(Object.fromEntries(totals)).toEqual(expected);
  });
});

test("a variable's value never reaches PromQL", async () => {
  const hostile = '"} or vector(4711) #';
  const asked = [jest.spyOn(prometheus, 'instant'), jest.spyOn(prometheus, 'range')];
  const { series: lines, notes } = await series('rules24', {}, [10, 20], { nodeGroups: [hostile] });
  expect([lines, notes]).toEqual([[], ['No live node is in the selected node groups.']]);
  for (const options of [{ stage: hostile }, { thresholds: hostile }, { whatIf: { window: hostile } }]) {
    await expect(series('rules24', options)).rejects.toThrow(hostile);
  }
  expect(JSON.stringify(asked.map(({ mock }) => mock.calls))).not.toContain('4711)');
  asked.forEach((spy) => spy.mockRestore());
});
