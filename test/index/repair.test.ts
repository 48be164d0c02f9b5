import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, commitOf, idOf, latency, startOf } from '../../dev/support/builds';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { messagesOf, valuesOf } from '../support/engineOver';
import { ask, daily, filesIn, flipOneBit, index, indexed, upTo } from './indexes';

/** A sealed segment, and some more. */
const RUNS = 135;
const FROM_RAW_ROWS = { groupBy: ['Verb'], across: 'mean' };

let sound: { tree: string; out: string };
beforeAll(async () => (sound = await indexed(daily(RUNS))));

function copyOfIndex(): string {
  const out = tempDir();
  cpSync(sound.out, out, { recursive: true });
  return out;
}

async function expectWhole(out: string, runs = RUNS) {
  for (const answer of [await ask(out), await ask(out, FROM_RAW_ROWS)]) {
    expect([valuesOf(answer), answer.warnings]).toEqual([upTo(runs), []]);
    expect(answer.series[0].points[0].run).toMatchObject({ commit: commitOf(0), start: startOf(0), result: 'success' });
  }
}

describe.each([
  ['a flipped bit', flipOneBit],
  ['the loss', rmSync],
  ['an emptying', (path: string) => writeFileSync(path, '')],
])('%s', (_, damage) => {
  test.each([
    ['manifest.json', false],
    ['/segments/', false],
    ['/rollups/', true],
    ['/runs/', true],
  ])('of %s is repaired from the index alone', async (part, verify) => {
    const out = copyOfIndex();
    filesIn(out, part).forEach((path) => damage(path));
    expect((await index(tempDir(), out, { verify })).failures).toEqual([]);
    await expectWhole(out);
  });

  test('of raw files and rollups at once gives no wrong number, and is repaired from the source', async () => {
    const { tree, out } = await indexed(daily(3));
    [...filesIn(out, '/rollups/'), ...filesIn(out, '/raw/')].forEach((path) => damage(path));
    const answer = await ask(out);
    expect(valuesOf(answer)).toEqual([]);
    expect(messagesOf(answer)).toEqual(
      expect.arrayContaining([expect.stringContaining('/rollups/'), expect.stringContaining('/raw/')])
    );
    await index(tree, out, { verify: true });
    await expectWhole(out, 3);
  });
});

test('a pass that meets a damaged file repairs it without being asked to verify', async () => {
  const { tree, out } = await indexed(daily(3));
  filesIn(out, '/rollups/').forEach(flipOneBit);
  writeFiles(tree, build(3, { artifacts: latency(4) }));
  expect(messagesOf(await index(tree, out))).toEqual([expect.stringContaining('was set aside')]);
  await expectWhole(out, 4);
});

test('with everything gone but the raw files, their runs come back, and the source gives the facts', async () => {
  const out = copyOfIndex();
  ['.json', '/rollups/', '/runs/'].forEach((part) => filesIn(out, part).forEach((path) => rmSync(path)));
  expect(messagesOf(await index(undefined, out))).toEqual([expect.stringContaining(`${RUNS} runs were recovered`)]);
  expect(valuesOf(await ask(out))).toEqual(upTo(RUNS));
  await index(sound.tree, out);
  await expectWhole(out);
});

test('an older manifest that is put back loses no later run', async () => {
  const { tree, out } = await indexed(daily(2));
  const manifest = join(out, 'jobs/load/manifest.json');
  const older = readFileSync(manifest);
  for (const day of [2, 3, 4, 5]) {
    writeFiles(tree, build(day, { artifacts: latency(day + 1) }));
    await index(tree, out);
  }
  writeFileSync(manifest, older);
  await index(tempDir(), out);
  await expectWhole(out, 6);
});

test('runs that have only their rollups outlast the loss of the manifest', async () => {
  const out = copyOfIndex();
  await pruneIndex(out, { rawBefore: startOf(RUNS - 2), before: startOf(3) });
  rmSync(join(out, 'jobs/load/manifest.json'));
  await index(undefined, out);
  expect(valuesOf(await ask(out))).toEqual(upTo(RUNS, 4));
  expect((await index(sound.tree, out)).jobs).toMatchObject([{ added: 0 }]);
});

test('raw rows that nothing can replace are reported, and their values stay', async () => {
  const { out } = await indexed(daily(2));
  filesIn(out, '/raw/').forEach((path) => rmSync(path));
  expect((await index(undefined, out)).warnings).toMatchObject([{ run: idOf(0) }, { run: idOf(1) }]);
  expect(valuesOf(await ask(out))).toEqual(upTo(2));
});

test('a reader names a lost or damaged manifest, and the pass keeps the damaged one aside', async () => {
  const { tree, out } = await indexed(daily(1));
  const manifest = join(out, 'jobs/load/manifest.json');
  rmSync(manifest);
  await expect(ask(out)).rejects.toThrow('manifest.json is missing');
  writeFileSync(manifest, '{"version":2}');
  await expect(ask(out)).rejects.toThrow('is not valid');
  await index(tree, out);
  expect(readFileSync(`${manifest}.damaged`, 'utf8')).toBe('{"version":2}');
});

test('a manifest of a newer format is a clear error, and is left alone', async () => {
  const { tree, out } = await indexed(daily(1));
  const manifest = join(out, 'jobs/load/manifest.json');
  writeFileSync(manifest, '{"version":99}');
  const message = expect.stringContaining('needs a newer Perf Trends');
  await expect(ask(out)).rejects.toMatchObject({ message });
  expect((await index(tree, out)).failures).toEqual([{ job: 'load', message }]);
  expect(readFileSync(manifest, 'utf8')).toBe('{"version":99}');
});
