import {
  artifactPath,
  awsUsage,
  build,
  builds,
  commitOf,
  idOf,
  latency,
  perfData,
  startOf,
  wobble,
} from '../../dev/support/builds';
import { engineOver, messagesOf, queryFor, valuesOf } from '../../test/support/engineOver';
import { parseFilter } from '../model/filter';
import { LIMITS } from '../model/limits';
import { trend } from './trend';

const aws = builds(3, (day) => ({ artifacts: { ResourceUsageSummary_load: awsUsage(day) } }));
const proxyMemory = { filters: ['component=kube-proxy', 'Resource=memory'].map(parseFilter) };
const daily = (count: number) => builds(count, (day) => ({ artifacts: latency(day + 1) }));

async function scope(files, fields = {}, { settings = {}, range = {} } = {}) {
  return trend((await engineOver(files, settings)).engine, queryFor(fields), range);
}

describe('nodes with random names', () => {
  test('give one unbroken series for the workers and one for the control plane', async () => {
    const answer = await scope(aws, proxyMemory);
    expect(answer.series.map(({ labels }) => labels.node_group)).toEqual(['control-plane', 'nodes']);
    expect(valuesOf(answer)).toEqual([
      [50, 50, 50],
      [600, 601, 602],
    ]);
    expect(answer.series[1].points[2]).toMatchObject({
      time: startOf(2),
      run: { id: idOf(2), commit: commitOf(2), result: 'success' },
    });
    expect(answer.warnings).toEqual([]);
  });

  test.each([
    ['max', 600, 600],
    ['min', 100, 50],
    ['mean', 300, 237.5],
    ['median', 200, 150],
    ['p90', 520, 480],
    ['sum', 900, 950],
    ['count', 3, 4],
  ])('fold by %s over members, also when groups are merged', async (across, ofWorkers, ofAll) => {
    const workers = await scope(aws, { ...proxyMemory, across, nodeGroups: ['nodes'] });
    const merged = await scope(aws, { ...proxyMemory, across, groupBy: ['component'] });
    expect(valuesOf(workers)[0][0]).toBeCloseTo(ofWorkers);
    expect(valuesOf(merged)[0][0]).toBeCloseTo(ofAll);
    expect(merged.series).toMatchObject([
      { labels: { component: 'kube-proxy' }, unit: across === 'count' ? 'count' : 'bytes' },
    ]);
  });

  test("are found under perf-dash's names for the metric and the stat", async () => {
    const answer = await scope(aws, {
      ...proxyMemory,
      metrics: ['E2E/LoadResources'],
      stats: ['Perc99'],
      nodeGroups: ['nodes'],
    });
    expect(valuesOf(answer)).toEqual([[600, 601, 602]]);
  });
});

describe('runs', () => {
  const mixed = builds(6, (day) => ({
    result: day === 2 ? 'FAILURE' : 'SUCCESS',
    metadata: {
      'job-version': day < 3 ? `v1.35.0-alpha.1.${day}+abc` : 'v1.36.0',
      cloud: { zone: day % 2 ? 'b' : 'a' },
    },
    artifacts: latency(day + 1),
  }));
  const where = (text: string) => ({ filters: [parseFilter(text)] });

  test.each([
    [{}, [1, 2, 3, 4, 5, 6]],
    [{ last: 2 }, [5, 6]],
    [{ exclude: [idOf(5)], last: 2 }, [4, 5]],
    [where('result=FAILURE'), [3]],
    [where('release=v1.35.0-alpha.1'), [1, 2, 3]],
    [where('version=~v1\\.36.*'), [4, 5, 6]],
    [{ ...where('cloud.zone=a'), last: 2 }, [3, 5]],
    [where(`commit!=${commitOf(0)}`), [2, 3, 4, 5, 6]],
  ])('are selected by %j', async (runs, expected) => {
    expect(valuesOf(await scope(mixed, { runs }))).toEqual([expected]);
  });

  test('are selected by a short commit', async () => {
    const files = { ...daily(2), ...build(2, { commit: 'f00d'.repeat(10), artifacts: latency(9) }) };
    expect(valuesOf(await scope(files, { runs: where('commit=f00df00') }))).toEqual([[9]]);
  });

  test('are grouped by calendar week, with a range and a count', async () => {
    const { series } = await scope(daily(9), { runGrouping: { by: 'week' } });
    expect(series[0].points).toMatchObject([
      { group: '2025-01-06', value: 4, low: 1, high: 7, count: 7 },
      { group: '2025-01-13', value: 8.5, low: 8, high: 9, count: 2 },
    ]);
  });

  test('are grouped by a metadata key, under the chosen center', async () => {
    const { series } = await scope(mixed, { runGrouping: { by: 'cloud.zone', center: 'max' } });
    expect(series[0].points).toMatchObject([
      { group: 'a', value: 5 },
      { group: 'b', value: 6 },
    ]);
  });

  test('of a renamed job join under its alias', async () => {
    const files = {
      ...build(0, { job: 'old', artifacts: latency(1) }),
      ...build(1, { job: 'new', artifacts: latency(2) }),
    };
    const settings = { aliases: [{ name: 'load', jobs: ['new', 'old'] }], runUrl: 'https://ci.test/{job}/{run}' };
    const answer = await scope(files, {}, { settings });
    expect(valuesOf(answer)).toEqual([[1, 2]]);
    expect(answer.series[0].points[0].run.link).toBe(`https://ci.test/old/${idOf(0)}`);
  });

  test('that repeat a measurement give its median, range and count', async () => {
    const repeated = perfData(...[1, 9, 2].map((Perc99) => [{ Name: 'basic' }, { Perc99 }]));
    const { series } = await scope(build(0, { artifacts: { Bench_load: repeated } }));
    expect(series[0].points).toMatchObject([{ value: 2, low: 1, high: 9, count: 3 }]);
  });
});

