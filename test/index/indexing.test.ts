import { readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { listChoices } from '../../src/answers/choices';
import { trend } from '../../src/answers/trend';
import { EVERY_RUN } from '../../src/results/results';
import {
  artifactPath,
  awsUsage,
  build,
  builds,
  idOf,
  instanceId,
  latency,
  perfData,
  startOf,
  usage,
} from '../../dev/support/builds';
import { engineOver, messagesOf, queryFor, valuesOf } from '../support/engineOver';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { ask, daily, filesIn, index, indexed, upTo } from './indexes';

describe('a refresh', () => {
  test('opens no finished run but the newest, and rewrites nothing', async () => {
    const [server, out] = [await startWebServer({ root: tempDir(daily(3)) }), tempDir()];
    await index(server.url, out);
    server.requests.length = 0;
    const stamps = () => filesIn(out).map((path) => [path, statSync(path).mtimeMs]);
    const before = stamps();
    await index(server.url, out).finally(server.close);
    expect(server.requests.filter((path) => /\d{19}/.test(path) && !path.includes(idOf(2)))).toEqual([]);
    expect(server.requests.filter((path) => path.includes('Latency'))).toEqual([]);
    expect(stamps()).toEqual(before);
  });

  test('reads only new and newly finished runs', async () => {
    const { tree, out } = await indexed({ ...daily(2), ...build(2, { result: 'running' }) });
    writeFiles(tree, { ...build(2, { artifacts: latency(3) }), ...build(3, { artifacts: latency(4) }) });
    expect((await index(tree, out)).jobs).toMatchObject([{ runs: 4, added: 1, updated: 1, artifactsRead: 2 }]);
    expect(valuesOf(await ask(out))).toEqual(upTo(4));
  });

  test('keeps what the source lost, whole runs and single files alike', async () => {
    const { tree, out } = await indexed({ ...daily(2), ...build(2, { result: 'running', artifacts: latency(3) }) });
    rmSync(join(tree, 'load', idOf(0)), { recursive: true });
    rmSync(join(tree, artifactPath(2, 'Latency_load')));
    writeFiles(tree, build(3, { artifacts: latency(4) }));
    await index(tree, out);
    expect(valuesOf(await ask(out))).toEqual(upTo(4));
  });

  test.each([
    ['denied', artifactPath(1, 'Latency_load')],
    ['cut', artifactPath(1, 'Latency_load')],
    ['denied', `${idOf(1)}/artifacts/`],
  ])('repairs the gap that a %s download of %s left, which readers were told of', async (fault, match) => {
    const server = await startWebServer({ root: tempDir(daily(3)) });
    const out = tempDir();
    server.inject(fault, { match });
    expect((await index(server.url, out)).warnings).toMatchObject([
      { run: idOf(1), undelivered: fault === 'denied' || undefined },
    ]);
    expect((await ask(out)).warnings).toMatchObject([{ run: idOf(1) }]);
    server.heal();
    await index(server.url, out).finally(server.close);
    const answer = await ask(out);
    expect([valuesOf(answer), answer.warnings]).toEqual([upTo(3), []]);
  });

  test('keeps a repetition and a start that the source lost', async () => {
    const second = {
      [artifactPath(0, 'Latency_load').replace(':01:', ':02:')]: JSON.stringify(latency(300).Latency_load),
    };
    const { tree, out } = await indexed({ ...build(0, { result: 'running', artifacts: latency(100) }), ...second });
    [artifactPath(0, 'Latency_load'), `load/${idOf(0)}/started.json`].forEach((path) => rmSync(join(tree, path)));
    await index(tree, out);
    expect((await ask(out)).series).toMatchObject([{ points: [{ time: startOf(0), value: 200, count: 2 }] }]);
  });

  test('knows a run in a plain folder again when its earliest file has gone', async () => {
    const [first, second] = ['A_load_2025-01-01T00:00:00Z', 'B_load_2025-01-01T00:00:05Z'].map(
      (name) => `load/${name}.json`
    );
    const { tree, out } = await indexed({
      [first]: JSON.stringify(latency(1).Latency_load),
      [second]: JSON.stringify(latency(2).Latency_load),
    });
    rmSync(join(tree, first));
    await index(tree, out);
    expect((await index(tree, out)).jobs).toMatchObject([{ runs: 1, artifactsRead: 0 }]);
    expect(valuesOf(await ask(out))).toEqual([[1], [2]]);
  });

  test('warns of runs that passed with no results, and finds the artifacts that come later', async () => {
    const late = builds(30, (day) => ({ artifacts: day % 2 === 0 ? latency(day + 1) : {} }));
    const [tree, out] = [tempDir(late), tempDir()];
    expect(messagesOf(await index(tree, out))).toEqual(Array(15).fill(expect.stringContaining('has no results')));
    writeFiles(tree, Object.fromEntries(Object.entries(daily(30)).filter(([path]) => !(path in late))));
    expect((await index(tree, out)).jobs).toMatchObject([{ updated: 15, artifactsRead: 15 }]);
    expect(valuesOf(await ask(out))).toEqual(upTo(30));
  });

  test('finds one late artifact of a run that had others', async () => {
    const both = (day: number) => ({ ...latency(day + 1), Other_load: latency(1).Latency_load });
    const { tree, out } = await indexed(builds(4, (day) => ({ artifacts: day === 1 ? latency(2) : both(day) })));
    writeFiles(tree, build(1, { artifacts: both(1) }));
    await index(tree, out);
    expect(valuesOf(await ask(out, { metrics: ['Other_load'] }))).toEqual([[1, 1, 1, 1]]);
  });

  test('with verify, reads a replaced artifact of a run that was long settled', async () => {
    const { tree, out } = await indexed(daily(3));
    writeFiles(tree, build(0, { artifacts: latency(77) }));
    expect((await index(tree, out, { verify: true })).jobs).toMatchObject([{ updated: 1, artifactsRead: 1 }]);
    expect(valuesOf(await ask(out))).toEqual([[77, 2, 3]]);
  });

  test('reads a broken file again only once it has been replaced', async () => {
    const { tree, out } = await indexed({ ...daily(2), [artifactPath(1, 'Latency_load')]: '{"dataItems' });
    expect((await index(tree, out)).jobs).toMatchObject([{ artifactsRead: 0 }]);
    writeFiles(tree, daily(2));
    await index(tree, out);
    expect(valuesOf(await ask(out))).toEqual(upTo(2));
  });

  test('merges small raw files as runs come one by one, and later removes the rollups that it replaced', async () => {
    const { tree, out } = await indexed(daily(1));
    for (let day = 1; day < 10; day++) {
      writeFiles(tree, build(day, { artifacts: latency(day + 1) }));
      await index(tree, out);
      expect(filesIn(out, '/raw/').length).toBeLessThanOrEqual(3);
    }
    expect(filesIn(out, '/rollups/')).toHaveLength(10);
    filesIn(out).forEach((path) => utimesSync(path, 0, 0));
    await index(tree, out);
    expect(filesIn(out, '/rollups/')).toHaveLength(1);
    const ofRawRows = await ask(out, { groupBy: ['Verb'], across: 'mean' });
    expect([valuesOf(ofRawRows), ofRawRows.warnings]).toEqual([upTo(10), []]);
  });

  test('says so when the source has gone empty, and keeps what it had', async () => {
    const { out } = await indexed(daily(2));
    const { warnings } = await index(tempDir(), out);
    expect(warnings).toMatchObject([{ undelivered: true, message: expect.stringContaining('no run of any') }]);
    expect(valuesOf(await ask(out))).toEqual(upTo(2));
  });
});

test('a job that does not exist fails alone', async () => {
  const out = tempDir();
  const { jobs, failures } = await index(tempDir(daily(2)), out, { jobs: ['laod', 'lo*'] });
  expect([jobs, failures]).toMatchObject([[{ job: 'load', runs: 2 }], [{ job: 'laod' }]]);
  await expect(index(tempDir(daily(2)), out, { jobs: ['laod'] })).rejects.toThrow('There is no job "laod"');
});

describe('series that one run alone has', () => {
  const withStrays = (day: number, count: number) => {
    const strays = Array.from({ length: count }, (_, row) => [{ Verb: `day ${day} row ${row}` }, { Perc99: 1 }]);
    const { dataItems } = perfData([{ Verb: 'LIST' }, { Perc99: day + 1 }], ...strays);
    return build(day, { artifacts: { Latency_load: { dataItems } } });
  };

  test.each([
    ['in one run', 5, [[3, 60_000]]],
    [
      'in two segments',
      130,
      [
        [3, 30_000],
        [129, 30_000],
      ],
    ],
  ])('do not cost the others their answer: 60,000 %s', async (_, count, strays) => {
    const files = Object.assign(daily(count), ...strays.map(([day, rows]) => withStrays(day, rows)));
    for (const source of Object.values(await indexed(files))) {
      const answer = await ask(source);
      expect([valuesOf(answer), messagesOf(answer)]).toEqual([
        upTo(count),
        [expect.stringMatching(/60000 .*left out/)],
      ]);
    }
  });
});

test('writers with different runs of one job, and of other jobs, lose none of them', async () => {
  const out = tempDir();
  const trees = [0, 1, 2].map((day) =>
    tempDir({ ...build(day, { artifacts: latency(day + 1) }), ...build(0, { job: `job ${day}` }) })
  );
  await Promise.all(trees.map((tree) => index(tree, out)));
  expect(valuesOf(await ask(out))).toEqual(upTo(3));
  expect(JSON.parse(readFileSync(join(out, 'perftrends-index.json'), 'utf8')).jobs).toEqual([
    'job 0',
    'job 1',
    'job 2',
    'load',
  ]);
});

test('a long history is split, and a query loads only its part', async () => {
  const { tree, out } = await indexed({
    ...daily(300),
    ...build(5, { artifacts: latency(6) }),
    [`load/${idOf(5)}/finished.json`]: '{}',
  });
  writeFiles(tree, { ...build(5, { artifacts: latency(6) }), ...build(300, { artifacts: latency(301) }) });
  expect((await index(tree, out)).jobs).toMatchObject([{ added: 1, updated: 1 }]);
  expect(valuesOf(await ask(out))).toEqual(upTo(301));

  for (const [fields, range, values, segments] of [
    [{ runs: { last: 2 } }, {}, [300, 301], 0],
    [{}, { from: startOf(4), to: startOf(5) }, [5, 6], 1],
  ]) {
    const { engine, read } = await engineOver(out);
    expect(valuesOf(await trend(engine, queryFor(fields), range))).toEqual([values]);
    expect(read.filter((path) => path.includes('/segments/'))).toHaveLength(segments);
  }
});

describe('with nodes', () => {
  const aws = builds(2, (day) => ({ artifacts: { ResourceUsageSummary_load: awsUsage(day) } }));
  const workers = { nodeGroups: ['nodes'], filters: [{ label: 'Resource', values: ['memory'] }] };

  test('a chart reads one rollup, and a variable no data file', async () => {
    const { engine, read } = await engineOver((await indexed(aws)).out);
    const data = () => read.filter((path) => path.endsWith('.parquet'));
    expect((await listChoices(engine, queryFor({ choices: { of: 'nodeGroups' } }), {})).choices).toEqual([
      'control-plane',
      'nodes',
    ]);
    expect(data()).toEqual([]);
    expect(valuesOf(await trend(engine, queryFor(workers), {}))).toEqual([[600, 601]]);
    expect(data()).toEqual([expect.stringContaining('/rollups/')]);
  });

  test('a large table with gaps comes back from the archive as it was', async () => {
    const memory = Object.fromEntries(
      Array.from({ length: 600 }, (_, node) => [`kube-proxy-${instanceId(0, node)}/main`, node === 400 ? 0 : node + 1])
    );
    const { tree, out } = await indexed(build(0, { artifacts: { ResourceUsageSummary_load: usage(memory) } }));
    const warn = jest.fn();
    const tablesIn = async (source: string) => {
      const { results } = (await engineOver(source)).engine;
      const [run] = await results.runs('load', EVERY_RUN, { warn });
      return results.tables(run, 'ResourceUsageSummary_load', { warn });
    };
    expect(await tablesIn(out)).toEqual(await tablesIn(tree));
    expect(warn).not.toHaveBeenCalled();
  });

  test('a new naming rule applies to runs that the source has lost: slowly at once, quickly after the next pass', async () => {
    const { tree, out } = await indexed(aws);
    rmSync(join(tree, 'load'), { recursive: true });
    const settings = { namingRules: [{ name: 'fleet', pattern: 'i-0[0-9a-f]{16}', nodeGroup: 'fleet' }] };
    const fleet = {
      ...workers,
      nodeGroups: ['fleet'],
      across: 'count',
      filters: [...workers.filters, { label: 'container', values: ['kube-proxy'] }],
    };

    const slowly = await ask(out, fleet, settings);
    expect([valuesOf(slowly), messagesOf(slowly)]).toEqual([[[4, 4]], [expect.stringContaining('other naming rules')]]);
    expect((await index(tree, out, { settings })).jobs).toMatchObject([{ rebuilt: 1, artifactsRead: 0 }]);
    const quickly = await ask(out, fleet, settings);
    expect([valuesOf(quickly), quickly.warnings]).toEqual([[[4, 4]], []]);
  });
});

test.each([
  ['objects', 800_000, (row: number) => `{"data":{"p99":${row}}}`, 'limit of 1,500,000 objects'],
  ['values', 3, () => `{"data":{"p99":[${'1,'.repeat(2_000_000)}1]}}`, 'limit of 6,000,000 values'],
  ['fields', 1, () => JSON.stringify({ data: { ...Array(50_001).fill(1) } }), 'limit of 50,000 fields'],
  ['rows', 200_001, () => '{"data":{}}', 'limit of 200,000 rows'],
  ['repetitions', 100_001, () => '{"data":{"p99":1}}', 'limit of 100,000 times'],
  [
    'series',
    51_000,
    (row: number) => `{"data":{"a":1,"b":1,"c":1,"d":1,"e":1},"labels":{"n":${row}}}`,
    '250000 series',
  ],
])('an artifact with too many %s costs only itself', async (_, count, item, cause) => {
  const huge = `{"dataItems":[${Array.from({ length: count }, (_, row) => item(row))}]}`;
  const files = {
    ...daily(3),
    [artifactPath(1, 'Latency_load')]: huge,
    ...build(0, { job: 'next', artifacts: latency(7) }),
  };
  const answer = await ask((await indexed(files)).out, { jobs: ['load', 'next'] });
  expect([valuesOf(answer), messagesOf(answer)]).toEqual([[[1, null, 3], [7]], [expect.stringContaining(cause)]]);
});
