import { resolvePerfDashName } from '../model/perfDashNames';

/** The category of metrics for which perf-dash has no chart. */
export const OTHER = 'Other';

/** perf-dash's charts that each test has, with `%` for the test's word. */
const OF_EACH_TEST = [
  'E2E/%Resources',
  ...['', '_Prometheus', '_PrometheusSimple'].flatMap((how) =>
    ['Responsiveness', 'RequestCount'].map((what) => `APIServer/%${what}${how}`)
  ),
  ...['RequestCountByClient', 'InitEventsCount', 'WatchCacheInitializationDurationMax'].map(
    (name) => `APIServer/%${name}`
  ),
  ...['BackendCommitDuration', 'SnapshotSaveTotalDuration', 'PeerRoundTripTime', 'WalFsyncDuration'].map(
    (name) => `Etcd/%${name}`
  ),
  'Network/%_NetworkProgrammingLatency',
  'Network/%_NetworkLatency',
  'DNS/%_DNSLookupLatency',
  'SystemPodMetrics/%_SystemPodMetrics',
];

const OF_NO_TEST = [
  ...['', 'Load'].flatMap((test) => ['Latency', 'Throughput'].map((what) => `Scheduler/${test}Scheduling${what}`)),
  'Scheduler/BenchmarkResults',
  'Scheduler/BenchmarkPerfResults',
  'SystemPodMetrics/ContainerRestarts',
  'EtcdAPIPerformance/Benchmark',
  'Benchmark/Results',
  ...['Latency', 'LatencyPerc', 'Queries', 'Qps'].map((name) => `dns/${name}`),
  ...['CPUUsage', 'MemoryUsage', 'ContainersCount', 'Network', 'NodeStorage', 'OpenFiles', 'Processes'].map(
    (name) => `E2E/${name}`
  ),
];

/** Charts that take a part of their name from the metric's. */
const FROM_METRIC: Array<[RegExp, string]> = [
  [/^(Stateless|Stateful|)PodStartupLatency_(\w*?)PodStartupLatency_.*/, 'E2E/%$2$1PodStartup'],
  [/^GenericPrometheusQuery ([^_]+).*/, 'GenericMeasurements/$1'],
  [/^NetworkPerformanceMetrics_1:?1_([A-Z]+_P2P).*/, 'Network_Baseline/$1'],
  [/^NetworkPerformanceMetrics_N:?M_([A-Z]+_P2P).*/, 'Network_Scale/$1_N:M'],
];

/** The names, as `Category/Name`, under which perf-dash would list these metrics. Each metric is in at least one. */
export function chartNames(metrics: string[]): string[] {
  const derived = metrics.flatMap((metric) =>
    FROM_METRIC.flatMap(([pattern, chart]) => (pattern.test(metric) ? metric.replace(pattern, chart) : []))
  );
  const forTests = (words: string[]) =>
    [...OF_EACH_TEST, ...derived].flatMap((chart) =>
      words.map((word) => chart.replace(word ? /(?<=\/)%/ : /(?<=\/)%_?/, word))
    );
  const drawn = (chart: string) => resolvePerfDashName(chart, metrics)?.metrics ?? [];
  const usual = [...forTests(['Density', 'Load', 'HugeService']), ...OF_NO_TEST].filter((chart) => drawn(chart)[0]);
  const covered = new Set(usual.flatMap(drawn));
  const ofOtherTests = forTests(['']).filter((chart) => drawn(chart).some((metric) => !covered.has(metric)));
  ofOtherTests.flatMap(drawn).forEach((metric) => covered.add(metric));
  const rest = metrics.filter((metric) => !covered.has(metric)).map((metric) => `${OTHER}/${metric}`);
  return [...new Set([...usual, ...ofOtherTests, ...rest])].sort();
}
