/** The brief and summary layouts, of which the shipped dashboards are made. */
import { range } from 'd3-array';
import { build, builds, FIRST_START, perfData, wobble } from '../../../dev/support/builds';
import { writeFiles } from '../../../dev/support/tempDir';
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
import type { DataSource } from '../dataSource';
import { jobColumn } from '../frames/brief';
import { stretchesOf } from '../frames/stretches';

const ALWAYS = { range: rangeOf(0, NOW + 1000 * DAY) };
/** The first of twenty days that end with the demo, so that no job is retired. */
const RECENTLY = Math.floor((NOW - FIRST_START) / DAY) - 20;
const startup = (Perc99: number) => perfData([{ Metric: 'pod_startup' }, { Perc99 }]);
const STARTUP = 'PodStartupLatency_PodStartupLatency_load';

let demo: Demo;
let source: DataSource;

beforeAll(async () => {
  demo = await startDemo();
  source = demo.open();
  const jobs: Record<string, (day: number) => object> = {
    fine: (day) => ({ [STARTUP]: startup(3000 * wobble(day)) }),
    'no-slo': (day) => ({ Timer_load: startup(3000 * wobble(day)) }),
    barren: (day) => (day < 17 ? { [STARTUP]: startup(3000 * wobble(day)) } : {}),
    gone: (day) => ({ [STARTUP]: day < 19 ? startup(9000) : perfData([{ Metric: 'other' }, { Perc99: 1 }]) }),
    wild: (day) => ({ Timer_load: startup(day % 2 === 1 ? 100 + 45 * day : 100) }),
    uneven: (day) => ({
      Timer_load: perfData(
        [{ Step: 'small' }, { Perc99: (day < 12 ? 10 : 30) * wobble(day) }],
        [{ Step: 'alike' }, { Perc99: (day < 12 ? 20 : 40) * wobble(day) }],
        [{ Step: 'huge' }, { Perc99: (day < 12 ? 5000 : 7000) * wobble(day) }]
      ),
    }),
    twins: () => ({ [STARTUP]: startup(9000), [`Stateless${STARTUP}`]: startup(9000) }),
  };
  for (const [job, artifactsOf] of Object.entries(jobs)) {
    writeFiles(
      `${demo.root}/logs`,
      Object.assign({}, ...range(20).map((day) => build(RECENTLY + day, { job, artifacts: artifactsOf(day) })))
    );
  }
  writeFiles(
    `${demo.root}/logs`,
    builds(20, (day) => ({ job: 'old', artifacts: jobs.fine(day) }))
  );
});
afterAll(() => demo.close());

const table = async (query: object, more = {}) =>
  rowsOf((await framesOf(source, { layout: 'brief', ...query }, more))[0]);

async function tile(kind: string, jobs: string[], more: object = ALWAYS) {
  const [{ fields }] = await framesOf(source, { kind, jobs, layout: 'summary' }, more);
  const [{ values, config }] = fields;
  return `${config.color.fixedColor} ${values[0] ?? config.noValue}, ${config.displayNameFromDS}`;
}

describe('a tile', () => {
  test.each([
    ['changes', ['fine'], 'green 0, among 1 series'],
    ['changes', ['old'], 'text Partly judged, among 1 series; 1 job not judged'],
    ['slo', ['fine'], 'green 0, among 1 series with an SLO'],
    ['slo', ['no-slo'], 'text Not judged, no series with an SLO'],
    ['changes', ['barren'], 'text Partly judged, among 1 series; 1 job not judged'],
    ['changes', ['fine', 'barren'], 'text Partly judged, among 2 series; 1 job not judged'],
    ['slo', ['barren'], expect.stringMatching(/^text .*1 job not judged/)],
    ['slo', ['gone'], 'text Not judged, 1 series not judged'],
    ['slo', ['twins'], 'red 1, among 1 series with an SLO'],
  ])('of %s in %j reads "%s"', async (kind, jobs, expected) => {
    expect(await tile(kind, jobs)).toEqual(expected);
  });

  test.each(['incidents', 'changes', 'slo', 'runs'])('of %s is no green 0 for a range with no runs', async (kind) => {
    expect(await tile(kind, ['aws-demo'], { range: rangeOf(0, DAY) })).toMatch(/^text Not judged/);
  });
});

test('a measurement is one row, whichever of its stats moved', async () => {
  const rows = await table({ ...KUBE_PROXY, kind: 'changes', stats: [] });
  expect(rows).toMatchObject([
    { Verdict: 'regression', Series: expect.stringMatching(/^kube-proxy memory \(nodes\) p\d+ · Res/) },
  ]);
});

test('a row names its job unless only that job was asked for', async () => {
  const jobsOf = async (jobs: string[]) =>
    (await table({ ...KUBE_PROXY, kind: 'changes', jobs })).map(({ Job }) => Job);
  expect([await jobsOf(['aws-demo']), await jobsOf(['aws-demo', 'gce-demo'])]).toEqual([[undefined], ['aws-demo']]);
});

test.each([
  [
    ['short', 'periodic-kubevirt-e2e-k8s-1.34-sig-performance-kwok'],
    ['short', '…1.34-sig-performance-kwok'],
  ],
  [['a', 'b'].map((start) => `${start}-and-then-an-end-that-is-the-same-in-both`)],
])('the jobs %j keep what tells them apart', (jobs, shown = jobs) => {
  const rows = jobs.map((job) => ({ job }));
  expect(rows.map(jobColumn(rows).value)).toEqual(shown);
});

