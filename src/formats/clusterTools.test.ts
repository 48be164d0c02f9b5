import { readOne } from '../../test/support/readOne';
import { tableNumbers } from '../../test/support/tableNumbers';

async function read(json: unknown) {
  const artifact = await readOne(JSON.stringify(json), 'results.json');
  return { ...artifact, numbers: tableNumbers(artifact.tables) };
}

describe('KubeVirt', () => {
  const JobDirCreationTime = '2025-05-06T07:08:09.5Z';

  test('each test and measure is a series, a zero is a number, and the file dates its run', async () => {
    const Values = {
      'PATCH-pods-count': { value: 210.5 },
      'running-phase-count': { value: 100 },
      vmiCreationToRunningSecondsP95: { value: 21, thresholdResult: { thresholdValue: 60 } },
      maxVirtAPIMemoryUsageInMB: { value: 150 },
      avgVirtAPICPUUsage: { value: 0 },
    };
    expect(await read({ JobDirCreationTime, VMIResult: { Values }, VMResult: null })).toMatchObject({
      metric: 'KubeVirt',
      run: { start: Date.parse(JobDirCreationTime) },
      problems: [],
      numbers: [
        {
          'Name=PATCH-pods-count, Test=VMIResult value count lower': 210.5,
          'Name=running-phase-count, Test=VMIResult value count': 100,
          'Name=vmiCreationToRunningSecondsP95, Test=VMIResult p95 s lower': 21,
          'Name=maxVirtAPIMemoryUsageInMB, Test=VMIResult max MiB lower': 150,
          'Name=avgVirtAPICPUUsage, Test=VMIResult avg cores lower': 0,
        },
      ],
    });
  });

  test('a run that measured nothing still has its time', async () => {
    expect(await read({ JobDirCreationTime, VMIResult: null })).toMatchObject({
      tables: [],
      run: { start: Date.parse(JobDirCreationTime) },
    });
  });
});

describe('kube-burner', () => {
  const sample = (value: number, fields = {}) => ({ metricName: 'm', uuid: 'u', jobName: 'j', value, ...fields });

  test("a dump gives each series' mean and maximum over the run", async () => {
    const on = (node: string) => ({ metricName: 'kubeletMemory', labels: { node }, query: 'process_memory_bytes' });
    expect(await read([sample(1, on('a')), sample(10, on('b')), sample(5, on('a'))])).toMatchObject({
      metric: 'kubeletMemory',
      run: { id: 'u' },
      numbers: [
        {
          'jobName=j, node=a avg bytes lower': 3,
          'jobName=j, node=a max bytes lower': 5,
          'jobName=j, node=b avg bytes lower': 10,
          'jobName=j, node=b max bytes lower': 10,
        },
      ],
    });
  });

  test.each([
    ['podCPU', 'sum(irate(container_cpu_usage_seconds_total{pod=~"a/b"}[2m])) by (pod)', 'cores', 'lower'],
    ['podCPU', 'irate(container_cpu_usage_seconds_total[2m]) * 100', '%', 'lower'],
    ['fsync', 'histogram_quantile(0.99, rate(wal_fsync_duration_seconds_bucket[2m]))', 's', 'lower'],
    ['rss', 'container_memory_rss * on (node) group_left kube_node_role', 'bytes', 'lower'],
    ['nodeMemoryAvailable', 'node_memory_MemAvailable_bytes', 'bytes', undefined],
    ['rx', 'irate(node_network_receive_bytes_total[2m])', 'bytes/s', undefined],
    ['netErrRX', 'irate(node_network_receive_errs_total[2m])', '1/s', 'lower'],
    ['schedulerThroughput', 'sum(irate(schedule_attempts_total[2m]))', '1/s', 'higher'],
    ['share', 'used_bytes / size_bytes', '', undefined],
    ['secrets', 'count(kube_secret_info)', 'count', undefined],
  ])('the query of %s, %s, tells its unit', async (metricName, query, unit, better) => {
    const [column] = (await read([sample(1, { metricName, query })])).tables[0].columns;
    expect([column.unit, column.better]).toEqual([unit, better]);
  });

  test("the job summary describes the cluster, and the version is the cluster's", async () => {
    const own = { metricName: 'jobSummary', uuid: 'u', elapsedTime: 9, version: '1.15@abc', jobConfig: { name: 'j' } };
    const cluster = { platform: 'AWS', workerNodesCount: 24, ocpVersion: '4.19.2', sdn: { mtu: 9000 } };
    const { version, metadata } = (await read([{ ...own, ...cluster }])).run;
    expect(version).toBe('4.19.2');
    expect(metadata).toEqual({
      platform: 'AWS',
      workerNodesCount: '24',
      ocpVersion: '4.19.2',
      'sdn.mtu': '9000',
      'jobConfig.name': 'j',
      kubeBurnerVersion: '1.15@abc',
    });
    expect((await read([own])).run.version).toBeUndefined();
  });
});
