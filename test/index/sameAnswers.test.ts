/** The index is never a second truth: whatever is asked, it answers as the raw tree does. */
import fc from 'fast-check';
import { parseFilter } from '../../src/model/filter';
import { FOLDS } from '../../src/model/series';
import { settingsSchema } from '../../src/model/settings';
import { writeIndex } from '../../src/indexer/writeIndex';
import { explainNames } from '../../src/answers/names';
import { listChoices } from '../../src/answers/choices';
import { listRuns } from '../../src/answers/runs';
import { trend } from '../../src/answers/trend';
import { build, instanceId, perfData, startOf, usage } from '../support/builds';
import { engineOver, queryFor } from '../support/engineOver';
import { tempDir, writeFiles } from '../support/tempDir';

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
  const property = fc.asyncProperty(
    fc.array(run, { minLength: 1, maxLength: 6 }),
    fc.array(question, { minLength: 3, maxLength: 3 }),
    fc.tuple(fc.nat(6), fc.nat(2), fc.boolean(), fc.boolean(), fc.boolean()),
    async (runs, questions, [firstPass, fromDay, ...withOwnRules]) => {
      const [first, second, context] = withOwnRules.map((own) => ({ namingRules: own ? OWN_RULES : [] }));
      const [tree, index] = [tempDir(), tempDir()];
      const files = runs.map(filesOf);
      for (const [part, settings] of [
        [files.slice(firstPass), first],
        [files.slice(0, firstPass), second],
      ]) {
        part.forEach((each) => writeFiles(tree, each));
        await writeIndex(tree, index, settingsSchema.parse(settings));
      }
      for (const fields of questions) {
        expect(await answers(index, context, fields, startOf(fromDay))).toEqual(
          await answers(tree, context, fields, startOf(fromDay))
        );
      }
    }
  );
  await fc.assert(property, { seed: 3, numRuns: 40, endOnFailure: true });
});
