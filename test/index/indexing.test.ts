import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import fsPromises from 'node:fs/promises';
import { join } from 'node:path';
import { settingsSchema } from '../../src/model/settings';
import { writeIndex } from '../../src/indexer/writeIndex';
import { listChoices } from '../../src/answers/choices';
import { trend } from '../../src/answers/trend';
import { EVERY_RUN } from '../../src/results/results';
import { artifactPath, awsUsage, build, builds, idOf, instanceId, latency, startOf, usage } from '../../dev/support/builds';
import { engineOver, messagesOf, queryFor, valuesOf } from '../support/engineOver';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';

const daily = (count: number) => builds(count, (day) => ({ artifacts: latency(day + 1) }));
const upTo = (count: number) => [Array.from({ length: count }, (_, day) => day + 1)];
const index = (source: string, out: string, { settings = {}, ...options } = {}) =>
  writeIndex(source, out, settingsSchema.parse(settings), options);
const ask = async (out: string, fields = {}, settings = {}) =>
  trend((await engineOver(out, settings)).engine, queryFor(fields), {});
const filesIn = (out: string, part = '') =>
  readdirSync(out, { recursive: true })
    .map((path) => join(out, path))
    .filter((path) => path.includes(part) && statSync(path).isFile());

async function indexed(files) {
  const [tree, out] = [tempDir(files), tempDir()];
  await index(tree, out);
  return { tree, out };
}

describe('a refresh', () => {
  test('reads nothing of finished runs, and rewrites nothing', async () => {
    const { tree, out } = await indexed(daily(3));
    const server = await startWebServer({ root: tree });
    const stamps = () => filesIn(out).map((path) => [path, statSync(path).mtimeMs]);
    const before = stamps();
    await index(server.url, out).finally(server.close);
    expect(server.requests.filter((path) => /\d{19}/.test(path))).toEqual([]);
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

  test('with verify, finds artifacts that were copied in after their run had finished', async () => {
    const { tree, out } = await indexed({ ...daily(1), ...build(1) });
    writeFiles(tree, build(1, { artifacts: latency(2) }));
    expect((await index(tree, out, { verify: true })).jobs).toMatchObject([{ updated: 1, artifactsRead: 1 }]);
    expect(valuesOf(await ask(out))).toEqual(upTo(2));
  });

  test('reads a broken file again only once it has been replaced', async () => {
    const { tree, out } = await indexed({ ...daily(2), [artifactPath(1, 'Latency_load')]: '{"dataItems' });
    expect((await index(tree, out)).jobs).toMatchObject([{ artifactsRead: 0 }]);
    writeFiles(tree, daily(2));
    await index(tree, out);
    expect(valuesOf(await ask(out))).toEqual(upTo(2));
  });

  test('leaves the index as it was when the disk fills, at whichever file', async () => {
    const { tree, out } = await indexed(daily(2));
    writeFiles(tree, build(2, { artifacts: latency(3) }));
    const { writeFile } = fsPromises;
    for (const failing of ['/raw/', '/rollups/', 'manifest.json']) {
      const full = jest.spyOn(fsPromises, 'writeFile').mockImplementation(async (path, data, options) => {
        await writeFile(path, path.includes(failing) ? data.slice(0, 9) : data, options);
        if (path.includes(failing)) {
          throw new Error('ENOSPC: no space left on device');
        }
      });
      await expect(index(tree, out).finally(() => full.mockRestore())).rejects.toThrow(
        /Cannot write the index.*ENOSPC/
      );
      expect(valuesOf(await ask(out))).toEqual(upTo(2));
    }
    await index(tree, out);
    expect(valuesOf(await ask(out))).toEqual(upTo(3));
    expect(filesIn(out, '.tmp')).toEqual([]);
  });

  test('removes old rollups that nothing needs, but never the last copy of a run', async () => {
    const { tree, out } = await indexed(daily(2));
    rmSync(join(out, 'jobs/load/manifest.json'));
    rmSync(join(tree, 'load', idOf(0)), { recursive: true });
    filesIn(out).forEach((path) => utimesSync(path, 0, 0));
    await index(tree, out);
    expect(filesIn(out, '/rollups/')).toHaveLength(1);
    expect(filesIn(out, '/raw/')).toHaveLength(2);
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

describe('damage', () => {
  const flipOneBit = (path: string) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte, at) => (at === 40 ? byte ^ 1 : byte))
    );

  test.each([
    ['a flipped bit', flipOneBit],
    ['a deleted file', rmSync],
  ])('%s in a rollup and a raw file gives no wrong number, and is repaired', async (_, damage) => {
    const { tree, out } = await indexed(daily(3));
    [...filesIn(out, '/rollups/'), ...filesIn(out, `run=${idOf(1)}`)].forEach((path) => damage(path));
    const answer = await ask(out);
    expect(valuesOf(answer)).toEqual([[1, null, 3]]);
    expect(messagesOf(answer)).toEqual([
      expect.stringContaining('/rollups/'),
      expect.stringContaining(`run=${idOf(1)}`),
    ]);

    await index(tree, out, { verify: true });
    const repaired = await ask(out);
    expect([valuesOf(repaired), repaired.warnings]).toEqual([upTo(3), []]);
  });

  test.each([
    ['{"version":1,"job":"lo', 'is damaged'],
    ['{"version":1}', 'is not valid'],
    ['{"version":99}', 'needs a newer Perf Trends'],
  ])('the manifest %s is a clear error, and is not overwritten', async (text, cause) => {
    const { tree, out } = await indexed(daily(1));
    const manifest = join(out, 'jobs/load/manifest.json');
    writeFileSync(manifest, text);
    await expect(ask(out)).rejects.toThrow(cause);
    expect((await index(tree, out)).failures).toEqual([{ job: 'load', message: expect.stringContaining(cause) }]);
    expect(readFileSync(manifest, 'utf8')).toBe(text);
  });
});
