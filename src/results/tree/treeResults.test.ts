import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { artifactPath, build, builds, idOf, latency, perfData, startOf } from '../../../dev/support/builds';
import { engineOver, queryFor, valuesOf } from '../../../test/support/engineOver';
import { tempDir, writeFiles } from '../../../dev/support/tempDir';
import { listRuns } from '../../answers/runs';
import { trend } from '../../answers/trend';
import { EVERY_RUN } from '../results';

const daily = (count: number) =>
  builds(count, (day) => ({ artifacts: { ...latency(day + 1), Other_load: perfData() } }));
const ofLatency = (fields = {}) => queryFor({ metrics: ['Latency_load'], ...fields });
const artifactsIn = (read: string[]) => read.filter((file) => file.includes('/artifacts/')).sort();
const body = (p99: number) => JSON.stringify(latency(p99).Latency_load);
const quiet = { warn: () => undefined };

function memoryStore() {
  const kept = new Map<string, unknown>();
  return { kept, get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
}

describe('cost follows the question', () => {
  test.each([
    ['a time range', {}, { from: startOf(20), to: startOf(21) }, [20, 21]],
    ['the newest runs', { runs: { last: 2 } }, {}, [28, 29]],
  ])('%s opens only its builds and downloads only its metric', async (_, fields, range, days) => {
    const { engine, read, listed } = await engineOver(daily(30));
    await trend(engine, ofLatency(fields), range);
    expect(artifactsIn(read)).toEqual(days.map((day) => artifactPath(day, 'Latency_load')));
    expect(listed.filter((folder) => folder.endsWith('artifacts'))).toHaveLength(2);
  });

  test("logs and nodes' folders are left alone", async () => {
    const artifacts = `load/${idOf(0)}/artifacts`;
    const neighbours = ['junit.xml', 'heap.pprof', 'kubelet.log', 'node-1/Latency_load_2025-01-01T00:00:00Z.json'];
    const { engine, read, listed } = await engineOver({
      ...daily(1),
      ...Object.fromEntries(neighbours.map((name) => [`${artifacts}/${name}`, body(9)])),
    });
    expect(valuesOf(await trend(engine, ofLatency(), {}))).toEqual([[1]]);
    expect(artifactsIn(read)).toHaveLength(1);
    expect(listed).not.toContain(`${artifacts}/node-1`);
  });

  test('after a reload, only unfinished runs are looked at again', async () => {
    const store = memoryStore();
    const root = tempDir({ ...daily(2), ...build(2, { result: 'running' }) });
    await trend((await engineOver(root, {}, { store })).engine, ofLatency(), {});
    writeFiles(root, build(2, { artifacts: latency(3) }));

    const { engine, read } = await engineOver(root, {}, { store });
    expect(valuesOf(await trend(engine, ofLatency(), {}))).toEqual([[1, 2, 3]]);
    expect(read.filter((file) => file.startsWith('load/') && !file.includes(idOf(2)))).toEqual([]);
  });

  test.each([
    ['junk', () => 'junk'],
    [
      'a table with a short column',
      (value) => ({
        ...value,
        contents: value.contents?.map(({ metric, tables }) => ({ metric, tables: [{ ...tables[0], rowCount: 7 }] })),
      }),
    ],
  ])('a cache holding %s is read around', async (_, damage) => {
    const store = memoryStore();
    const root = tempDir(daily(2));
    await trend((await engineOver(root, {}, { store })).engine, ofLatency(), {});
    store.kept.forEach((value, key) => store.kept.set(key, damage(value)));

    const { engine, read } = await engineOver(root, {}, { store });
    expect(valuesOf(await trend(engine, ofLatency(), {}))).toEqual([[1, 2]]);
    expect(artifactsIn(read)).toHaveLength(2);
  });

  test('memory holds no more than its bound', async () => {
    const { engine, read } = await engineOver(daily(20), {}, { cacheBytes: 1000 });
    await trend(engine, ofLatency(), {});
    await trend(engine, ofLatency({ across: 'min' }), {});
    expect(artifactsIn(read).length).toBeGreaterThan(30);
  });
});

describe('layouts', () => {
  async function runsIn(files, fields = { jobs: [] }, range = {}) {
    const { engine } = await engineOver(files);
    return (await listRuns(engine, queryFor(fields), range)).runs.map(({ run }) => run);
  }

  test('short build numbers are ordered by the times in file names, offsets included', async () => {
    const runs = await runsIn({
      'load/10/artifacts/Latency_load_2024-05-02T09:00:00+08:00.txt': body(2),
      'load/9/artifacts/Latency_load_2024-05-01T17:00:00-07:00.json': body(1),
      'load/latest-build.txt': '10',
      'load/notes/todo.txt': 'stray',
    });
    expect(runs.map(({ id, start }) => [id, new Date(start).toISOString()])).toEqual([
      ['9', '2024-05-02T00:00:00.000Z'],
      ['10', '2024-05-02T01:00:00.000Z'],
    ]);
  });

  test('long numbers that are no snowflakes are still found by time', async () => {
    const started = (day) => JSON.stringify({ timestamp: startOf(day) / 1000 });
    const files = {
      'load/100000000000000001/started.json': started(0),
      'load/100000000000000002/started.json': started(5),
    };
    expect(await runsIn(files, { jobs: [] }, { from: startOf(4) })).toMatchObject([{ id: '100000000000000002' }]);
  });

  test('the bucket, its logs folder and one job are all sources', async () => {
    const root = tempDir();
    writeFiles(join(root, 'logs'), { ...daily(1), 'notes.json': '{"a":' });
    for (const source of [root, join(root, 'logs'), join(root, 'logs/load')]) {
      expect(await (await engineOver(source)).engine.results.jobs(quiet)).toEqual(['load']);
    }
  });

  test('many runs in one folder are told apart, even where one lacks a report', async () => {
    const report = (metric, time) => [`${metric}_load_2024-05-01T${time}Z.json`, body(1)];
    const files = Object.fromEntries([
      report('B', '10:05:00'),
      report('A', '11:00:00'),
      report('B', '11:05:00'),
      report('B', '110500'),
      report('A', '12:00:00'),
    ]);
    const { engine, root } = await engineOver(files);
    const { runs } = await listRuns(engine, queryFor({ jobs: [basename(root)] }), {});
    expect(runs.map(({ run }) => [run.id, run.metrics])).toEqual([
      ['2024-05-01T100500Z', ['B_load']],
      ['2024-05-01T110000Z', ['A_load', 'B_load']],
      ['2024-05-01T120000Z', ['A_load']],
    ]);
    const { series } = await trend(engine, queryFor({ jobs: [], metrics: ['B_load'] }), {});
    expect(series[0].points.map(({ count }) => count)).toEqual([1, 1]);
  });

  test('freely named files are a run each, and share a metric', async () => {
    const runs = await runsIn({
      'patch/run1.json': body(1),
      'patch/v2/run2.json': body(2),
      'patch/package.json': '{"name":"x"}',
    });
    expect(runs.map(({ job, id, metrics }) => [job, id, metrics]).sort()).toEqual([
      ['patch', 'run1', ['PerfData']],
      ['patch', 'v2/run2', ['PerfData']],
    ]);
  });

  const report = (folder: string, month: number, value: number) => ({
    [`${folder}/Latency_load_2025-0${month}-01T00:00:00Z.json`]: body(value),
  });

  test.each([
    ['a folder for a year', { ...report('r', 1, 1), ...report('r/2025', 2, 2), ...report('r/2025/03', 3, 3) }],
    [
      'a folder named artifacts',
      {
        ...report('r/artifacts', 1, 1),
        ...report('r/artifacts', 2, 2),
        ...report('r', 3, 3),
        ...report('r/artifacts/node-1', 4, 9),
      },
    ],
    [
      'a copy of a run',
      { ...report('r/a', 1, 1), ...report('r/b', 2, 2), ...report('r/c', 3, 3), ...report('r/latest', 3, 3) },
    ],
    [
      'an empty twin',
      {
        ...report('r', 1, 1),
        ...report('r', 2, 2),
        ...report('r', 3, 3),
        'r/Latency_load_2025-03-01T00:00:00Z.txt': '',
      },
    ],
    [
      'strays beside the job',
      {
        ...report('r/1', 1, 1),
        ...report('r/2', 2, 2),
        ...report('r/3', 3, 3),
        '2025/.keep': '',
        'artifacts/.keep': '',
      },
    ],
    [
      'a first job without builds',
      {
        'logs/a/latest-build.txt': '1',
        ...report('logs/r/1', 1, 1),
        ...report('logs/r/2', 2, 2),
        ...report('logs/r/3', 3, 3),
      },
    ],
  ])('%s neither hides a run nor adds one', async (_, files) => {
    const answer = await trend((await engineOver(files)).engine, ofLatency({ jobs: ['r'] }), {});
    expect([valuesOf(answer), answer.warnings]).toEqual([[[1, 2, 3]], []]);
  });

  test('a gzipped copy is no further sample', async () => {
    const { engine } = await engineOver({ 'r/run1.json': body(1), 'r/run1.json.gz': gzipSync(body(1)) });
    expect(await trend(engine, queryFor({ jobs: ['r'] }), {})).toMatchObject({ series: [{ points: [{ count: 1 }] }] });
  });

  test('results beside numbered builds are named, since they are not read', async () => {
    const { engine } = await engineOver({
      ...report('r/1', 1, 1),
      ...report('r/2', 2, 2),
      ...report('r/2-retry', 3, 3),
    });
    expect((await trend(engine, ofLatency({ jobs: ['r'] }), {})).warnings).toEqual([
      { message: expect.stringContaining('not read: 2-retry/') },
    ]);
  });

  test('a build without started.json starts at the time in its id, and not when its report was written', async () => {
    const late = (day: number) => ({
      [`load/${idOf(day)}/artifacts/A_load_${new Date(startOf(day + 0.6)).toISOString()}.json`]: body(1),
    });
    expect(await runsIn({ ...late(0), ...late(9) }, { jobs: [] }, { from: startOf(8.5) })).toMatchObject([
      { id: idOf(9), start: startOf(9) },
    ]);
  });

  test('a broken started.json costs only its facts', async () => {
    const { engine } = await engineOver({ ...daily(1), [`load/${idOf(0)}/started.json`]: '{"timest' });
    const answer = await trend(engine, ofLatency(), {});
    expect(valuesOf(answer)).toEqual([[1]]);
    expect(answer.warnings).toMatchObject([{ run: idOf(0), file: `load/${idOf(0)}/started.json` }]);
  });
});

test.each([
  ['a build', daily(2)],
  ['a plain folder', { 'load/a.json': body(1), 'load/b.json': body(2) }],
])('a run of %s that came through JSON gives its tables, even to a source that never listed it', async (_, files) => {
  const root = tempDir(files);
  const { results } = (await engineOver(root)).engine;
  const run = JSON.parse(JSON.stringify((await results.runs('load', EVERY_RUN, quiet))[1]));
  for (const source of [results, (await engineOver(root)).engine.results]) {
    const [table] = await source.tables(run, run.metrics[0], quiet);
    expect([...table.columns.find(({ stat }) => stat === 'p99').values]).toEqual([2]);
  }
});
