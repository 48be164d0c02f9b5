import type { DataFrame } from '@grafana/data';
import {
  DAY,
  framesOf,
  KUBE_PROXY,
  LATENCY,
  legendsOf,
  NOW,
  rangeOf,
  rowsOf,
  startDemo,
  type Demo,
} from '../../../test/jest/demoSource';
import { provideVariables } from '../../../test/jest/grafanaServices';
import trends from '../../dashboards/trends.json';
import type { DataSource } from '../dataSource';

const WORKERS = { ...KUBE_PROXY, nodeGroups: ['nodes'] };

let demo: Demo;
let source: DataSource;

beforeAll(async () => {
  demo = await startDemo();
  source = demo.open();
});
afterAll(() => demo.close());

async function annotations(target: object, days = 20) {
  const query = source.annotations?.prepareQuery?.({
    name: '',
    enable: true,
    iconColor: '',
    target: { refId: 'A', ...target },
  });
  return rowsOf((await framesOf(source, query ?? {}, { range: rangeOf(NOW - days * DAY, NOW) }))[0]);
}

describe('a trend', () => {
  test('is a data plane frame for each series, named by what differs', async () => {
    const frames = await framesOf(source, KUBE_PROXY);
    expect(legendsOf(frames)).toEqual(['control-plane', 'nodes']);
    expect(frames[1].meta).toEqual({ type: 'timeseries-multi', typeVersion: [0, 1] });
    expect(frames[1].fields.map(({ type }) => type)).toEqual([
      'time',
      'number',
      'string',
      'string',
      'string',
      'string',
      'string',
    ]);
    expect(frames[1].fields[1]).toMatchObject({
      config: { unit: 'bytes', links: [{ url: '${__data.fields.runLink:raw}' }, { title: "Open this run's profile" }] },
      labels: { job: 'aws-demo', component: 'kube-proxy', node_group: 'nodes', stat: 'p99' },
    });
  });

  test('has points that carry their run', async () => {
    const [point] = rowsOf((await framesOf(source, WORKERS))[0]);
    expect(point).toMatchObject({
      run: expect.stringMatching(/^\d{19}$/),
      commit: expect.stringMatching(/^[\da-f]{10}$/),
      result: 'success',
    });
    expect(point.runLink).toMatch(new RegExp(`^https://prow.example.com/.*/ci-demo-aws-scale/${point.run}$`));
  });

  test('grouped by week has a center inside a band, and a count', async () => {
    const [center, high, low] = await framesOf(source, { ...WORKERS, legend: 'proxy', runGrouping: { by: 'week' } });
    expect(high.fields[1].config.custom.fillBelowTo).toBe(low.fields[1].config.displayNameFromDS);
    const [week, top, bottom] = [center, high, low].map((frame) => rowsOf(frame)[1]);
    expect(week).toMatchObject({ group: '2026-06-15', count: expect.stringMatching(/^\d\d$/) });
    expect(bottom.low < week.value && week.value < top.high).toBe(true);
  });

  test('has fitted levels that step once at a regression', async () => {
    const [line, level] = await framesOf(source, { ...WORKERS, overlays: ['levels'] });
    expect(new Set(level.fields[1].values).size).toBe(2);
    expect(level.fields[1].config.color).toEqual(line.fields[1].config.color);
  });

  test('has one line for each SLO that covers it', async () => {
    const frames = await framesOf(source, { jobs: 'gce-demo', metrics: LATENCY, stats: 'p99', overlays: ['slo'] });
    const limits = frames.filter(({ fields }) => fields[1].name === 'limit');
    expect(limits.map(({ fields }) => fields[1].values[0]).sort()).toEqual([1000, 30000]);
  });
});

