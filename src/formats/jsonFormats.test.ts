import { readOne } from '../../test/support/readOne';
import { tableNumbers } from '../../test/support/tableNumbers';
import { describeFile } from './artifactName';

const read = (json: unknown, name = 'result.json') => readOne(JSON.stringify(json), name);
const numbers = async (json: unknown) => tableNumbers((await read(json)).tables);
const perfData = (...dataItems: unknown[]) => ({ version: 'v1', dataItems });
const latency = (Perc99: number, labels: object) => ({ data: { Perc99 }, unit: 'ms', labels });

describe('PerfData', () => {
  test('counts are stats, and empty or padded labels are absent', async () => {
    const labels = { Verb: 'GET', Subresource: '', result: 'not applicable', Count: '12', SlowCount: '1' };
    expect(await numbers(perfData(latency(3, labels)))).toEqual([
      { 'Verb=GET p99 ms lower': 3, 'Verb=GET Count count': 12, 'Verb=GET SlowCount count lower': 1 },
    ]);
  });

  test('a count on anything but an API call stays a label', async () => {
    expect(await numbers(perfData(latency(3, { count: '12' })))).toEqual([{ 'count=12 p99 ms lower': 3 }]);
  });

  test('stray spaces and capitals in a unit do not split a series', async () => {
    const item = { data: { Perc99: 3 }, unit: ' MS ', labels: { Verb: 'GET ' } };
    expect(await numbers(perfData(item))).toEqual([{ 'Verb=GET p99 ms lower': 3 }]);
  });

  test('a call that was never made has a count and no latency', async () => {
    expect(await numbers(perfData(latency(0, { Verb: 'GET', Count: '0' })))).toEqual([{ 'Verb=GET Count count': 0 }]);
  });

  test('a startup phase of zero is real only if some pod started', async () => {
    const startup = (total: number) =>
      perfData(latency(0, { Metric: 'create_to_schedule' }), latency(total, { Metric: 'pod_startup' }));
    expect((await numbers(startup(900)))[0]['Metric=create_to_schedule p99 ms lower']).toBe(0);
    expect(await numbers(startup(0))).toEqual([{}]);
  });

  test('an item with the same labels again is another sample', async () => {
    expect(await numbers(perfData(latency(1, { a: 'x', b: 'y' }), latency(2, { b: 'y', a: 'x' })))).toEqual([
      { 'a=x, b=y p99 ms lower': 1 },
      { 'a=x, b=y p99 ms lower': 2 },
    ]);
  });

  test.each([
    ['SchedulingThroughput', 'Average', 's', 'avg pods/s higher'],
    ['scheduler_attempt_duration_seconds', 'Perc95', 'ms', 'p95 ms lower'],
    ['Throughput', 'Perc05', 'kbytes/sec', 'p5 kbytes/sec higher'],
    ['PacketPerSecond', 'Value', 'second', 'Value second higher'],
    ['LostPackets', 'Value', 'percentage', 'Value percentage lower'],
    ['dns', 'qps', '1/s', 'qps 1/s higher'],
    ['dns', 'queries_lost', '', 'queries_lost lower'],
    ['envoy', 'Open connections', 'count', 'Open connections count'],
  ])('%s with %s in "%s" is %s', async (Metric, stat, unit, quantity) => {
    const item = { data: { [stat]: 7 }, unit, labels: { Metric } };
    expect(await numbers(perfData(item))).toEqual([{ [`Metric=${Metric} ${quantity}`]: 7 }]);
  });

  test('a bare item is read, and an item with null data is nothing', async () => {
    expect(await numbers(latency(5, {}))).toEqual([{ 'p99 ms lower': 5 }]);
    expect(await read(perfData({ data: null, unit: '' }))).toMatchObject({ tables: [], problems: [] });
  });

  test('a bad number or item costs only itself, and is named', async () => {
    const { tables, problems } = await read(perfData({ data: { Perc50: 'fast', Perc99: '2.5' }, unit: 'ms' }, 7));
    expect(tableNumbers(tables)).toEqual([{ 'p99 ms lower': 2.5 }]);
    expect(problems).toEqual(['"Perc50" is "fast", which is not a number.', 'An item has no "data": 7.']);
  });
});

