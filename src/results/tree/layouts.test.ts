/** Trees that are not the periodic jobs of Kubernetes' own Prow. */
import { basename, join } from 'node:path';
import { build, idOf, latency, startOf } from '../../../dev/support/builds';
import { tempDir } from '../../../dev/support/tempDir';
import { engineOver } from '../../../test/support/engineOver';
import { openSource } from '../../node/openSource';
import { EVERY_RUN } from '../results';

const range = (count: number) => [...Array(count).keys()];
const filesOf = (count: number, make: (at: number) => object) => Object.assign({}, ...range(count).map(make));
const under = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, body]) => [`${folder}/${path}`, body]));
const uuid = (day: number) => `00000000-0000-4000-8000-${String(day).padStart(12, '0')}`;
const started = (day: number) => JSON.stringify({ timestamp: startOf(day) / 1000 });
const ROWS = '[{"name":"a","value":1}]';

function burnerFile(day: number, metricName: string, fields: object) {
  return JSON.stringify([{ metricName, uuid: uuid(day), timestamp: new Date(startOf(day)).toISOString(), ...fields }]);
}
const burnerRun = (day: number) => ({
  'jobSummary.json': burnerFile(day, 'jobSummary', { elapsedTime: 60, jobConfig: { name: 'density' } }),
  'nodeCPU.json': burnerFile(day, 'nodeCPU', { value: 2 }),
});

/** Every job's runs, and the warnings on the way. */
async function survey(results, window = {}) {
  const warnings = new Set();
  const context = { warn: ({ message }) => warnings.add(message) };
  const jobs = {};
  for (const job of await results.jobs(context)) {
    jobs[job] = await results.runs(job, { ...EVERY_RUN, ...window }, context);
  }
  return { jobs, warnings: [...warnings] };
}

async function surveyOf(source, window = {}, options = {}) {
  const { engine, ...rest } = await engineOver(source, {}, options);
  return { ...(await survey(engine.results, window)), ...rest, results: engine.results };
}

const countsOf = ({ jobs }) => Object.fromEntries(Object.keys(jobs).map((job) => [job, jobs[job].length]));

describe('build numbers that start again', () => {
  const numbered = (ids: number[]) => filesOf(ids.length, (day) => ({ [`j/${ids[day]}/started.json`]: started(day) }));
  const from = (first: number, count: number) => range(count).map((at) => first + at);

  test.each([
    ['once', [...from(5000, 240), ...from(1, 5)]],
    ['twice', [...from(5000, 210), ...from(300, 210), ...from(1, 5)]],
  ])('%s still give the newest runs', async (_, ids) => {
    const { jobs, listed } = await surveyOf(numbered(ids), { limit: 8 });
    expect(jobs.j.map(({ id }) => Number(id))).toEqual(ids.slice(-8));
    expect(new Set(listed).size).toBeLessThan(230);
  });
});

describe('a folder for each run', () => {
  test.each([
    (day) => `collected-metrics-${uuid(day)}`,
    (day) => `collected-metrics-try${day}`,
    (day) => `2026-03-0${day + 1}`,
    (day) => `run-${day}`,
    (day) => `results_${day}f3a9c1`,
  ])('makes one job, named after the source %#', async (folderOf) => {
    const tree = await surveyOf(filesOf(3, (day) => under(folderOf(day), burnerRun(day))));
    expect(tree.jobs).toEqual({
      [basename(tree.root)]: range(3).map((day) =>
        expect.objectContaining({ id: folderOf(day), metrics: ['jobSummary', 'nodeCPU'] })
      ),
    });
  });

  test('makes a job of each name that such folders share', async () => {
    const files = filesOf(4, (day) => under(`${day % 2 ? 'aws' : 'gcp'}-${uuid(day)}`, burnerRun(day)));
    expect(countsOf(await surveyOf(files))).toEqual({ aws: 2, gcp: 2 });
  });

  test.each([
    ['sizes', (at) => ({ [`nodes-${at + 1}00/a.json`]: ROWS })],
    ['dates, with builds', (at) => build(at, { job: `release-2026010${at + 1}`, artifacts: latency(1) })],
    ['dates, with recorded runs', (at) => ({ [`release-2026010${at + 1}/first/started.json`]: started(at) })],
  ])('is not what jobs with %s in their names are', async (_, make) => {
    expect(Object.values(countsOf(await surveyOf(filesOf(2, make))))).toEqual([1, 1]);
  });
});

