/** The naming rules change after raw rows were pruned. */
import { builds, latency, startOf, usage, wobble } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { findChanges } from '../../src/answers/changes';
import { findIncidents } from '../../src/answers/incidents';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { engineOver, messagesOf, queryFor, valuesOf } from '../support/engineOver';
import { ask, index } from './indexes';

const rules = (pattern: string, replacement = '*') => ({ namingRules: [{ name: 'pulls', pattern, replacement }] });
const [MASKED, REPLACED, RENAMED] = [rules('pr[0-9]+'), rules('pr13', 'pr12'), rules('pr[0-9]+', 'pull')];
const MEMORY = { filters: [{ label: 'Resource', values: ['memory'] }] };

let tree: string;
beforeAll(() => {
  const pods = (day: number) => ({
    'web-pr12-api/main': 100e6 * wobble(day),
    'web-pr13-api/main': 300e6 * wobble(day + 1),
    // The oldest run that keeps its raw rows does not have this one.
    ...(day !== 40 && { 'web-pr14-api/main': 200e6 }),
  });
  tree = tempDir(builds(60, (day) => ({ artifacts: { ResourceUsageSummary_load: usage(pods(day)) } })));
});

async function pruned(settings: object): Promise<string> {
  const out = tempDir();
  await index(tree, out, { settings });
  await pruneIndex(out, { rawBefore: startOf(40) });
  return out;
}

const incidentsIn = async (source: string, settings: object) =>
  (await findIncidents((await engineOver(source, settings)).engine, queryFor({ runs: { last: 60 } }), {})).incidents;

async function expectAsOnTree(out: string, settings: object, folds = ['max', 'min', 'count', 'median']) {
  for (const across of folds) {
    const [got, wanted] = await Promise.all([out, tree].map((each) => ask(each, { ...MEMORY, across }, settings)));
    expect([valuesOf(got), got.warnings]).toEqual([valuesOf(wanted), []]);
  }
  expect(await incidentsIn(out, settings)).toEqual([]);
}

test('runs that the source has lost follow each new rule, and get their names back when it is taken away', async () => {
  const out = await pruned({});
  for (const settings of [MASKED, REPLACED, {}]) {
    await index(undefined, out, { settings });
    await expectAsOnTree(out, settings);
  }
});

test('what one rule had joined follows the next, and a median that cannot be known is a gap', async () => {
  const out = await pruned(REPLACED);
  await index(undefined, out, { settings: RENAMED });
  await expectAsOnTree(out, RENAMED, ['max', 'min', 'count']);
  const [medians] = valuesOf(await ask(out, { ...MEMORY, across: 'median' }, RENAMED));
  expect(medians.filter((value) => value !== null)).toHaveLength(20);
});

test.each([MASKED, REPLACED])('runs that cannot be parted again are left out, and not lost: %j', async (settings) => {
  const out = await pruned(settings);
  await index(undefined, out);
  expect(await incidentsIn(out, {})).toHaveLength(0);
  expect(messagesOf(await ask(out))).toEqual([expect.stringContaining('left out under these rules')]);
  await index(undefined, out, { settings });
  await expectAsOnTree(out, settings);
});

describe('no series seems to appear where the raw rows begin', () => {
  const appearedIn = async (out: string, settings: object, query = {}) => {
    const { engine } = await engineOver(out, settings);
    const { presences, counts } = await findChanges(engine, queryFor({ runs: { last: 60 }, ...query }), {});
    expect(counts.judged).toBeGreaterThan(0);
    return presences;
  };

  test('for a reader with other rules than the index', async () => {
    expect(await appearedIn(await pruned({}), MASKED)).toEqual([]);
  });

  test('for a fold that needs every member', async () => {
    expect(await appearedIn(await pruned({}), {}, { groupBy: ['Resource'], across: 'mean' })).toEqual([]);
  });

  test('where the rules leave one metric out of the old runs, and keep another', async () => {
    const artifacts = (day: number) => ({
      ...latency(100 * wobble(day)),
      ResourceUsageSummary_load: usage({ 'web-pr12-api/main': 1e8 * wobble(day), 'web-pr13-api/main': 3e8 }),
    });
    const out = tempDir();
    await index(tempDir(builds(60, (day) => ({ artifacts: artifacts(day) }))), out, { settings: MASKED });
    await pruneIndex(out, { rawBefore: startOf(40) });
    await index(undefined, out);
    expect(await appearedIn(out, {})).toEqual([]);
  });
});

test('runs that the source still has are read again', async () => {
  const out = await pruned(MASKED);
  await index(tree, out);
  await expectAsOnTree(out, {});
});