describe('ResourceUsageSummary', () => {
  const entry = (Name: string, CPU: number, Mem: number) => ({ Name, CPU, Mem });

  test('lists may differ in order, length and key case, and the averages are rows', async () => {
    const usage = { 99: [entry('a/x', 1, 10), entry('b/x', 3, 30)], 100: [{ name: 'b/x', Cpu: 4, mem: 40 }], 50: null };
    expect(await numbers(usage)).toEqual([
      {
        'PodName=a/x, Resource=CPU p99 cores lower': 1,
        'PodName=b/x, Resource=CPU p99 cores lower': 3,
        'PodName=all-nodes, Resource=CPU_Average p99 cores lower': 2,
        'PodName=a/x, Resource=memory p99 bytes lower': 10,
        'PodName=b/x, Resource=memory p99 bytes lower': 30,
        'PodName=all-nodes, Resource=memory_Average p99 bytes lower': 20,
        'PodName=b/x, Resource=CPU p100 cores lower': 4,
        'PodName=all-nodes, Resource=CPU_Average p100 cores lower': 4,
        'PodName=b/x, Resource=memory p100 bytes lower': 40,
        'PodName=all-nodes, Resource=memory_Average p100 bytes lower': 40,
      },
    ]);
  });

  test('pods that share a name keep a row each', async () => {
    const twins = [entry('a/x', 1, 1), entry('a/x', 2, 1)];
    const [{ labels, columns }] = (await read({ 50: twins, 99: [entry('b/x', 5, 1), ...twins] })).tables;
    expect(labels[0].values).toEqual(['a/x', 'a/x', 'b/x', 'all-nodes', 'all-nodes']);
    expect([...columns[2].values.subarray(0, 3)]).toEqual([1, 2, 5]);
  });

  test('a container that was not running has no numbers, but counts in the averages as in perf-dash', async () => {
    expect(await numbers({ 99: [entry('a/init', 0, 0), entry('a/x', 0, 8)] })).toEqual([
      {
        'PodName=a/x, Resource=CPU p99 cores lower': 0,
        'PodName=all-nodes, Resource=CPU_Average p99 cores lower': 0,
        'PodName=a/x, Resource=memory p99 bytes lower': 8,
        'PodName=all-nodes, Resource=memory_Average p99 bytes lower': 4,
      },
    ]);
  });

  test('an entry without a name is reported', async () => {
    const { tables, problems } = await read({ 99: [null, entry('a/x', 1, 1)] });
    expect([tables[0].rowCount, problems]).toEqual([3, ['An entry has no "Name": null.']]);
  });
});

test.each([
  ['SchedulingThroughputPrometheus_load.json', { max: 0 }, 'max pods/s higher', 0],
  ['run1.json', { perc50: 7, perc90: 7, perc99: 7, average: 7 }, 'avg pods/s higher', 7],
  ['MetricsServerPrometheus_load.json', { Perc50: 4e7 }, 'p50 ms lower', 40],
  ['run1.json', { Perc50: 4e7, Perc90: 5e7, Perc99: 6e7 }, 'p99 ms lower', 60],
  ['QueueLatency_load.json', { perc50: 7, perc90: 7, perc99: 7, max: 7 }, 'max lower', 7],
  ['run1.json', { min: 1, max: 7 }, 'max', 7],
])('bare stats in %s such as %j are %s', async (name, json, key, value) => {
  expect(tableNumbers((await read(json, name)).tables)).toMatchObject([{ [key]: value }]);
});

test("the DNS benchmark's perc90 is its 95th percentile", async () => {
  const item = { data: { perc90: 3 }, unit: 'ms', labels: { run_length_seconds: '60' } };
  expect(await numbers(perfData(item))).toEqual([{ 'run_length_seconds=60 p95 ms lower': 3 }]);
});

test('histograms are kept apart by operation, and added up over time', async () => {
  const [fast, slow] = [
    { 1: 3, '+Inf': 4 },
    { 1: 0, '+Inf': 2 },
  ];
  expect(await numbers({ attach: fast, detach: {} })).toEqual([{ 'Metric=attach <= 1s % higher': 75 }]);
  expect(await numbers({ 1772355000: fast, 1772355600.5: slow })).toEqual([{ '<= 1s % higher': 50 }]);
});

test.each([
  'NodeHealthTracker_load',
  'PodPeriodicCommand-stats_load',
  'PodPeriodicCommand-2026-03-01T09:00:00Z-ns-pod-top-stdout_load',
])('%s is passed over by name', (stem) =>
  expect(describeFile(`${stem}_2026-03-01T09:00:00Z.json`)).toHaveProperty('passedOver')
);

test('scheduling latency is in milliseconds, for operations and extension points', async () => {
  const metrics = {
    preemptionEvaluationLatency: { Perc50: 0 },
    e2eSchedulingLatency: { Perc50: 2.5e6 },
    frameworkExtensionPointDuration: { Filter: { Perc50: 1e5 } },
  };
  expect(await numbers(metrics)).toEqual([
    { 'Operation=e2eScheduling p50 ms lower': 2.5, 'Operation=Filter p50 ms lower': 0.1 },
  ]);
});

