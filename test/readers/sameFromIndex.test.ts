/** Each format and layout answers from an index as it does raw. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, idOf, latency, perfData, startOf, wobble } from '../../dev/support/builds';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { open } from '../../src';
import { writeIndex } from '../../src/indexer/writeIndex';
import { settingsSchema } from '../../src/model/settings';

const DAYS = [...Array(24).keys()];
const iso = (day: number) => new Date(startOf(day)).toISOString();
const valueOn = (day: number) => (day < 16 ? 100 : 200) * wobble(day);
const json = JSON.stringify;
const started = (day: number) => json({ timestamp: startOf(day) / 1000 });
const daily = (filesOn: (day: number) => object) => Object.assign({}, ...DAYS.map(filesOn));

function burner(folder: string, day: number) {
  const workers = day % 2 ? 24 : 120;
  const common = { uuid: `u${day}`, timestamp: iso(day), jobName: 'density' };
  const samples = [1, 2].map((node) => ({
    ...common,
    metricName: 'kubeletMemory',
    query: 'process_resident_memory_bytes',
    labels: { node: `ip-10-0-${day}-${node}.ec2.internal` },
    value: valueOn(day) * workers * node,
  }));
  return {
    [`${folder}/jobSummary.json`]: json([{ ...common, metricName: 'jobSummary', elapsedTime: 60, workers }]),
    [`${folder}/kubeletMemory.json`]: json(samples),
  };
}

const readerOf = (metric: string, path: string) => ({
  files: 'own.json',
  metric,
  jsonata: `{"name": "a", "value": ${path}, "unit": "ms"}`,
});
const SETTINGS = { splitBy: ['workers'], readers: [readerOf('Own', 'fast')] };
const inBuild = (name: string, bodyOf: (day: number) => string) => (day: number) => ({
  ...build(day, { job: 'j' }),
  [`j/${idOf(day)}/artifacts/${name}`]: bodyOf(day),
});
const own = inBuild('own.json', (day) => json({ fast: valueOn(day), slow: 7 }));

async function indexOf(tree: string, settings: object = SETTINGS, index = tempDir()) {
  await writeIndex(tree, index, settingsSchema.parse(settings));
  return index;
}

async function answersOf(source: string, settings: object = SETTINGS) {
  const results = await open(source, settings);
  return {
    runs: await results.runs({ job: 'j' }),
    query: await results.query({ job: 'j', metric: '*' }),
    changes: await results.changes({ job: 'j' }),
  };
}

test.each([
  ['plain JSON', inBuild('out.json', (day) => json([{ name: 'a', value: valueOn(day), unit: 'ms' }])), 1],
  ['CSV', inBuild('out.csv', (day) => `name;value;unit\na;${String(valueOn(day)).replace('.', ',')};ms`), 1],
  ['a reader, beside a file that has none', (day) => ({ ...own(day), ...inBuild('x.json', () => '{"a":1}')(day) }), 1],
  [
    'KubeVirt',
    (day) => ({
      [`j/${idOf(day)}/results.json`]: json({
        JobDirCreationTime: iso(day),
        VMIResult: day === 3 ? null : { Values: { 'GET-pods-count': { value: valueOn(day) } } },
      }),
    }),
    1,
  ],
  ["kube-burner in a folder for each run, split by its cluster's size", (day) => burner(`j-run-${day}`, day), 4],
  [
    "kube-burner in OpenShift's steps",
    (day) => ({
      [`j/${idOf(day)}/started.json`]: started(day),
      ...burner(`j/${idOf(day)}/artifacts/test/step/artifacts/collected-metrics`, day),
    }),
    4,
  ],
  ['pull requests', (day) => build(day, { job: `pr-logs/pull/a_b/${day % 5}/j`, artifacts: latency(valueOn(day)) }), 1],
  [
    'build numbers that start again, and an overflow',
    (day) => ({
      [`j/${day < 16 ? 5000 + day : day}/started.json`]: started(day),
      [`j/${day < 16 ? 5000 + day : day}/a.json`]: json(perfData([{}, { Perc99: day === 2 ? -9e12 : valueOn(day) }])),
    }),
    1,
  ],
])('%s', async (_, filesOn, regressions) => {
  const tree = tempDir(daily(filesOn));
  const raw = await answersOf(tree);
  expect(raw.runs.runs).toHaveLength(DAYS.length);
  expect(raw.changes.changes.map(({ verdict }) => verdict)).toEqual(Array(regressions).fill('regression'));
  expect(await answersOf(await indexOf(tree))).toEqual(raw);
});

test('an index proposes a split, and names a file that nothing reads, as the tree does', async () => {
  const tree = tempDir({ ...daily((day) => burner(`j/${day}-x`, day)), 'j/own.json': '{"ms": 1}' });
  const raw = await answersOf(tree, {});
  expect(raw.changes.warnings.map(({ code }) => code)).toEqual(['unread-file', 'mixed-runs']);
  expect(await answersOf(await indexOf(tree, {}), {})).toEqual(raw);
});

test('when a reader changes, an index reads its runs again, and keeps those that the source has lost', async () => {
  const tree = tempDir({ ...own(0), ...own(1), ...own(2) });
  const index = await indexOf(tree);
  rmSync(join(tree, 'j', idOf(0)), { recursive: true });
  const renamed = { readers: [readerOf('Renamed', 'slow')] };
  await indexOf(tree, renamed, index);
  const { series } = (await answersOf(index, renamed)).query;
  expect(series.map(({ metric, points }) => [metric, points.map(({ value }) => value)])).toEqual([
    ['Own', [valueOn(0)]],
    ['Renamed', [7, 7]],
  ]);
});

test.each([
  [
    'a date and a commit',
    (day) => ({ 'j/bench.txt': `commit: c0ffee${day}\ndate: ${iso(day)}\nBenchmarkA 1 ${day} ns/op` }),
  ],
  ['a date', (day) => ({ 'j/bench.txt': `date: ${iso(day)}\nBenchmarkA 1 ${day} ns/op` })],
  ['a started.json', (day) => ({ 'j/last/started.json': started(day), 'j/last/b.txt': `BenchmarkA 1 ${day} ns/op` })],
])('a run with %s that is overwritten each time is kept each time', async (_, filesOn) => {
  const [tree, index] = [tempDir(), tempDir()];
  for (const day of [1, 2, 2, 3]) {
    writeFiles(tree, filesOn(day));
    await indexOf(tree, {}, index);
  }
  const [{ points }] = (await answersOf(index, {})).query.series;
  expect(points.map(({ time, value }) => [time, value])).toEqual([1, 2, 3].map((day) => [iso(day), day]));
});
