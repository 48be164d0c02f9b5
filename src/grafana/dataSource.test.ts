import 'fake-indexeddb/auto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastValueFrom } from 'rxjs';
import {
  DAY,
  framesOf,
  KUBE_PROXY,
  legendsOf,
  noticesOf,
  NOW,
  rangeOf,
  requestFor,
  rowsOf,
  startDemo,
  USAGE,
  type Demo,
} from '../../test/jest/demoSource';
import { allOf, provideVariables } from '../../test/jest/grafanaServices';
import { settingsSchema } from '../model/settings';
import { writeIndex } from '../indexer/writeIndex';
import plugin from '../plugin.json';
import type { DataSource } from './dataSource';

let demo: Demo;
let source: DataSource;

beforeAll(async () => (demo = await startDemo()));
afterAll(() => demo.close());
beforeEach(() => {
  demo.gcs.heal();
  provideVariables();
  source = demo.open();
});

describe('Save & test', () => {
  test.each(['gcs', 'web'] as const)('lists the jobs of a %s source', async (kind) => {
    expect(await demo.open({ source: kind }).testDatasource()).toEqual({
      status: 'success',
      message: expect.stringMatching(/^Found 2 jobs in .* aws-demo: \d+ runs, the newest from 2026-06-30 .*gce-demo: /),
    });
  });

  test.each([
    [{ bucket: '' }, /has no bucket/],
    [{ bucket: 'results/../other' }, /just the name of the bucket/],
    [{ bucket: 'mistyped' }, /gs:\/\/mistyped.* not found/],
    [{ authenticationType: 'jwt' as const }, /no service account key/],
    [{ path: 'lgos' }, /holds no jobs/],
    [{ source: 'index' as const }, /index/],
    [{ namingRules: [{ name: 'racks', pattern: '(' }] }, /namingRules.0.pattern: "\(" is not a valid RE2/],
    [{ drafts: { slos: '- limit: [' } }, /changes to SLOs are not valid/],
    [
      { aliases: [{ name: 'big', jobs: ['ci-demo-gce-scale', 'ci-demo-aws'] }] },
      /"ci-demo-aws", but there is no such job/,
    ],
    [{ aliases: [{ name: 'big', jobs: [] }] }, /The alias "big" has no jobs/],
  ])('names the cause for %j', async (options, cause) => {
    expect(await demo.open(options).testDatasource()).toEqual({
      status: 'error',
      message: expect.stringMatching(cause),
    });
  });

  test.each([
    ['/srv/results', /is a path.*perftrends serve/],
    ['./results', /is a path/],
    ['C:\\results', /is a path/],
    ['file:///srv/results', /is a path/],
    ['gs://results/logs', /is a bucket/],
    [' results.test ', /has a space/],
  ])('names the cause for the URL "%s"', async (address, cause) => {
    expect((await demo.open({ source: 'web', address }, address).testDatasource()).message).toMatch(cause);
  });

  test.each([
    ['suite.json', 'tests.{"name": id, "value": ms}', 'success', /^Found 1 job/],
    ['suite.json', 'tests.{"name" id}', 'error', /^The reader of Suite is not valid JSONata/],
    ['suite.json', 'tests.{"name": id, "value": $number(id)}', 'error', /suite.json: The reader of Suite failed/],
    ['suite.json', 'cases', 'error', /suite.json: The reader of Suite finds no rows/],
    ['siute.json', 'tests', 'warning', /^The reader of Suite gave nothing.*siute.json/],
  ])('with other results to read, a reader of %s by %s is a %s', async (files, jsonata, status, message) => {
    const run = join(demo.root, 'own/job/1');
    mkdirSync(join(run, 'artifacts'), { recursive: true });
    writeFileSync(join(run, 'started.json'), '{"timestamp": 1700000000}');
    writeFileSync(join(run, 'artifacts/suite.json'), '{"tests": [{"id": "a", "ms": 1}]}');
    writeFileSync(
      join(run, 'artifacts/Timer_load_2023-11-14T22:15:00Z.json'),
      '{"dataItems": [{"data": {"Perc99": 1}, "unit": "ms"}]}'
    );
    const readers = [{ files, metric: 'Suite', jsonata }];
    expect(await demo.open({ path: 'own', aliases: [], readers }).testDatasource()).toEqual({
      status,
      message: expect.stringMatching(message),
    });
  });

  test('a reader that fails on the only files is named before all else', async () => {
    mkdirSync(join(demo.root, 'alone'));
    writeFileSync(join(demo.root, 'alone/suite.json'), '{"tests": [{"id": "a", "ms": 1}]}');
    const readers = [{ files: 'suite.json', metric: 'Suite', jsonata: 'cases' }];
    expect(await demo.open({ path: 'alone', aliases: [], readers }).testDatasource()).toEqual({
      status: 'error',
      message: expect.stringMatching(/^A file for the reader of Suite.*finds no rows/),
    });
  });

  test('a source that was denied is tried again', async () => {
    demo.gcs.inject('denied');
    expect((await source.testDatasource()).message).toMatch(/denied/);
    demo.gcs.heal();
    expect((await source.testDatasource()).status).toBe('success');
  });
});