test('a series that a run lacks is null there, and an unreadable artifact costs only itself', async () => {
  const other = { Latency_load: perfData([{ Verb: 'GET' }, { Perc99: 7 }]) };
  const files = {
    ...daily(4),
    ...build(1, { artifacts: other }),
    [artifactPath(2, 'Latency_load')]: '{"dataItems": [',
  };
  const answer = await scope(files);
  expect(valuesOf(answer)).toEqual([
    [null, 7, null, null],
    [1, null, null, 4],
  ]);
  expect(answer.warnings).toMatchObject([{ run: idOf(2), file: artifactPath(2, 'Latency_load') }]);
});

test('a label whose values never recur is reported', async () => {
  const files = builds(12, (day) => ({
    artifacts: { Q_load: perfData([{ namespace: `test-${day}x7k${day}q` }, { Perc99: 1 }]) },
  }));
  expect(messagesOf(await scope(files))).toEqual([expect.stringContaining('values of namespace')]);
});

test.each([
  [{ groupBy: ['verb'] }, 'Did you mean "Verb"?'],
  [{ runGrouping: { by: 'weak' } }, 'Did you mean "week"?'],
])('the grouping %j, which merges everything, is pointed out', async (fields, hint) => {
  expect(messagesOf(await scope(daily(2), fields))).toEqual([expect.stringContaining(hint)]);
});

test('fitted levels come from history before the range too', async () => {
  const files = builds(40, (day) => ({ artifacts: latency((day < 32 ? 100 : 150) * wobble(day)) }));
  const { series } = await scope(files, { overlays: ['levels'] }, { range: { from: startOf(31) } });
  expect(series[0].points.map(({ level }) => Math.round(level / 10))).toEqual([10, 15, 15, 15, 15, 15, 15, 15, 15]);
});

describe('an empty answer says why', () => {
  test.each([
    [{ jobs: ['laod'] }, 'Did you mean "load"?'],
    [{ metrics: ['latency_lod'] }, 'Did you mean "Latency_load"?'],
    [{ jobs: ['..'] }, 'There is no job ".."'],
    [{ jobs: ['__proto__'] }, 'There is no job "__proto__"'],
  ])('%j is an error', async (fields, message) => {
    await expect(scope(daily(2), fields)).rejects.toThrow(message);
  });

  test.each([
    [{ stats: ['p98'] }, 'Did you mean "p99"?'],
    [{ filters: [parseFilter('verb=LIST')] }, 'There is no label "verb" in Latency_load. Did you mean "Verb"?'],
    [{ filters: [parseFilter('Verb=list')] }, 'Did you mean "LIST"?'],
    [{ filters: [parseFilter('constructor=x')] }, 'There is no label "constructor"'],
    [{ runs: { filters: [parseFilter('result=aborted')] } }, 'left after the run filters'],
    [{ metrics: ['Latency_load'], runs: { last: 1 } }, 'None of the selected runs of load has Latency_load'],
  ])('%j is a warning', async (fields, message) => {
    const answer = await scope({ ...daily(2), ...build(2, { result: 'FAILURE' }) }, fields);
    expect(answer).toMatchObject({ series: [], warnings: [{ message: expect.stringContaining(message) }] });
  });

  test('a mistyped run key is named', async () => {
    const answer = await scope(daily(2), { runs: { filters: [parseFilter('comit=abc')] } });
    expect(messagesOf(answer)).toEqual([expect.stringContaining('Did you mean "commit"?')]);
  });

  test('a range without runs names the newest one', async () => {
    const answer = await scope(daily(2), {}, { range: { from: startOf(30) } });
    expect(messagesOf(answer)).toEqual([expect.stringContaining('newest run started on 2025-01-07')]);
  });
});

test('every job of a large bucket is refused before any is opened', async () => {
  const { engine, listed } = await engineOver(builds(LIMITS.jobs + 1, (day) => ({ job: `job-${day}` })));
  await expect(trend(engine, queryFor({ jobs: [] }), {})).rejects.toThrow('Choose a job');
  expect(listed).toEqual(['']);
});

test('a cancelled query stops reading, and leaves its neighbour whole', async () => {
  const { engine, read } = await engineOver(daily(60));
  const cancelAtOnce = () => {
    const controller = new AbortController();
    return trend(engine, queryFor(), {
      signal: controller.signal,
      onProgress: () => controller.abort(new Error('superseded')),
    });
  };
  await expect(cancelAtOnce()).rejects.toThrow('superseded');
  expect(read.filter((file) => file.includes('artifacts')).length).toBeLessThan(20);

  const [cancelled, neighbour] = await Promise.allSettled([cancelAtOnce(), trend(engine, queryFor(), {})]);
  expect(cancelled.status).toBe('rejected');
  expect(valuesOf(neighbour.value)).toEqual([Array.from({ length: 60 }, (_, day) => day + 1)]);
});

test('the lines are offered before the history behind their levels is read', async () => {
  const { engine, read } = await engineOver(builds(30, (day) => ({ artifacts: latency(100 + (day % 3)) })));
  const offers: Array<[points: number, artifactsRead: number]> = [];
  await trend(engine, queryFor({ metrics: ['Latency_load'], overlays: ['levels'] }), {
    from: startOf(25),
    onPartial: ({ series }) =>
      offers.push([series[0].points.length, read.filter((path) => path.includes('Latency')).length]),
  });
  expect(offers.at(-1)).toEqual([5, 5]);
});
