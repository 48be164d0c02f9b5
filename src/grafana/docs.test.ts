import { readFileSync } from 'node:fs';
import { framesOf, noticesOf, startDemo, type Demo } from '../../test/jest/demoSource';
import { provideVariables } from '../../test/jest/grafanaServices';

const examples = [...readFileSync('docs/queries.md', 'utf8').matchAll(/```json\n(.*?)```/gs)].map(([, json]) =>
  JSON.parse(json)
);

let demo: Demo;
beforeAll(async () => (demo = await startDemo()));
afterAll(() => demo.close());

test.each(examples)('example %# of the queries page has an answer on the demo, with no warning', async (query) => {
  provideVariables({ job: 'aws-demo' });
  const frames = await framesOf(demo.open(), query);
  expect(frames[0].length).toBeGreaterThan(1);
  expect(noticesOf(frames)).toEqual([]);
});