test.each([1, 7, 30, 2000])(
  "from a range of %d days, each row's link opens a chart that shows that row",
  async (days) => {
    const rows = await table(
      { kind: 'changes', jobs: ['gce-demo'], stats: ['p99'] },
      { range: rangeOf(NOW - days * DAY, NOW) }
    );
    expect(rows.length).toBeGreaterThan(1);
    for (const { trendLink, Series, Change, Since } of rows) {
      const link = new URLSearchParams(trendLink);
      const [from, to] = ['from', 'to'].map((end) => Number(link.get(end)));
      const again = await table({ kind: 'changes', jobs: ['gce-demo'], stats: ['p99'] }, { range: rangeOf(from, to) });
      expect(again).toContainEqual(expect.objectContaining({ Series, Change, Since }));
      expect([from < Since, to - from < 32 * DAY]).toEqual([true, true]);
    }
  }
);

describe('a comparison', () => {
  const compare = (base: object, next: object) =>
    table({
      kind: 'compare',
      jobs: ['gce-demo'],
      metrics: [LATENCY],
      stats: ['p99'],
      comparison: { base, new: next },
    });

  test('of runs with themselves is refused', async () => {
    expect(await compare({ last: 10 }, { last: 10 })).toEqual([
      { Note: expect.stringMatching(/^Both sides are the same/) },
    ]);
  });

  test('links to a chart of both sides', async () => {
    const [row] = await compare({ last: 10, jobs: ['aws-demo'], to: '2026-06-20' }, { last: 10 });
    const link = new URLSearchParams(row.trendLink);
    expect(link.getAll('var-job')).toEqual(['gce-demo', 'aws-demo']);
    expect(Number(link.get('from'))).toBeLessThan(Date.parse('2026-06-18'));
  });
});

test('a check does not call a large move in a noisy series the same', async () => {
  expect(await table({ kind: 'check', jobs: ['wild'] }, ALWAYS)).toMatchObject([{ Verdict: 'too noisy' }]);
});

test('a limit far above the lines is named, and not drawn', async () => {
  const query = { jobs: ['aws-demo'], metrics: [LATENCY], stats: ['p99'], overlays: ['slo'] };
  const frames = await framesOf(source, { ...query, filters: [{ label: 'Scope', values: ['namespace'] }] });
  expect(legendsOf(frames).at(-1)).toMatch(/^SLO: .*not drawn/);
  expect(frames.at(-1).fields[1].config.custom.hideFrom.viz).toBe(true);
});

test.each([
  [
    [1, 2, 3, 5000, 5001],
    [
      [1, 3],
      [5000, 5001],
    ],
  ],
  [[1, 2, 3, 9, 10], [[1, 10]]],
  [[7], [[7, 7]]],
  [[], []],
])('the times %j are the stretches %j', (times, stretches) => {
  expect(stretchesOf(times)).toEqual(stretches);
});

describe('incidents', () => {
  const query = { kind: 'incidents', jobs: ['aws-demo', 'gce-demo'] };

  test('are listed most urgent first, by status, and link to themselves over a range that holds their start', async () => {
    const [first] = await table(query, { range: rangeOf(NOW - DAY, NOW) });
    expect(first).toMatchObject({ Status: 'open', Incident: expect.stringMatching(/^LIST pods/), Note: 'SLO at risk' });
    const link = new URLSearchParams(first.incidentLink);
    expect(link.getAll('var-job')).toEqual(query.jobs);
    expect(Number(link.get('from'))).toBeLessThan(first.Since - 5 * DAY);
    expect(await table({ ...query, incidents: { id: link.get('var-incident') } })).toMatchObject([
      { Incident: first.Incident },
    ]);
    expect(await table({ ...query, incidents: { statuses: ['known'] } })).toEqual([
      { Note: expect.stringMatching(/^No incident/) },
    ]);
  });

  test('chart the number in their title first, at the stat that has the SLO', async () => {
    const [{ incidentLink }] = await table(query);
    const incidents = { id: new URLSearchParams(incidentLink).get('var-incident'), part: 'chart' };
    expect(legendsOf(await framesOf(source, { ...query, incidents })).slice(0, 2)).toEqual([
      expect.stringMatching(/^LIST pods \(cluster\) p99/),
      expect.stringMatching(/^LIST pods \(cluster\) SlowCount/),
    ]);
  });

  test('leave out of the chart a line that would press the first one flat', async () => {
    const own = { kind: 'incidents', jobs: ['uneven'] };
    const [{ incidentLink }] = await table(own, ALWAYS);
    const incidents = { id: new URLSearchParams(incidentLink).get('var-incident'), part: 'chart' };
    const names = legendsOf(await framesOf(source, { ...own, incidents }, ALWAYS)).join();
    expect(['small', 'alike', 'huge'].filter((step) => names.includes(step))).toEqual(['small', 'alike']);
  });

  test('are annotations with their suspects', async () => {
    const [marks] = await framesOf(source, { ...query, queryType: 'annotation' });
    expect(rowsOf(marks)).toContainEqual(
      expect.objectContaining({
        title: expect.stringMatching(/^kube-proxy/),
        text: expect.stringContaining('node-image'),
        tags: 'open,aws-demo',
      })
    );
  });

  test('have no part without an id, and an unknown id is an error', async () => {
    expect(await table({ ...query, incidents: { part: 'suspects' } })).toEqual([
      { Note: expect.stringMatching(/^Choose an incident/) },
    ]);
    await expect(table({ ...query, incidents: { part: 'chart', id: 'none' } })).rejects.toThrow(
      'There is no incident "none"'
    );
  });
});
