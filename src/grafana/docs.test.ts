import { framesOf, startDemo, type Demo } from '../../test/jest/demoSource';
import { provideVariables } from '../../test/jest/grafanaServices';
import { examplesOf } from '../../test/support/docExamples';

const examples = examplesOf('json', ['docs/queries.md']).map((json) => JSON.parse(json));

let demo: Demo;
beforeAll(async () => (demo = await startDemo()));
afterAll(() => demo.close());

test.each(examples)('example %# of the queries page has an answer on the demo, with no warning', async (query) => {
  provideVariables({ job: 'aws-demo' });
  const frames = await framesOf(demo.open(), query);
  expect(frames[0].length).toBeGreaterThan(1);
  expect(frames.flatMap(({ meta }) => meta?.notices ?? []).filter(({ severity }) => severity !== 'info')).toEqual([]);
});
