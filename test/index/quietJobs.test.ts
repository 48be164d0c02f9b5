/** Passes in one process, as in `serve`, after some that had nothing to do. */
import { rmSync } from 'node:fs';
import { artifactPath, build, builds, latency, startOf } from '../../dev/support/builds';
import { writeFiles } from '../../dev/support/tempDir';
import { IndexFolder } from '../../src/indexer/indexFolder';
import { valuesOf } from '../support/engineOver';
import { ask, daily, filesIn, index, indexed, upTo } from './indexes';

const FAILED = 20;

/** The first runs failed and left nothing, and the last is still running. */
async function quiet() {
  const { tree, out } = await indexed({
    ...builds(FAILED, () => ({ result: 'FAILURE' })),
    ...build(FAILED, { artifacts: latency(FAILED + 1) }),
    ...build(FAILED + 1, { result: 'running' }),
  });
  await index(tree, out);
  const read = jest.spyOn(IndexFolder.prototype, 'read');
  expect((await index(tree, out)).jobs).toMatchObject([{ runs: FAILED + 2, updated: 0, complete: true }]);
  expect(read.mock.calls.flat().filter((path) => path.startsWith('jobs/'))).toEqual([]);
  read.mockRestore();
  return { tree, out };
}

test.each([
  ['a new run', build(FAILED + 2), { added: 1 }],
  ['a run that has ended', build(FAILED + 1), { updated: 1 }],
  ['late artifacts', { [artifactPath(FAILED - 1, 'Latency_load')]: '{}' }, { updated: 1 }],
])('a pass that reads no manifest still notices %s', async (_, files, counts) => {
  const { tree, out } = await quiet();
  writeFiles(tree, files);
  expect((await index(tree, out)).jobs).toMatchObject([counts]);
});

test('one late artifact that it notices has all incomplete runs looked at', async () => {
  const { tree, out } = await quiet();
  writeFiles(tree, daily(FAILED - 6));
  await index(tree, out);
  expect(valuesOf(await ask(out))).toEqual([[...upTo(FAILED - 6)[0], FAILED + 1]]);
});

test.each([
  ['a lost rollup', (out: string) => rmSync(filesIn(out, '/rollups/')[0]), { rebuilt: 1 }],
  ['a lost manifest', (out: string) => rmSync(filesIn(out, '/manifest.json')[0]), { runs: FAILED + 2 }],
])('it repairs %s', async (_, damage, counts) => {
  const { tree, out } = await quiet();
  damage(out);
  expect((await index(tree, out)).jobs).toMatchObject([counts]);
  expect(await ask(out)).toMatchObject({ warnings: [], series: [{ points: [{ value: FAILED + 1 }] }] });
});

test('it prunes what has grown too old, and knows a source that has gone empty', async () => {
  const { tree, out } = await quiet();
  const retention = { runs: `${Math.round((Date.now() - startOf(2.5)) / 1000)}s` };
  expect((await index(tree, out, { settings: { retention } })).jobs).toMatchObject([{ pruned: 3 }]);
  await index(tree, out);
  rmSync(`${tree}/load`, { recursive: true });
  expect((await index(tree, out)).warnings).toMatchObject([{ undelivered: true }]);
});
