/** The index is never a second truth: whatever is asked, it answers as the raw tree does. */
import fc from 'fast-check';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseFilter } from '../../src/model/filter';
import { FOLDS } from '../../src/model/series';
import { settingsSchema } from '../../src/model/settings';
import { SEGMENT_RUNS } from '../../src/indexer/segments';
import { EVERY_RUN } from '../../src/results/results';
import { writeIndex } from '../../src/indexer/writeIndex';
import { explainNames } from '../../src/answers/names';
import { listChoices } from '../../src/answers/choices';
import { listRuns } from '../../src/answers/runs';
import { trend } from '../../src/answers/trend';
import { build, builds, instanceId, latency, perfData, startOf, usage } from '../../dev/support/builds';
import { engineOver, queryFor } from '../support/engineOver';
import { tempDir, writeFiles } from '../../dev/support/tempDir';

const number = fc.double({ min: -1e12, max: 1e12, noNaN: true });
const label = fc.constantFrom('a', 'b', '', '__proto__', 'ü "x"', 'i-0123456789abcdef0', 'i-0aaaaaaaaaaaaaaaa');
const item = fc.tuple(
  fc.dictionary(fc.constantFrom('Verb', 'verb', 'node', 'sample', '__proto__'), label, { maxKeys: 3 }),
  fc.dictionary(fc.constantFrom('Perc50', 'Perc99', 'run', '<= 1s'), number, { minKeys: 1 }),
  fc.constantFrom('ms', 'pods/s', '')
);
const run = fc.record({
  result: fc.constantFrom('SUCCESS', 'FAILURE', 'running'),
  memory: fc.array(fc.nat(1e9), { maxLength: 24 }),
  generic: fc.oneof(
    { weight: 5, arbitrary: fc.array(item, { maxLength: 6 }).map((items) => perfData(...items)) },
    fc.constantFrom('null', '{"dataI', undefined)
  ),
});
const question = fc.record({
  across: fc.constantFrom(...FOLDS),
  groupBy: fc.subarray(['component', 'Verb', 'Resource']),
  filters: fc.subarray(['Verb!=a', 'node_group!~control.*'].map(parseFilter)),
  runs: fc.record({ last: fc.option(fc.integer({ min: 1, max: 6 }), { nil: undefined }) }),
});
const OWN_RULES = [{ name: 'verbs', label: 'Verb', pattern: '^[ab]$' }];

function filesOf({ result, memory, generic }, day: number) {
  const pod = (index: number) => `${index % 5 ? 'kube-proxy' : 'kube-apiserver'}-${instanceId(day, index >> 1)}/main`;
  const containers = usage(Object.fromEntries(memory.map((bytes, index) => [pod(index), bytes])));
  return build(day, {
    result,
    artifacts: { ResourceUsageSummary_load: containers, ...(generic && { 'Generic Query_load': generic }) },
  });
}

/** Runs without results, which fill the first segment to just short of its end. */
function indexNearlyFull() {
  const files = builds(SEGMENT_RUNS - 2, () => ({}));
  const [tree, index] = [tempDir(files), tempDir()];
  return writeIndex(tree, index, settingsSchema.parse({})).then(() => index);
}

async function answers(source: string, settings: object, fields: object, from: number) {
  const { engine } = await engineOver(source, settings);
  const query = queryFor(fields);
  const all = await Promise.all([
    trend(engine, query, { from }),
    listRuns(engine, query, { from }),
    explainNames(engine, query, { from }),
    listChoices(engine, { ...query, choices: { of: 'labelValues', key: 'Verb' } }, { from }),
  ]);
  return all.map(({ warnings, ...answer }) => ({
    ...answer,
    warnings: warnings.filter(({ message }) => !message.includes('other naming rules')),
  }));
}

test('a tree and its index agree, however it was built up and whatever the naming rules', async () => {
  const filled = await indexNearlyFull();
  let crossings = 0;
  const property = fc.asyncProperty(
    fc.array(run, { minLength: 1, maxLength: 6 }),
    fc.array(question, { minLength: 3, maxLength: 3 }),
    fc.tuple(fc.nat(6), fc.nat(2), fc.boolean(), fc.boolean(), fc.boolean()),
    async (runs, questions, [firstPass, fromDay, ...withOwnRules]) => {
      const [first, second, context] = withOwnRules.map((own) => ({ namingRules: own ? OWN_RULES : [] }));
      const [tree, index] = [tempDir(), tempDir()];
      cpSync(filled, index, { recursive: true });
      const files = runs.map((each, day) => filesOf(each, SEGMENT_RUNS + day));
      for (const [part, settings] of [
        [files.slice(firstPass), first],
        [files.slice(0, firstPass), second],
      ]) {
        part.forEach((each) => writeFiles(tree, each));
        await writeIndex(tree, index, settingsSchema.parse(settings));
      }
      crossings += Number(runs.length > 2 && readdirSync(join(index, 'jobs/load/segments')).length > 0);
      for (const fields of questions) {
        expect(await answers(index, context, fields, startOf(SEGMENT_RUNS + fromDay))).toEqual(
          await answers(tree, context, fields, startOf(SEGMENT_RUNS + fromDay))
        );
      }
    }
  );
  await fc.assert(property, { seed: 3, numRuns: 40, endOnFailure: true });
  expect(crossings).toBeGreaterThan(15);
});

test('a run that came through JSON gives its tables and rollups, even to an engine that never listed it', async () => {
  const tree = tempDir(builds(SEGMENT_RUNS + 1, (day) => ({ artifacts: latency(day + 1) })));
  const index = tempDir();
  await writeIndex(tree, index, settingsSchema.parse({}));
  const context = { warn: jest.fn() };
  const listed = await (await engineOver(index)).engine.results.runs('load', EVERY_RUN, context);
  const runs = JSON.parse(JSON.stringify([listed[0], listed.at(-1)]));

  const { results } = (await engineOver(index)).engine;
  expect([...(await results.tables(runs[0], 'Latency_load', context))[0].columns[0].values]).toEqual([1]);
  const ids = await results.rollups.series(runs, 'Latency_load', context);
  const [{ samples }] = await results.rollups.samples(runs, 'Latency_load', ids, 'max', context);
  expect(samples).toEqual([1, SEGMENT_RUNS + 1]);
});
