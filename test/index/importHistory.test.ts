import { build, idOf, instanceId, perfData, usage } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { jsonAnswer, startTestServer, type TestServer } from '../../dev/support/testServer';
import { messagesOf, valuesOf } from '../support/engineOver';
import { ask, index } from './indexes';

const MIB = 2 ** 20;
const CALL = { Resource: 'pods', Verb: 'LIST' };
const perDay = (items: (day: number) => object[]) =>
  Object.fromEntries([0, 1, 2].map((day) => [idOf(day), items(day)]));

/** Days 0 to 2, where each number is ten and the day. */
const CHARTS = {
  'E2E/LoadResources': perDay((day) => [
    {
      data: { 99: 10 + day },
      unit: 'MiB',
      labels: { PodName: `kube-proxy-${instanceId(day, 0)}/kube-proxy`, Resource: 'memory' },
    },
  ]),
  'APIServer/LoadResponsiveness_Prometheus': perDay((day) => [
    { data: { Perc99: 10 + day }, unit: 'ms', labels: CALL },
  ]),
  'APIServer/LoadRequestCount_Prometheus': perDay((day) => [
    { data: { RequestCount: 10 + day }, unit: '', labels: CALL },
  ]),
  ...Object.fromEntries(
    ['Scheduler/SchedulingThroughput', 'Scheduler/LoadSchedulingThroughput'].map((chart) => [
      chart,
      perDay((day) => [{ data: { Perc99: 10 + day }, unit: '1/s', labels: { TestName: 'load' } }]),
    ])
  ),
};

/** Days 2 and 3, where each number is twenty and the day. */
const files = () =>
  tempDir(
    Object.assign(
      {},
      ...[2, 3].map((day) =>
        build(day, {
          artifacts: {
            ResourceUsageSummary_load: usage({ [`kube-proxy-${instanceId(day, 0)}/kube-proxy`]: (20 + day) * MIB }),
            APIResponsivenessPrometheus_load: perfData([{ ...CALL, Count: String(20 + day) }, { Perc99: 20 + day }]),
            SchedulingThroughput_load: { perc99: 20 + day, perc50: 0, perc90: 0 },
          },
        })
      )
    )
  );

let perfDash: TestServer;
beforeAll(async () => {
  const names = Object.keys(CHARTS).map((name) => name.split('/'));
  perfDash = await startTestServer(({ pathname, searchParams }) => {
    const [category, name] = ['metriccategoryname', 'metricname'].map((key) => searchParams.get(key));
    const reply = {
      '/jobnames': ['gce-5000Nodes'],
      '/metriccategorynames': [...new Set(names.map(([first]) => first))],
      '/metricnames': names.filter(([first]) => first === category).map(([, second]) => second),
      '/buildsdata': { job: 'load', version: 'v1', builds: CHARTS[`${category}/${name}`] },
    }[pathname];
    return reply ? jsonAnswer(reply) : { status: 404 };
  });
});
afterAll(() => perfDash.close());

async function expectJoined(out: string, job: string, settings = {}) {
  const filters = [{ label: 'Resource', values: ['memory', 'pods', ''] }];
  const answer = await ask(out, { jobs: [job], stats: ['p99', 'Count'], across: 'sum', filters }, settings);
  const joined = [10, 11, 22, 23];
  expect([valuesOf(answer), answer.warnings]).toEqual([[joined, joined, joined.map((mib) => mib * MIB), joined], []]);
}

test("perf-dash's history joins the series of the files, which win wherever both have a run", async () => {
  const [tree, out] = [files(), tempDir()];
  await index(tree, out);
  expect((await index(perfDash.url, out, { jobs: ['gce-5000Nodes'] })).jobs).toMatchObject([{ job: 'load', added: 2 }]);
  await expectJoined(out, 'load');
  for (const source of [tree, perfDash.url]) {
    expect(await index(source, out)).toMatchObject({ jobs: [{ added: 0, updated: 0 }], warnings: [] });
  }
});

describe('imported before the files', () => {
  const settings = { aliases: [{ name: 'gce-5000Nodes', jobs: ['load'] }] };

  test('with an alias, it goes under the job of the files', async () => {
    const out = tempDir();
    await index(perfDash.url, out, { settings });
    await index(files(), out, { settings });
    await expectJoined(out, 'load');
  });

  test("with none, it keeps perf-dash's names, and a later alias joins it", async () => {
    const out = tempDir();
    expect(messagesOf(await index(perfDash.url, out))).toEqual([expect.stringContaining("is Prow's load")]);
    const chart = await ask(out, { jobs: ['gce-5000Nodes'], metrics: ['APIServer/LoadRequestCount_Prometheus'] });
    expect(valuesOf(chart)).toEqual([[10, 11, 12]]);
    await index(files(), out);
    await expectJoined(out, 'gce-5000Nodes', settings);
  });
});
