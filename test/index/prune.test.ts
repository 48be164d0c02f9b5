import { sum } from 'd3-array';
import { cpSync, statSync } from 'node:fs';
import { build, builds, DAY_MS, latency, startOf } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { configSchema } from '../../src/model/config';
import { validate } from '../../src/model/validate';
import { messagesOf, valuesOf } from '../support/engineOver';
import { ask, contentOf, daily, filesIn, flipOneBit, index, indexed, upTo } from './indexes';

const RUNS = 140;
const bytesIn = (out: string) => sum(filesIn(out, '/jobs/'), (path) => statSync(path).size);

let tree: string;
let out: string;
let whole: string;
beforeAll(async () => {
  ({ tree, out: whole } = await indexed({ ...daily(RUNS), ...build(0, { job: 'other', artifacts: latency(1) }) }));
});
beforeEach(() => cpSync(whole, (out = tempDir()), { recursive: true }));

test.each([10, 128, 133])('%d whole runs go, a dry run foretells it, and no pass brings them back', async (days) => {
  const args = ['prune', out, '--job', 'load', '--before', new Date(startOf(days)).toISOString()];
  const [before, bytes] = [contentOf(out), bytesIn(out)];
  const foretold = await perftrendsJson(...args, '--dry-run');
  expect(contentOf(out)).toEqual(before);

  const removed = await perftrendsJson(...args);
  expect(removed).toEqual(foretold);
  const left = new Set(filesIn(out));
  const files = before.filter(([path]) => path.includes('/jobs/') && !left.has(path)).length;
  expect(removed).toMatchObject({ runs: days, files, bytes: bytes - bytesIn(out) });

  expect((await index(tree, out, { verify: true })).jobs).toMatchObject([{ added: 0, runs: RUNS - days }, { runs: 1 }]);
  for (const answer of [await ask(out), await ask(out, { groupBy: ['Verb'], across: 'mean' })]) {
    expect([valuesOf(answer), answer.warnings]).toEqual([upTo(RUNS, days + 1), []]);
  }
});

test('without their raw rows runs stay in charts, also under new naming rules, and answers that need the rows say so', async () => {
  expect(await pruneIndex(out, { jobs: ['load'], rawBefore: startOf(130) })).toMatchObject({ runs: 130 });
  const settings = { namingRules: [{ name: 'unused', pattern: 'nothing' }] };
  await index(tree, out, { settings, verify: true });
  expect(filesIn(out, '/load/raw/')).toHaveLength(1);
  const chart = await ask(out, {}, settings);
  expect([valuesOf(chart), chart.warnings]).toEqual([upTo(RUNS), []]);
  const ofRawRows = await ask(out, { groupBy: ['Verb'], across: 'mean' }, settings);
  expect(messagesOf(ofRawRows)).toEqual([expect.stringContaining('no longer has the raw rows')]);
});

test('raw rows stay where the rollup that would outlive them is damaged', async () => {
  filesIn(out, '/load/rollups/').forEach(flipOneBit);
  await expect(pruneIndex(out, { rawBefore: startOf(RUNS) })).rejects.toThrow('is damaged');
  await index(undefined, out, { verify: true });
  expect(valuesOf(await ask(out))).toEqual(upTo(RUNS));
});

test('a rollup that two segments share stays for the one that is left', async () => {
  const { out: flat } = await indexed(builds(256, () => ({ artifacts: latency(5) })));
  expect(filesIn(flat, '/rollups/')).toHaveLength(1);
  await pruneIndex(flat, { before: startOf(128) });
  const answer = await ask(flat);
  expect([valuesOf(answer), answer.warnings]).toEqual([[Array(128).fill(5)], []]);
});

test('a time in the future does not keep out the runs that are to come', async () => {
  await pruneIndex(out, { before: Date.now() + 100 * DAY_MS });
  const source = tempDir();
  writeFiles(source, build(Math.ceil((Date.now() - startOf(0)) / DAY_MS) + 1, { artifacts: latency(9) }));
  await index(source, out);
  expect(valuesOf(await ask(out))).toEqual([[9]]);
});

test('retention prunes with each pass, and a first pass never takes what is too old', async () => {
  const ageOf = (day: number) => `${Math.round((Date.now() - startOf(day - 0.5)) / 1000)}s`;
  const settings = { retention: { runs: ageOf(20), raw: ageOf(135) } };
  for (const [folder, counts] of [
    [out, { pruned: 135, added: 0 }],
    [tempDir(), { pruned: 0, added: 120 }],
  ]) {
    expect((await index(tree, folder, { settings, jobs: ['load'] })).jobs).toMatchObject([{ ...counts, runs: 120 }]);
    expect(valuesOf(await ask(folder))).toEqual(upTo(RUNS, 21));
    const [ofRawRows] = valuesOf(await ask(folder, { groupBy: ['Verb'], across: 'mean' }));
    expect([ofRawRows.filter(Boolean)]).toEqual(upTo(RUNS, 136));
    expect((await index(tree, folder, { settings, jobs: ['load'] })).jobs).toMatchObject([{ pruned: 0, updated: 0 }]);
  }
});

test('a retention that could be minutes or months is refused, and one that cannot is not', () => {
  for (const runs of ['6m', '6M', '6 months', '1m2d']) {
    expect(() => validate(configSchema, { retention: { runs } }, 'The config')).toThrow(/m would mean minutes.*180d/);
  }
  expect(configSchema.parse({ retention: { raw: '1h30m' } }).retention).toEqual({ raw: 5400 });
});

test.each([
  [[], 2, 'give --before, --raw-before or both'],
  [['--before', 'now-6m'], 2, 'm would mean minutes'],
  [['--raw-before', 'now-6M'], 2, 'Write months as days or weeks'],
  [['--before', 'last week'], 2, 'is not a time'],
  [['--before', 'now', '--job', 'load', '--job', 'laod'], 1, 'Nothing was pruned'],
])('prune %j is refused, and removes nothing', async (args, status, message) => {
  const before = contentOf(out);
  expect(await perftrends(['prune', out, ...args])).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(contentOf(out)).toEqual(before);
});
