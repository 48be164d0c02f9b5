import { sum } from 'd3-array';
import { DAY, framesOf, LATENCY, NOW, rangeOf, rowsOf, startDemo, type Demo } from '../../../test/jest/demoSource';
import type { DataSource } from '../dataSource';

const CPU = 'kube-apiserver_CPUProfile_load';
const jobs = ['gce-demo'];

let demo: Demo;
let source: DataSource;

beforeAll(async () => {
  demo = await startDemo();
  source = demo.open();
});
afterAll(() => demo.close());

async function points() {
  const query = { jobs, metrics: [LATENCY], stats: ['p99'] };
  return rowsOf((await framesOf(source, query, { range: rangeOf(NOW - 30 * DAY, NOW) }))[0]);
}

test('a flame graph is a nested set, in which each call is its own cost and that of its callees', async () => {
  const rows = rowsOf((await framesOf(source, { kind: 'profile', jobs, metrics: [CPU] }))[0]);
  expect(rows[0]).toEqual({ level: 0, label: 'total', self: 0, value: expect.any(Number) });
  expect(rows.length).toBeGreaterThan(20);
  rows.forEach(({ level, value, self }, at) => {
    const end = rows.findIndex((row, other) => other > at && row.level <= level);
    const callees = rows.slice(at + 1, end < 0 ? undefined : end).filter((row) => row.level === level + 1);
    expect(self + sum(callees, (row) => row.value)).toBeCloseTo(value, 9);
  });
});

test('a difference has the base on the left', async () => {
  const all = await points();
  const profile = { runs: [all.at(-1).run], baseRuns: [all[0].run] };
  const rows = rowsOf((await framesOf(source, { kind: 'profile', jobs, metrics: [CPU], profile }))[0]);
  const { value, valueRight, self, selfRight } = rows.find(({ label }) => label.endsWith('filterByNamespace'));
  expect(valueRight / value).toBeGreaterThan(3);
  expect(selfRight / self).toBeGreaterThan(3);
});

test("a point of a trend links to its run's profile", async () => {
  const [{ run, profileLink }] = await points();
  expect(Object.fromEntries(new URLSearchParams(profileLink))).toMatchObject({
    'var-job': 'gce-demo',
    'var-profile': CPU,
    'var-run': run,
  });
});