describe('pull requests', () => {
  const pull = (folder: string, day: number) => under(folder, build(day, { job: 'perf', artifacts: latency(1) }));
  const files = {
    ...pull('pr-logs/pull/acme_app/98', 2),
    ...pull('pr-logs/pull/acme_app/120', 1),
    'pr-logs/directory/perf/latest-build.txt': idOf(2),
  };
  const expected = [1, 2].map((day) =>
    expect.objectContaining({
      id: idOf(day),
      start: startOf(day),
      metadata: expect.objectContaining({ pull: day === 1 ? '120' : '98' }),
    })
  );

  test.each(['', 'pr-logs', 'pr-logs/pull', 'pr-logs/pull/acme_app'])('are found from "%s"', async (source) => {
    expect((await surveyOf(join(tempDir(files), source))).jobs).toEqual({ perf: expected });
  });

  test.each(['98', '98/perf', `98/perf/${idOf(2)}`])('one of them, %s, is a source', async (source) => {
    const { jobs } = await surveyOf(join(tempDir(files), 'pr-logs/pull/acme_app', source));
    expect(Object.values(jobs)).toMatchObject([[{ start: startOf(2), metrics: ['Latency_load'] }]]);
  });

  test('those of the default repository and batches count, and are kept apart from a periodic job', async () => {
    const periodic = under('logs', build(0, { job: 'perf' }));
    const tree = await surveyOf({ ...pull('pr-logs/pull/7', 1), ...pull('pr-logs/pull/batch', 2), ...periodic });
    expect(countsOf(tree)).toEqual({ perf: 1, 'perf (pull)': 2 });
  });
});

test("OpenShift's steps are looked into, and nodes' folders are not", async () => {
  const nodes = (folder: string) => filesOf(150, (at) => ({ [`${folder}/ip-10-0-${at}-7.ec2/kubelet.json`]: ROWS }));
  const files = under('j/1', {
    'started.json': started(0),
    'artifacts/ci-operator-metrics.json': '{"cpu": 1}',
    ...under('artifacts/control-plane/density/artifacts/collected-metrics-x', burnerRun(0)),
    'artifacts/control-plane/network/artifacts/netperf.csv': 'name,value\ntcp,9',
    ...nodes('artifacts'),
    ...nodes('artifacts/control-plane'),
    ...nodes('artifacts/control-plane/density/artifacts'),
    ...nodes('artifacts/control-plane/gather-extra/artifacts/nodes'),
  });
  const { jobs, listed, warnings } = await surveyOf(files);
  expect([jobs.j[0].metrics, warnings]).toEqual([['Results', 'jobSummary', 'nodeCPU'], []]);
  expect(listed.filter((folder) => /ip-10|gather/.test(folder))).toEqual([]);
});

test.each(['podCPU', `podCPU-${uuid(0)}`, 'podCPU-density'])(
  'the large dump %s.json is downloaded only for its own metric',
  async (stem) => {
    const dump = burnerFile(0, 'podCPU', { value: 3, query: ' '.repeat(300_000) });
    const { jobs, read, results } = await surveyOf(under('j', { ...burnerRun(0), [`${stem}.json`]: dump }));
    expect(jobs.j).toMatchObject([{ metrics: ['jobSummary', 'nodeCPU', 'podCPU'] }]);
    expect(read).not.toContain(`j/${stem}.json`);
    const [{ columns }] = await results.tables(jobs.j[0], 'podCPU', { warn: () => undefined });
    expect(columns.map(({ values }) => values[0])).toEqual([3, 3]);
  }
);