describe('changes', () => {
  let table: DataFrame;
  beforeAll(async () => ([table] = await framesOf(source, { ...KUBE_PROXY, kind: 'changes' })));

  test('are rows that link to their runs and commits', () => {
    const [change, ...others] = rowsOf(table);
    expect(others).toEqual([]);
    expect(change).toMatchObject({ Verdict: 'regression', Change: expect.closeTo(0.35, 1), Stat: 'p99' });
    expect(change.firstRunLink).toContain(change['First run']);
    expect(change.commitsLink).toMatch(/^https:\/\/github.com\/kubernetes\/kubernetes\/compare\/\w+\.\.\.\w+$/);
  });

  test("link to a Trends view that holds just the change's series, around its run", async () => {
    const [change] = rowsOf((await framesOf(source, { kind: 'changes', jobs: 'gce-demo', metrics: LATENCY }))[0]);
    const link = Object.fromEntries(
      [...new URLSearchParams(change.trendLink)].map(([name, value]) => [name.replace('var-', ''), value])
    );
    const defaults = trends.templating.list.map(({ name, current }) => [name, current?.value ?? '']);
    provideVariables({ ...Object.fromEntries(defaults), ...link });
    const query = { ...trends.panels[1].targets?.[0], overlays: [] };
    const [line, ...others] = await framesOf(source, query, { range: rangeOf(Number(link.from), Number(link.to)) });
    expect([link.datasource, others]).toEqual(['demo', []]);
    expect(rowsOf(line).map(({ run }) => run)).toEqual(
      expect.arrayContaining([change['Previous run'], change['First run']])
    );
  });

  test('are annotations at their first run', async () => {
    expect(await annotations({ ...KUBE_PROXY, kind: 'changes' })).toEqual([
      expect.objectContaining({
        time: rowsOf(table)[0].Since,
        tags: 'regression,aws-demo',
        text: expect.stringMatching(/MiB to .*Commit range/),
      }),
    ]);
  });
});

test('run annotations mark failures and version changes', async () => {
  const titles = (await annotations({ jobs: 'aws-demo' }, 100)).map(({ title }) => title);
  expect(titles.filter((title) => title === 'Failed run')).toHaveLength(4);
  expect(titles).toContain('Version change');
});

test('a comparison is split at the time of a change, or else in the middle of the range', async () => {
  const range = rangeOf(NOW - 20 * DAY, NOW);
  const compare = async (comparison: object) =>
    rowsOf((await framesOf(source, { ...WORKERS, kind: 'compare', comparison }, { range }))[0])[0];
  const daysAgo = (days: number) => new Date(NOW - days * DAY).toISOString();
  const byHand = (days: number) => compare({ base: { to: daysAgo(days) }, new: { from: daysAgo(days) } });
  expect(await compare({ changedAt: '' })).toEqual(await byHand(10));
  expect(await compare({ changedAt: daysAgo(3) })).toEqual(await byHand(3));
  const justChanged = { ...WORKERS, kind: 'compare', layout: 'brief', comparison: { changedAt: daysAgo(0.001) } };
  expect(rowsOf((await framesOf(source, justChanged, { range }))[0])).toEqual([
    { Note: 'No run of this time range started after the change.' },
  ]);
  expect((await byHand(3)).n).not.toBe((await byHand(10)).n);
});

test('a comparison puts what got worse first, and ends with the geomean', async () => {
  const compare = async (last: number) =>
    rowsOf(
      (
        await framesOf(source, {
          ...KUBE_PROXY,
          kind: 'compare',
          comparison: { base: { skip: 6, last }, new: { last } },
        })
      )[0]
    );
  expect(await compare(6)).toMatchObject([
    { Verdict: 'worse', Delta: expect.closeTo(0.35, 1), n: '6+6', Series: expect.stringContaining('node_group=nodes') },
    { Verdict: 'same' },
    { Verdict: 'geomean of 2', Delta: expect.closeTo(0.16, 1), Base: null },
  ]);
  expect((await compare(3))[0].Verdict).toBe('too few runs (need 4+4)');
});

test('the SLO table opens with the breach', async () => {
  const [breach, next] = rowsOf((await framesOf(source, { kind: 'slo', jobs: 'gce-demo' }))[0]);
  expect([breach.Status, breach.Breaches, next.Status]).toEqual(['breached', 4, 'met']);
  expect(breach.Headroom).toBeCloseTo(1 - breach.Latest / breach.Limit);
});

test('the names table shows what was merged, and by which rule', async () => {
  expect(rowsOf((await framesOf(source, { ...WORKERS, kind: 'names' }))[0])).toMatchObject([
    {
      Rules: expect.stringMatching(/ec2|aws/),
      'Raw names': expect.stringMatching(/^kube-proxy-i-0\w{16}\/kube-proxy, /),
    },
  ]);
});