describe('the proxy routes', () => {
  test.each(plugin.routes)('$path allows only reads of one bucket, even when none is set', ({ method, url }) => {
    expect(method).toBe('GET');
    expect(url).toMatch(/\/\{\{ or \.JsonData\.bucket "-" \}\}(\/o$|\{\{ with \.JsonData\.path |$)/);
  });

  test('no route shadows another, since Grafana matches by prefix', () => {
    const paths = plugin.routes.map(({ path }) => path);
    expect(paths.filter((path) => paths.some((other) => other !== path && path.startsWith(other)))).toEqual([]);
  });
});

describe('a panel', () => {
  test('names the job where it asks several, though only one has the series', async () => {
    const query = { ...KUBE_PROXY, jobs: ['*'], nodeGroups: ['nodes', 'control-plane'] };
    expect(legendsOf(await framesOf(source, query))).toEqual(['aws-demo · control-plane', 'aws-demo · nodes']);
    expect(legendsOf(await framesOf(source, { ...query, nodeGroups: ['nodes'] }))).toEqual([
      'aws-demo · memory · kube-proxy · nodes',
    ]);
  });

  test('lists in descending order where asked, and whole series under texts that no typed filter matches', async () => {
    const list = async (query: object) => rowsOf((await framesOf(source, { kind: 'choices', ...query }))[0]);
    expect(await list({ choices: { of: 'jobs', descending: true } })).toEqual([
      { text: 'gce-demo' },
      { text: 'aws-demo' },
    ]);
    expect(await list({ ...KUBE_PROXY, choices: { of: 'labelValues', key: '*' } })).toEqual([
      { text: 'memory · kube-proxy', value: 'Resource=memory, component=kube-proxy, container=kube-proxy' },
    ]);
  });

  test('a bucket and a web server give the same numbers', async () => {
    const values = async (from: DataSource) => (await framesOf(from, KUBE_PROXY)).map(({ fields }) => fields[1].values);
    const fromBucket = await values(source);
    expect(fromBucket).toHaveLength(2);
    expect(await values(demo.open({ source: 'web' }))).toEqual(fromBucket);
  });

  test('an index in the bucket is recognised, and gives the same numbers', async () => {
    await writeIndex(join(demo.root, 'logs'), join(demo.root, 'index'), settingsSchema.parse({}), {
      jobs: ['ci-demo-aws-scale'],
    });
    const values = async (from: DataSource) => (await framesOf(from, KUBE_PROXY)).map(({ fields }) => fields[1].values);
    const fromIndex = await values(demo.open({ path: '/index/' }));
    expect(fromIndex).toHaveLength(2);
    expect(fromIndex).toEqual(await values(demo.open()));
  });

  test('a reloaded page downloads no artifact again', async () => {
    const query = { jobs: 'aws-demo', metrics: 'PodStartupLatency*' };
    const downloads = () => demo.gcs.requests.splice(0).filter((request) => request.includes('/PodStartupLatency'));
    await framesOf(source, query);
    expect(downloads()).not.toEqual([]);
    await framesOf(demo.open(), query);
    expect(downloads()).toEqual([]);
  });

  test('a failing query leaves its neighbours alone, and a hidden one does not run', async () => {
    const targets = [
      { ...KUBE_PROXY, jobs: ['aws-dmeo'] },
      KUBE_PROXY,
      { kind: 'nonsense', hide: true },
      { schemaVersion: 99 },
    ];
    const { data, errors } = await lastValueFrom(source.query(requestFor(targets)));
    expect(data.map(({ refId }) => refId)).toEqual(['B', 'B']);
    expect(errors).toEqual([
      { refId: 'A', message: expect.stringMatching(/no job "aws-dmeo".*aws-demo/) },
      { refId: 'D', message: expect.stringMatching(/newer Perf Trends/) },
    ]);
  });

  test.each([
    [{}, /Choose a job/],
    [{ jobs: 'aws-demo' }, /Choose a metric/],
    [{ ...KUBE_PROXY, nodeGroups: 'node' }, /node_group=node.*nodes/],
    [{ ...KUBE_PROXY, kind: 'changes', nodeGroups: 'control-plane' }, /No lasting change was found in 1 series/],
  ])('is empty for %j, and says why', async (query, why) => {
    expect(noticesOf(await framesOf(source, query))).toEqual([expect.stringMatching(why)]);
  });

  test('unreadable artifacts become a bounded number of notices that name them', async () => {
    demo.gcs.inject(404, { match: 'artifacts/SchedulingThroughput' });
    const notices = noticesOf(await framesOf(source, { jobs: 'aws-demo', metrics: 'SchedulingThroughput*' }));
    expect(notices).toHaveLength(11);
    expect(notices[0]).toMatch(/^Run \d{19}, .*SchedulingThroughput_load.*not found/);
    expect(notices[10]).toMatch(/\d+ more warnings/);
  });
});

describe('variables', () => {
  const optionsOf = async (query: object, more = {}) => {
    const variables = source.variables as { query: DataSource['query'] };
    return rowsOf((await lastValueFrom(variables.query(requestFor([query], more)))).data[0]).map(({ text }) => text);
  };

  test('chain', async () => {
    expect(await optionsOf({})).toEqual(['aws-demo', 'gce-demo']);
    provideVariables({ job: ['aws-demo'], metric: USAGE });
    expect(await optionsOf({ jobs: '$job', choices: { of: 'metrics' } })).toContain(USAGE);
    expect(await optionsOf({ jobs: '$job', metrics: '$metric', choices: { of: 'nodeGroups' } })).toEqual([
      'control-plane',
      'nodes',
    ]);
  });

  test('keep their options in a range without runs', async () => {
    const range = rangeOf(NOW + DAY, NOW + 2 * DAY);
    expect(await optionsOf({ jobs: 'aws-demo', choices: { of: 'metrics' } }, { range })).toContain(USAGE);
  });

  test('fail with the cause', async () => {
    await expect(optionsOf({ jobs: 'azure', choices: { of: 'metrics' } })).rejects.toThrow('There is no job "azure"');
  });

  test('All draws every job, and names each in the legend', async () => {
    provideVariables({ job: allOf(['aws-demo'], '$__all'), group: 'control-plane' });
    const frames = await framesOf(source, { ...KUBE_PROXY, jobs: '$job', groupBy: 'component' });
    expect(legendsOf(frames)).toEqual(['aws-demo', 'gce-demo']);
  });
});

describe('ad hoc filters', () => {
  const query = { ...KUBE_PROXY, filters: [], legend: '{{component}} {{Resource}}', nodeGroups: 'control-plane' };

  test('narrow series, with one value or several', async () => {
    const filters = [
      { key: 'component', operator: '=|', value: 'kube-proxy', values: ['kube-proxy', 'kube-apiserver'] },
      { key: 'Resource', operator: '!=', value: 'CPU' },
    ];
    expect(legendsOf(await framesOf(source, query, { filters }))).toEqual([
      'kube-apiserver memory',
      'kube-proxy memory',
    ]);
  });

  test('narrow runs', async () => {
    const filters = [{ key: 'run.result', operator: '=', value: 'failure' }];
    const [table] = await framesOf(source, { kind: 'runs', jobs: 'gce-demo' }, { filters });
    expect(new Set(rowsOf(table).map((row) => row.Outcome))).toEqual(
      new Set(['failed with results', 'failed, no results'])
    );
  });

  test('refuse an operator for numbers', async () => {
    await expect(framesOf(source, query, { filters: [{ key: 'Verb', operator: '<', value: '1' }] })).rejects.toThrow(
      'labels are text'
    );
  });

  test("offer the keys and values of the dashboard's queries", async () => {
    const { targets: queries } = requestFor([KUBE_PROXY, { jobs: 'mistyped', metrics: USAGE }]);
    expect(await source.getTagKeys({ filters: [], queries })).toEqual(
      expect.arrayContaining([{ text: 'component' }, { text: 'run.result' }])
    );
    await framesOf(source, KUBE_PROXY);
    expect(await source.getTagValues({ filters: [], key: 'node_group' })).toEqual([
      { text: 'control-plane' },
      { text: 'nodes' },
    ]);
  });
});
