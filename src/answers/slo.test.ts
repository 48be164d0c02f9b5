import { builds, idOf, perfData } from '../../dev/support/builds';
import { engineOver, messagesOf, queryFor } from '../../test/support/engineOver';
import { checkSlos } from './slo';

const API = 'APIResponsivenessPrometheus_simple_load';
const call = (Scope: string, Perc99: number, SlowCount = '5', Verb = 'GET') =>
  perfData([{ Verb, Scope, Count: '90', SlowCount }, { Perc99 }]);
const startup = (Perc99: number) =>
  perfData([{ Metric: 'pod_startup' }, { Perc99 }], [{ Metric: 'run_to_watch' }, { Perc99 }]);

async function check(runs: object[], slos: object[] = []) {
  const { engine } = await engineOver(
    builds(runs.length, (day) => ({ artifacts: runs[day] })),
    { slos }
  );
  return checkSlos(engine, queryFor(), {});
}

test.each([
  ['one object within 1 s', { [API]: call('resource', 750) }, 'met', 0.25],
  ['one object past 1 s', { [API]: call('resource', 1500) }, 'breached', -0.5],
  ['one slow call', { [API]: call('resource', 1500, '1') }, 'forgiven', -0.5],
  ['a namespace within 30 s', { [API]: call('namespace', 15_000) }, 'met', 0.5],
  ['a POST to a namespace past 1 s', { [API]: call('namespace', 1500, '5', 'POST') }, 'breached', -0.5],
  ['a PATCH with no scope past 1 s', { [API]: call('', 1500, '5', 'PATCH') }, 'breached', -0.5],
  ['the cluster past 30 s', { [API]: call('cluster', 45_000) }, 'breached', -0.5],
  ['latency pods past 5 s', { PodStartupLatency_PodStartupLatency_load: startup(7500) }, 'breached', -0.5],
  [
    'the enforced one of two API measurements',
    { [API]: call('resource', 500), APIResponsivenessPrometheus_load: call('resource', 9000) },
    'met',
    0.5,
  ],
])('%s', async (_, artifacts, status, headroom) => {
  expect((await check([artifacts])).rows).toMatchObject([{ status, headroom }]);
});

test('pods of the create phase have no 5 s limit', async () => {
  const answer = await check([{ PodStartupLatency_CreatePhasePodStartupLatency_load: startup(60_000) }]);
  expect(answer.rows).toEqual([]);
  expect(messagesOf(answer)).toEqual([expect.stringContaining('No SLO covers')]);
});

test('breaches are counted over the runs', async () => {
  const { rows } = await check([2000, 500, 3000, 4000].map((p99) => ({ [API]: call('resource', p99) })));
  expect(rows).toMatchObject([{ runs: 4, breaches: 3, streak: 2, value: 4000, lastBreach: { id: idOf(3) } }]);
});

test('an override changes an official limit and keeps its selector', async () => {
  const { rows } = await check(
    [{ [API]: call('resource', 1500), PodStartupLatency_PodStartupLatency_load: startup(2500) }],
    [{ name: 'api-call-single-object', limit: 2, unit: 's' }]
  );
  expect(rows.map(({ slo, status }) => [slo.limit, status])).toEqual([
    [2000, 'met'],
    [5000, 'met'],
  ]);
});

test('a floor of our own is breached from below', async () => {
  const floor = { name: 'throughput', metrics: ['SchedulingThroughput*'], stats: ['p50'], limit: 100, bound: 'min' };
  const { rows } = await check(
    [{ SchedulingThroughput_load: { perc50: 80, perc90: 90, perc99: 95, max: 99 } }],
    [floor]
  );
  expect(rows).toMatchObject([{ stat: 'p50', status: 'breached', headroom: -0.2 }]);
});
