import { textUtil } from '@grafana/data';
import { rowsOf } from '../../../test/jest/demoSource';
import type { Run } from '../../model/run';
import type { TrendSeries } from '../../answers/trend';
import { quantityColumn } from '../../answers/columns';
import { namesSheet } from '../../answers/names';
import { annotationFrame } from './annotations';
import { fieldLabels, legends } from './legends';
import { sheetFrames } from './sheetFrame';
import { trendFrames } from './trendFrames';

const SERIES = { job: 'gce', metric: 'Usage', labels: {}, stat: 'p99', unit: 'bytes' };
const STYLE = { legend: '', alwaysNamed: [], range: [0, 10] as [number, number] };

function seriesOf(...runs: Array<Partial<Run>>): TrendSeries {
  return {
    ...SERIES,
    points: runs.map((run) => ({ run: { id: '1', ...run } as Run, time: run.start ?? 0, value: null, count: 0 })),
  };
}

test.each([
  [[{}], '', ['Usage p99']],
  [[{ labels: { component: 'etcd', container: 'etcd' } }], '', ['etcd']],
  [[{ stat: 'p50' }, { job: 'aws' }], '', ['gce · p50', 'aws · p99']],
  [[{ labels: { Verb: 'GET', Scope: 'x' } }, { labels: { Verb: 'PUT', Scope: 'x' } }], '', ['GET', 'PUT']],
  [[{ unit: 'cores' }, {}], '', ['cores', 'bytes']],
  [[{ labels: { job: 'mine' } }], '{{ job }}/{{exported_job}}{{__proto__}}', ['gce/mine']],
  [[{}, { stat: 'p50' }], '{{job}}', ['gce', 'gce (2)']],
])('the legends of %j with the template %j are %j', (series, template, expected) => {
  expect(
    legends(
      series.map((each) => fieldLabels({ ...SERIES, ...each })),
      template
    )
  ).toEqual(expected);
});

test('time is strictly ascending when runs start together, and a missing value is null', () => {
  const [{ fields }] = trendFrames([seriesOf({ start: 5 }, { start: 5 }, { start: 6 }, { start: 9 })], STYLE);
  expect([fields[0].values, fields[1].values]).toEqual([[5, 6, 7, 9], Array(4).fill(null)]);
});

test('a result file cannot plant a script in a link or an annotation', () => {
  const script = 'javascript:alert(1)';
  expect(rowsOf(trendFrames([seriesOf({ link: script })], STYLE)[0])[0].runLink).toBe('');
  const [{ text }] = rowsOf(
    annotationFrame([{ time: 0, title: '', tags: [], lines: ['<img src=x>'], links: [['Run', script]] }])
  );
  expect(text).not.toMatch(/<img|javascript/);
});

test("a point's links come through Grafana's sanitiser whole", () => {
  const job = 'c++ & go';
  const link = `https://ci.test/run?job=${encodeURIComponent(job)}`;
  const series = { ...seriesOf({ link, metrics: ['etcd_CPUProfile_load'] }), job };
  const [frame] = trendFrames([series], { ...STYLE, uid: 'a' });
  const [toRun, toProfile] = frame.fields[1].config.links.map(({ url }) => {
    const filled = url.replace(/\$\{__data.fields.(\w+):raw}/, (_, field) => rowsOf(frame)[0][field]);
    return new URL(textUtil.sanitizeUrl(filled), 'http://grafana.test').searchParams;
  });
  expect([[...toRun], toProfile.get('var-job')]).toEqual([[['job', job]], job]);
  const [{ text }] = rowsOf(annotationFrame([{ time: 0, title: '', tags: [], lines: [], links: [['Run', link]] }]));
  expect(text).toContain(link);
});

test('a column of mixed units shows each number in its own', async () => {
  const rows = [
    { unit: 'bytes', value: 2 ** 21 },
    { unit: 'ms', value: 1500 },
    { unit: 'pods/s', value: 12.5 },
  ];
  const [{ fields }] = await sheetFrames(
    '',
    { rows, columns: [quantityColumn('Value', ({ value }) => value)] },
    { query: {} },
    []
  );
  expect(fields[0].values).toEqual(['2 MiB', '1.50 s', '12.5 pods/s']);
});

test('a proposed rule is shown ready to paste, beside what it would merge', async () => {
  const rule = { name: 'rack', label: 'Host', pattern: '^rack\\d+$', replacement: 'rack*' };
  const merges = [{ canonical: 'rack*', values: ['rack1', 'rack2'] }];
  const [row] = rowsOf(
    (
      await sheetFrames(
        '',
        namesSheet({ rows: [], proposals: [{ metric: 'Usage', label: 'Host', rule, merges }] }),
        { query: {} },
        []
      )
    )[0]
  );
  expect([row.Series, row['Raw names'], JSON.parse(row['Proposed rule'])]).toEqual([
    'Host=rack*',
    'rack1, rack2',
    rule,
  ]);
});
