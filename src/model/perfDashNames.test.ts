import { resolvePerfDashName } from './perfDashNames';

const CHARTS = [
  ['E2E/LoadResources', 'ResourceUsageSummary_load'],
  ['E2E/DensityResources', 'ResourceUsageSummary_density'],
  ['E2E/LoadPodStartup', 'PodStartupLatency_PodStartupLatency_load'],
  ['E2E/DensitySaturationPodStartup', 'PodStartupLatency_SaturationPodStartupLatency_density'],
  ['E2E/LoadStatelessPodStartup', 'StatelessPodStartupLatency_PodStartupLatency_load'],
  ['E2E/LoadCreatePhaseStatefulPodStartup', 'StatefulPodStartupLatency_CreatePhasePodStartupLatency_load'],
  ['DRA/ChurnPodStartup', 'PodStartupLatency_ChurnPodStartupLatency_dra-steady-state'],
  ['DRA/ChurnClaimAllocation', 'ResourceClaimAllocationLatency_ChurnClaimAllocationLatency_dra-steady-state'],
  ['DRA/FastFillSchedulingMetrics', 'FastFillSchedulingMetrics_PrometheusSchedulingMetrics_dra-steady-state'],
  ['APIServer/LoadResponsiveness', 'APIResponsiveness_load'],
  ['APIServer/LoadResponsiveness_Prometheus', 'APIResponsivenessPrometheus_load'],
  ['APIServer/LoadRequestCount_PrometheusSimple', 'APIResponsivenessPrometheus_simple_load'],
  ['APIServer/HugeServiceRequestCountByClient', 'MetricsForE2E_huge-service'],
  ['APIServer/DensityInitEventsCount', 'MetricsForE2E_density'],
  ['APIServer/LoadInitEventsCount', 'GenericPrometheusQuery Init Events_load'],
  ['APIServer/Latency', 'APIResponsivenessPrometheus_load'],
  ['Scheduler/LoadSchedulingLatency', 'SchedulingMetrics_load'],
  ['Scheduler/LoadSchedulingThroughput', 'SchedulingThroughput_load'],
  ['Scheduler/BenchmarkPerfScheduling', 'BenchmarkPerfScheduling_benchmark_misc'],
  ['Etcd/LoadWalFsyncDuration', 'EtcdMetrics_load'],
  ['Network/Load_NetworkLatency', 'InClusterNetworkLatency_load'],
  ['Network_Baseline/TCP_P2P', 'NetworkPerformanceMetrics_11_TCP_P2P_network_performance_tcp-11'],
  ['Network_Scale/UDP_P2P_N:M', 'NetworkPerformanceMetrics_N:M_UDP_P2P_network_performance_udp-50:50'],
  ['DNS/Load_DNSLookupLatency', 'DnsLookupLatency_load'],
  ['dns/Latency', 'Latency_dns'],
  ['dns/LatencyPerc', 'LatencyPerc_dns'],
  ['dns/Qps', 'QPS_dns'],
  ['SystemPodMetrics/Load_SystemPodMetrics', 'SystemPodMetrics_load'],
  ['SystemPodMetrics/ContainerRestarts', 'ContainerRestarts_load'],
  ['GenericMeasurements/Load Balancer', 'GenericPrometheusQuery Load Balancer_load'],
  ['GenericMeasurements/Load Balancer Errors', 'GenericPrometheusQuery Load Balancer Errors_load'],
  ['E2E/CPUUsage', 'WindowsCPUUsagePrometheus_node-throughput'],
  ['PUT_EtcdAPIPerformance/Benchmark ', 'EtcdAPI_benchmark_PUT'],
  ['RANGE_EtcdAPIPerformance/Benchmark', 'EtcdAPI_benchmark_RANGE'],
  ['emptydir_E2E/PodStartup', 'PodStartupLatency_PodWithVolumesStartupLatency_storage_emptydir'],
  ['secret_E2E/PodStartup', 'PodStartupLatency_PodWithVolumesStartupLatency_storage_secret'],
  ['density_E2E/Resources', 'ResourceUsageSummary_density'],
];
const AVAILABLE = [...new Set(CHARTS.map(([, metric]) => metric)), 'SchedulingThroughputPrometheus_load'];
const resolve = (name: string) => resolvePerfDashName(name, AVAILABLE);

test.each(CHARTS)('%s is %s and nothing else', (name, metric) => {
  expect(resolve(name)?.metrics).toEqual([metric]);
});

test('a name without a test covers every test', () => {
  expect(resolve('E2E/Resources')?.metrics).toEqual(['ResourceUsageSummary_load', 'ResourceUsageSummary_density']);
  expect(resolve('Scheduler/SchedulingThroughput')?.metrics).toHaveLength(2);
});

test('charts that share a file differ by stat or by filter', () => {
  expect(resolve('APIServer/LoadResponsiveness')?.stats).toEqual(['p50', 'p90', 'p99']);
  expect(resolve('APIServer/LoadRequestCount')?.stats).toEqual(['Count']);
  expect(resolve('Etcd/LoadPeerRoundTripTime')?.filters).toEqual([
    { label: 'Metric', operator: '=', values: ['peerRoundTripTime'] },
  ]);
});

test.each(['LoadResources', 'E2E/Nothing', 'Etcd/DensityWalFsyncDuration', 'other_E2E/Resources', '/', ''])(
  '"%s" is no chart of this job',
  (name) => {
    expect(resolve(name)).toBeUndefined();
  }
);
