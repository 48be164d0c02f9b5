import fc from 'fast-check';
import { describeFile } from './artifactName';

const NOON = Date.parse('2026-03-04T12:00:05Z');

test.each([
  ['ResourceUsageSummary_load_2026-03-04T12:00:05Z.json', 'ResourceUsageSummary_load'],
  ['ResourceUsageSummary_load_2026-03-04T120005Z.json.gz', 'ResourceUsageSummary_load'],
  ['ResourceUsageSummary_load_2026-03-04T12_00_05Z.JSON', 'ResourceUsageSummary_load'],
  ['ResourceUsageSummary_load_2026-03-04T12%3A00%3A05Z.json', 'ResourceUsageSummary_load'],
  ['ResourceUsageSummary_load_2026-03-04T12:00:05.000Z', 'ResourceUsageSummary_load'],
  ['ResourceUsageSummary_load_2026-03-04T12:00:05Z (1).json', 'ResourceUsageSummary_load'],
  ['EtcdMetrics_density_2026-03-04T20:00:05+08:00.txt', 'EtcdMetrics_density'],
  ['EtcdMetrics_density_2026-03-04T20:00:05 08:00.txt', 'EtcdMetrics_density'],
  ['EtcdMetrics_density_2026-03-04T173005+0530.txt', 'EtcdMetrics_density'],
  ['EtcdMetrics_density_2026-03-04T05-00-05-07-00.txt', 'EtcdMetrics_density'],
  ['GenericPrometheusQuery Profile Hits_load_2026-03-04T12:00:05Z.json', 'GenericPrometheusQuery Profile Hits_load'],
  ['GenericPrometheusQuery Profile Hits_load_2026-03-04T12:00:05Z.txt', 'GenericPrometheusQuery Profile Hits_load'],
  [
    'NetworkPerformanceMetrics_1:1_TCP_P2P_v1.2_2026-03-04T12:00:05Z.json',
    'NetworkPerformanceMetrics_1:1_TCP_P2P_v1.2',
  ],
  ['etcd_perf_2026-03-04T12:00:05Z.json', 'etcd_perf'],
])('%s names its metric and its time', (name, metric) => {
  expect(describeFile(name)).toMatchObject({ metric, time: NOON });
});

test.each([
  ['APIResponsiveness_load.txt', { metric: 'APIResponsiveness_load', stem: 'APIResponsiveness_load' }],
  ['JobLatency_jobs', { metric: 'JobLatency_jobs', stem: 'JobLatency_jobs' }],
  ['run1.json', { stem: 'run1' }],
  ['Run_1.json', { stem: 'Run_1' }],
  ['jobSummary.json', { stem: 'jobSummary' }],
  ['podLatencyQuantilesMeasurement-churn.json', { stem: 'podLatencyQuantilesMeasurement-churn' }],
  ['bench-2026-01-02.txt', { stem: 'bench-2026-01-02', time: Date.parse('2026-01-02') }],
  ['bench_2026-01-02.txt', { stem: 'bench_2026-01-02', time: Date.parse('2026-01-02') }],
  ['bench-2026-13-45.out', { stem: 'bench-2026-13-45' }],
  ['bench-2026-02-31.out', { stem: 'bench-2026-02-31' }],
  ['20260304T120005.Tip.benchsize', { stem: '20260304T120005.Tip', time: NOON }],
  ['bench-v1.2.3', { stem: 'bench-v1.2.3' }],
])('%s is described as %j', (name, description) => {
  expect(describeFile(name)).toEqual(description);
});

test.each([
  'build-log.txt',
  'latest-build.txt',
  'finished.json',
  'cl2-metadata.json',
  'kube-apiserver.log',
  'kube-apiserver.log-20260304-1.gz',
  'etcd_MemoryProfile_load_2026-03-04T12:00:05Z.txt',
  'trace.out',
  'junit_runner.xml',
  'generatedConfig_load.yaml',
  'results.tar.gz',
  'WaitForControlledPodsRunning_1700000000_failedpods_a_b.json',
  'podLatencyMeasurement-churn.json',
  'churn-podLatency.json',
  'ci-operator-metrics.json',
  '._run1.json',
  'run1.json~',
  'run1.json.bak',
  'README',
])('%s is passed over with a reason', (name) => {
  expect(describeFile(name)).toEqual({ passedOver: expect.stringMatching(/\w/) });
});

test.each([
  ['kube-apiserver_CPUProfile_load_2026-03-04T12:00:05Z.pprof', 'kube-apiserver_CPUProfile_load'],
  ['etcd_MutexProfile_2026-03-04T12_00_05Z.pprof', 'etcd_MutexProfile'],
  ['cpu.out', 'cpu.pprof'],
  ['server.pb.gz', 'server.pprof'],
  ['heap.pprof.gz', 'heap.pprof'],
])('%s is the profile %s', (name, metric) => {
  expect(describeFile(name)).toMatchObject({ metric });
});

test('any time that ClusterLoader2 can write is read back, with or without colons', () => {
  const times = fc
    .integer({ min: 1e9, max: 4e9 })
    .map((seconds) => new Date(seconds * 1000).toISOString().slice(0, 19));
  const zones = fc.constantFrom('Z', '+08:00', '-07:00', '+05:45');
  fc.assert(
    fc.property(times, zones, fc.constantFrom(':', '', '-', '_'), (time, zone, colon) => {
      const described = describeFile(`Timer_load_${(time + zone).replaceAll(':', colon)}.json`);
      expect(described).toMatchObject({ metric: 'Timer_load', time: Date.parse(time + zone) });
    }),
    { seed: 1 }
  );
});
