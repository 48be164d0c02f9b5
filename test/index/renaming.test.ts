/** The naming rules change after raw rows were pruned. */
import { builds, startOf, usage, wobble } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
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

test('runs that the source still has are read again', async () => {
  const out = await pruned(MASKED);
  await index(tree, out);
  await expectAsOnTree(out, {});
});