test('etcd histograms are percentages, and an empty one is missing', async () => {
  const metrics = {
    peerRoundTripTime: [{ labels: { __name__: 'rtt', To: 'ab12' }, buckets: { '+Inf': 8, '0.001': 2 } }],
    walFsyncDuration: [{ buckets: { '+Inf': 0, '0.001': 0 } }],
    backendCommitDuration: null,
    maxDatabaseSize: 4096,
  };
  expect(await numbers(metrics)).toEqual([
    { 'Metric=peerRoundTripTime, To=ab12 <= 0.001s % higher': 25, 'Metric=maxDatabaseSize max bytes lower': 4096 },
  ]);
});

test('requests are summed over client versions and content types', async () => {
  const sample = (metric: object, count: string) => ({ metric, value: [0, count] });
  const scrape = {
    apiserver_request_count: [
      sample({ client: 'sched/v1.30.1 (linux) kubernetes/0a1b2c3/elect', contentType: 'json' }, '2'),
      sample({ client: 'sched/v1.31.0+abc (linux) kubernetes/$Format/elect', contentType: 'proto' }, '3'),
      sample({ client: 'curl' }, 'NaN'),
    ],
    apiserver_init_events_total: [sample({ resource: 'pods' }, '7')],
  };
  expect(await numbers({ ApiServerMetrics: scrape })).toEqual([
    { 'client=sched (linux) kubernetes/elect RequestCount count': 5, 'resource=pods InitEventsCount count': 7 },
  ]);
});

test.each([
  [{ pods: [{ name: 'dns-1', containers: [{ name: 'dns', restartCount: 2 }] }] }, 'SystemPodMetrics'],
  [[{ Container: 'dns', Pod: 'dns-1', Namespace: 'kube-system', RestartCount: 2 }], 'ContainerRestarts'],
])('restarts are read from %j', async (json, metric) => {
  expect(await numbers(json)).toEqual([{ 'PodName=dns-1/dns RestartCount count lower': 2 }]);
  expect((await read(json)).metric).toBe(metric);
});

test('out-of-memory kills are counted, and none is zero', async () => {
  expect(await numbers({ failures: [{}, {}], ignored: null })).toEqual([
    { 'Kind=failures Count count lower': 2, 'Kind=ignored Count count lower': 0 },
  ]);
});

test('availability is read for the cluster and for its worst host', async () => {
  const summary = (availabilityPercentage: number, longestUnavailablePeriod: string) => ({
    availabilityPercentage,
    longestUnavailablePeriod,
  });
  const hostMetrics = [summary(90, '1m2.5s'), summary(95, '500ms')];
  expect(await numbers({ clusterMetrics: summary(100, '0s'), hostMetrics })).toEqual([
    {
      'Scope=cluster availabilityPercentage % higher': 100,
      'Scope=cluster longestUnavailablePeriod s lower': 0,
      'Scope=worst-host availabilityPercentage % higher': 90,
      'Scope=worst-host longestUnavailablePeriod s lower': 62.5,
    },
  ]);
});

describe('kube-burner', () => {
  const timestamp = '2026-03-04T12:00:00.123456789+01:00';

  test.each([
    ['podLatencyQuantilesMeasurement', 2000],
    ['svcLatencyQuantilesMeasurement', 2e9],
  ])('%s is in milliseconds', async (metricName, P99) => {
    const json = [{ quantileName: 'Ready', uuid: 'u1', P99, timestamp, metricName, jobConfig: { name: 'churn' } }];
    expect(await numbers(json)).toEqual([{ 'jobName=churn, quantileName=Ready p99 ms lower': 2000 }]);
    expect(await read(json)).toMatchObject({
      metric: metricName,
      run: { id: 'u1', start: Date.UTC(2026, 2, 4, 11) + 123 },
    });
  });

  test('a run with one failed job has failed', async () => {
    const job = (jobName: string, rest: object) => ({ metricName: 'jobSummary', jobName, elapsedTime: 3, ...rest });
    const json = [job('a', { passed: true, achievedQps: 2 }), job('b', { executionErrors: 'timed out' })];
    expect((await read(json)).run?.passed).toBe(false);
    expect(await numbers(json)).toEqual([
      { 'jobName=a elapsedTime s lower': 3, 'jobName=a achievedQps 1/s higher': 2, 'jobName=b elapsedTime s lower': 3 },
    ]);
  });

  test('a summary of nothing keeps the metric that its name starts with', async () => {
    expect((await read(null, 'podLatencyQuantilesMeasurement-churn.json')).metric).toBe(
      'podLatencyQuantilesMeasurement'
    );
  });
});