test("kops' cluster.yaml gives a build its version and commit", async () => {
  const cluster = { [`load/${idOf(0)}/artifacts/cluster.yaml`]: 'spec:\n  kubernetesVersion: v1.35.1+0123456789abcd' };
  expect((await surveyOf({ ...build(0), ...cluster })).jobs.load).toMatchObject([
    { version: 'v1.35.1+0123456789abcd', commit: '0123456789abcd' },
  ]);
});

describe('a file that nothing reads', () => {
  const FOREIGN = '{"latency": {"p99": 4}}';

  test('is named once, with the way to read it', async () => {
    const files = filesOf(3, (day) => ({
      [`j/${day + 1}/artifacts/own.json`]: FOREIGN,
      [`j/${day + 1}/artifacts/names.json`]: '{"kind": "List"}',
      [`j/${day + 1}/artifacts/notes.txt`]: 'all well',
    }));
    expect((await surveyOf(files)).warnings).toEqual([expect.stringMatching(/nothing reads own\.json\. .*"readers"/)]);
  });

  test.each([
    ['own.json', FOREIGN],
    ['times.csv', 'test,score\na,1'],
    ['times.xlsx', 'PK'],
    ['wrk.txt', 'Requests/sec: 9'],
    ['empty.json', ''],
  ])('%s is named where it is all that a folder has', async (name, body) => {
    for (const path of [name, `j/${name}`]) {
      expect((await surveyOf({ [path]: body })).warnings).toEqual([expect.stringContaining(`nothing reads ${name}`)]);
    }
  });

  test('is read once it has a reader, also as a source by itself', async () => {
    const readers = [{ files: 'j/*.log', metric: 'Own', jsonata: '{"name": "a", "value": latency.p99}' }];
    const root = tempDir({ 'j/own.log': FOREIGN });
    for (const source of [root, join(root, 'j/own.log')]) {
      const { jobs, warnings } = await survey(await openSource(source, { readers }));
      expect([Object.values(jobs), warnings]).toMatchObject([[[{ metrics: ['Own'] }]], []]);
    }
  });
});

test('a browser reads runs again when a reader changes', async () => {
  const kept = new Map();
  const store = { get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
  const root = tempDir({ ...build(0), [`load/${idOf(0)}/artifacts/own.json`]: '{"a": 1, "b": 2}' });
  for (const [metric, value] of [
    ['a', 1],
    ['b', 2],
  ]) {
    const readers = [{ files: 'own.json', metric, jsonata: `{"name": "x", "value": ${metric}}` }];
    const { jobs, results } = await surveyOf(root, {}, { store, readers });
    const [{ columns }] = await results.tables(jobs.load[0], metric, { warn: () => undefined });
    expect(columns[0].values[0]).toBe(value);
  }
});

test('runs are counted without being opened', async () => {
  const { engine, read } = await engineOver({ ...build(0), ...build(1), 'plain/a.json': ROWS });
  expect(await engine.results.countRuns('load', { warn: () => undefined })).toBe(2);
  expect(read.filter((file) => file.startsWith('load'))).toEqual([]);
  expect(await engine.results.countRuns('plain', { warn: () => undefined })).toBe(1);
});

test("KubeVirt's runs are listed once, though they have no finished.json", async () => {
  const body = JSON.stringify({ JobDirCreationTime: new Date(startOf(0)), VMResult: { Values: { a: { value: 1 } } } });
  const { jobs } = await surveyOf({ 'kubevirt/1/results.json': body, 'other/1/results.json': ROWS });
  expect([jobs.kubevirt[0].final, jobs.other[0].final]).toEqual([true, false]);
});
