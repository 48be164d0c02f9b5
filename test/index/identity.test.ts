/** A run's id in the source is only a place, where another run may come to lie. */
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { artifactPath, idOf, latency, startOf } from '../../dev/support/builds';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { valuesOf } from '../support/engineOver';
import { ask, index, numbered, plainResults, upTo } from './indexes';

const counted = (ids: number[], firstDay: number) =>
  Object.assign({}, ...ids.map((id, at) => numbered(id, firstDay + at, firstDay + at + 1)));
const idsIn = async (out: string) => (await ask(out)).series[0].points.map(({ run }) => run.id);

describe('build numbers that are given out again', () => {
  const [first] = upTo(20);

  test.each([
    ['all', first],
    ['the first few', [1, 2, 3]],
    ['one in the middle', [7]],
  ])('keep both runs, and the ids that they have: %s', async (_, reused) => {
    const [tree, out] = [tempDir(counted(first, 0)), tempDir()];
    await index(tree, out).then(() => index(tree, out));
    writeFiles(tree, counted(reused, 20));
    expect((await index(tree, out)).jobs).toMatchObject([{ added: reused.length, updated: 0 }]);
    const ids = await idsIn(out);
    expect(ids.slice(0, 21)).toEqual([...first.map(String), `${reused[0]}@2025-01-26T120000Z`]);
    expect((await index(tree, out, { verify: true })).jobs).toMatchObject([{ added: 0, updated: 0 }]);
    expect([valuesOf(await ask(out)), await idsIn(out)]).toEqual([upTo(20 + reused.length), ids]);
  });

  test('are noticed on a server, one after the other, without a look at every build', async () => {
    const [tree, out] = [tempDir(counted(first, 0)), tempDir()];
    const server = await startWebServer({ root: tree });
    await index(server.url, out);
    server.requests.length = 0;
    await index(server.url, out);
    expect(server.requests.filter((path) => path.endsWith('started.json')).length).toBeLessThan(10);
    for (const id of [1, 2, 3]) {
      writeFiles(tree, counted([id], 19 + id));
      expect((await index(server.url, out)).jobs).toMatchObject([{ added: 1 }]);
    }
    await server.close();
    expect(valuesOf(await ask(out))).toEqual(upTo(23));
  });

  test('keep a build that never finished, also while the next one is still running', async () => {
    const only = (files: object, ending: RegExp) =>
      Object.fromEntries(Object.entries(files).filter(([path]) => ending.test(path)));
    const [tree, out] = [tempDir(only(counted([1], 0), /started|results/)), tempDir()];
    await index(tree, out);
    rmSync(join(tree, 'load/1'), { recursive: true });
    for (const files of [only(counted([1], 1), /started/), counted([1], 1)]) {
      writeFiles(tree, files);
      await index(tree, out);
    }
    expect(valuesOf(await ask(out))).toEqual(upTo(2));
  });

  test('wait for the next pass where the download that would tell the runs apart fails', async () => {
    const bare = (day: number) => ({
      [artifactPath(day, 'Latency_load').replace(idOf(day), '1')]: JSON.stringify(latency(day + 1).Latency_load),
    });
    const [tree, out] = [tempDir(bare(0)), tempDir()];
    const server = await startWebServer({ root: tree });
    await index(server.url, out);
    rmSync(join(tree, 'load/1'), { recursive: true });
    writeFiles(tree, bare(1));
    server.inject('denied', { match: 'Latency_load' });
    expect((await index(server.url, out)).jobs).toMatchObject([{ added: 0, updated: 0, complete: false }]);
    server.heal();
    await index(server.url, out).finally(server.close);
    expect(valuesOf(await ask(out))).toEqual(upTo(2));
  });

  test('are not seen in a build that has only lost its started.json', async () => {
    const [tree, out] = [tempDir(counted([1, 2], 0)), tempDir()];
    await index(tree, out);
    rmSync(join(tree, 'load/1/started.json'));
    await index(tree, out);
    expect((await ask(out)).series).toMatchObject([{ points: [{ time: startOf(0) }, { time: startOf(1) }] }]);
  });
});

describe('a file that states no time', () => {
  let tree: string;
  let out: string;
  beforeEach(() => ([tree, out] = [tempDir(), tempDir()]));

  async function written(day: number, values: Record<string, number>) {
    writeFiles(tree, { 'load/results.json': plainResults(values) });
    utimesSync(join(tree, 'load/results.json'), new Date(startOf(day)), new Date(startOf(day)));
    return (await index(tree, out)).jobs[0];
  }

  test('is another run each time that it is overwritten', async () => {
    for (const [day, login] of [1, 2, 1, 4, 5].entries()) {
      expect(await written(day, { login })).toMatchObject({ runs: day + 1 });
    }
    await index(tree, out, { verify: true });
    expect(valuesOf(await ask(out))).toEqual([[1, 2, 1, 4, 5]]);
  });

  test('is the same run, at the same time, when it is only touched or has grown', async () => {
    await written(0, { login: 1 });
    await written(1, { login: 1 });
    await written(2, { login: 1, search: 7 });
    expect((await index(tree, out)).jobs).toMatchObject([{ runs: 1, updated: 0 }]);
    const points = (await ask(out)).series.map((series) => series.points);
    expect(points).toMatchObject([1, 7].map((value) => [{ time: startOf(0), value }]));
  });

  test('is told apart by its rollups once its raw rows are pruned', async () => {
    await written(0, { login: 1 });
    await pruneIndex(out, { rawBefore: startOf(9) });
    expect([await written(1, { login: 1 }), await written(2, { login: 2 })]).toMatchObject([{ runs: 1 }, { runs: 2 }]);
    expect(valuesOf(await ask(out))).toEqual([[1, 2]]);
  });
});
