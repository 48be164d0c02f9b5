import { build, builds, latency, perfData, usage } from '../../dev/support/builds';
import { engineOver, messagesOf, queryFor } from '../../test/support/engineOver';
import { parseFilter } from '../model/filter';
import { compareRuns } from './compare';

const doubled = builds(10, (day) => ({
  metadata: { version: day < 5 ? 'v1.1' : 'v1.2' },
  artifacts: latency((day < 5 ? 100 : 200) + (day % 5)),
}));

async function compare(files, comparison, fields = {}) {
  return compareRuns((await engineOver(files)).engine, queryFor({ comparison, ...fields }), {});
}

test.each([
  ['count', { base: { skip: 5, last: 5 }, new: { last: 5 } }],
  ['version', { base: { filters: [parseFilter('version=v1.1')] }, new: { filters: [parseFilter('version=v1.2')] } }],
  ['date', { base: { to: '2025-01-10' }, new: { from: '2025-01-11' } }],
])('sides are chosen by %s', async (_, comparison) => {
  const { rows, warnings } = await compare(doubled, comparison);
  expect(rows).toMatchObject([{ base: { center: 102, n: 5 }, new: { center: 202, n: 5 }, verdict: 'worse' }]);
  expect(rows[0].p).toBeCloseTo(2 / 252);
  expect(warnings).toEqual([]);
});

test('a difference under the smallest size is the same, however sure', async () => {
  const sides = { base: { skip: 5, last: 5 }, new: { last: 5 } };
  const verdictAt = async (minSize) => (await compare(doubled, sides, { detection: { minSize } })).rows[0].verdict;
  expect([await verdictAt(0.9), await verdictAt(1.1)]).toEqual(['worse', 'same']);
});

test('medians that are far apart, within their noise, are too noisy', async () => {
  const wild = builds(10, (day) => ({ artifacts: latency([10, 900, 20, 30, 800, 15, 850, 700, 25, 950][day]) }));
  const { rows } = await compare(wild, { base: { skip: 5, last: 5 }, new: { last: 5 } });
  expect(rows).toMatchObject([{ verdict: 'too-noisy' }]);
});

test('three runs against three are too few, however far apart', async () => {
  const { rows } = await compare(doubled, { base: { skip: 7, last: 3 }, new: { last: 3 } });
  expect(rows).toMatchObject([{ verdict: 'too-few-runs', runsNeeded: 4 }]);
});

test('runs on both sides are pointed out', async () => {
  expect(messagesOf(await compare(doubled, { new: { last: 2 } }))).toEqual([
    expect.stringContaining('2 of the runs are on both sides'),
  ]);
});

test('two clouds are paired by the role of their node groups, where that is unambiguous', async () => {
  const cloud = (job: string, nodes: string[]) =>
    build(0, {
      job,
      artifacts: { Usage_load: usage(Object.fromEntries(nodes.map((node, index) => [`${node}/kubelet`, index + 1]))) },
    });
  const files = {
    ...cloud('gce', ['control-plane-us-east1-b-x7k2', 'nodes-us-east1-b-x7k2', 'nodes-us-east1-c-x7k2']),
    ...cloud('other', ['nodes-us-west1-a-x7k2', 'control-plane-us-west1-a-x7k2']),
  };
  const answer = await compare(
    files,
    { base: { jobs: ['gce'] }, new: { jobs: ['other'] } },
    { filters: [parseFilter('Resource=memory')] }
  );
  expect(answer.rows).toMatchObject([
    { labels: { node_group: 'control-plane-us-west1-a' }, base: { center: 1 }, new: { center: 2 } },
  ]);
  expect(messagesOf(answer)).toContainEqual(
    expect.stringContaining('control-plane-us-east1-b with control-plane-us-west1-a')
  );
});

describe('two jobs', () => {
  const job = (name: string, factor: number, extra: string) =>
    builds(4, (day) => ({
      job: name,
      artifacts: {
        Latency_load: perfData(
          [{ Verb: 'GET' }, { Perc99: (100 + day) * factor }],
          [{ Verb: 'PUT' }, { Perc99: 100 + day }],
          [{ Verb: extra }, { Perc99: 1 }]
        ),
      },
    }));
  const files = { ...job('gce', 1, 'LIST'), ...job('aws', 0.25, 'POST') };
  const sides = { base: { jobs: ['gce'] }, new: { jobs: ['aws'] } };

  test('are paired by labels, with a geomean and a word on what has no partner', async () => {
    const answer = await compare(files, { ...sides, correct: false });
    expect(answer.rows.map(({ verdict }) => verdict)).toEqual(['better', 'same']);
    expect(answer.geomeans[0].delta).toBeCloseTo(-0.5);
    expect(messagesOf(answer)).toEqual([
      expect.stringMatching(/base side.*LIST/),
      expect.stringMatching(/new side.*POST/),
    ]);
  });

  test('need more runs by default, for the number of rows, and a large move is not called the same', async () => {
    const { rows } = await compare(files, sides);
    expect(rows[0].p).toBeCloseTo(4 / 70);
    expect(rows).toMatchObject([{ verdict: 'too-few-runs', runsNeeded: 5 }, { verdict: 'same' }]);
  });

  test('are each compared with themselves when both sides hold both', async () => {
    const { rows } = await compare(
      files,
      { base: { skip: 2 }, new: { last: 2 } },
      { jobs: ['gce', 'aws'], filters: [parseFilter('Verb=GET')] }
    );
    expect(rows.map((row) => [row.job, row.base.center])).toEqual([
      ['gce', 100.5],
      ['aws', 25.125],
    ]);
  });
});
