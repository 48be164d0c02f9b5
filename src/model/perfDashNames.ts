/** perf-dash names a chart `[<suite>_]<Category>/[<Test>]<Name>`; we name a metric after its file. */
import type { Filter } from './filter';

export interface PerfDashChart {
  metrics: string[];
  /** Empty for all. */
  stats: string[];
  filters: Filter[];
}

/** A chart's name, and how its files' names start: `$1` is the name's first group. */
type ChartRule = [name: RegExp, files: string[], stats?: string[]];

const LATENCY = ['p50', 'p90', 'p99'];

/** Tried on a name as it stands. */
const WHOLE_NAMES: ChartRule[] = [
  [/^GenericMeasurements\/GenericMeasurements$/, ['GenericPrometheusQuery*']],
  [/^GenericMeasurements\/GenericPrometheusQuery$/, ['GenericPrometheusQuery']],
  [/^GenericMeasurements\/(.+)$/, ['GenericPrometheusQuery $1']],
  [/^APIServer\/LoadInitEventsCount$/, ['GenericPrometheusQuery Init Events_load']],
  [/^APIServer\/Latency$/, ['APIResponsivenessPrometheus'], LATENCY],
  [/^Scheduler\/SchedulingThroughput$/, ['SchedulingThroughput', 'SchedulingThroughputPrometheus']],
  [/^Scheduler\/BenchmarkResults$/, ['BenchmarkResults_benchmark']],
  [/^Scheduler\/BenchmarkPerf(?:Results|Scheduling)$/, ['BenchmarkPerfScheduling']],
  [/^DRA\/(\w+)ClaimAllocation$/, ['ResourceClaimAllocationLatency_$1ClaimAllocationLatency']],
  [/^DRA\/(\w+SchedulingMetrics)$/, ['$1_PrometheusSchedulingMetrics']],
  [/^Network_Baseline\/(\w+_P2P)$/, ['NetworkPerformanceMetrics_1:1_$1']],
  [/^Network_Scale\/(\w+_P2P)_N:M$/, ['NetworkPerformanceMetrics_N:M_$1']],
  [/^Benchmark\/Results$/, ['NetworkPerformance_benchmark']],
  [/^dns\/(Latency|LatencyPerc|Queries|Qps)$/, ['$1_dns*']],
  [/^EtcdAPIPerformance\/Benchmark$/, ['EtcdAPI_benchmark']],
  [/^E2E\/PodStartup$/, ['PodStartupLatency_PodWithVolumesStartupLatency_storage']],
  [/^E2E\/(CPU|Memory)Usage$/, ['Windows$1UsagePrometheus']],
  [/^E2E\/ContainersCount$/, ['WindowsContainers']],
  [/^E2E\/(Network|NodeStorage|OpenFiles|Processes)$/, ['Windows$1']],
];

/** The word that opens a chart's name, and the tests that it stands for. */
const TESTS = new Map([
  ['Density', ['density']],
  ['Load', ['load', 'watch-list']],
  ['HugeService', ['huge-service']],
]);

/** Tried on a name without its test. */
const NAMES_OF_ANY_TEST: ChartRule[] = [
  [/^E2E\/Resources$/, ['ResourceUsageSummary']],
  [/^(?:E2E|DRA)\/(\w*?)(Stateless|Stateful|)PodStartup$/, ['$2PodStartupLatency_$1PodStartupLatency']],
  [/^APIServer\/Responsiveness(?:_(Prometheus))?$/, ['APIResponsiveness$1'], LATENCY],
  [/^APIServer\/RequestCount(?:_(Prometheus))?$/, ['APIResponsiveness$1'], ['Count']],
  [/^(?:APIServer|E2E)\/Responsiveness_PrometheusSimple$/, ['APIResponsivenessPrometheus_simple'], LATENCY],
  [/^(?:APIServer|E2E)\/RequestCount_PrometheusSimple$/, ['APIResponsivenessPrometheus_simple'], ['Count']],
  [/^APIServer\/RequestCountByClient$/, ['MetricsForE2E'], ['RequestCount']],
  [/^APIServer\/InitEventsCount$/, ['MetricsForE2E'], ['InitEventsCount']],
  [
    /^APIServer\/WatchCacheInitializationDurationMax$/,
    ['GenericPrometheusQuery Watch Cache Initialization Duration Max'],
  ],
  [/^Scheduler\/SchedulingLatency$/, ['SchedulingMetrics']],
  [/^Scheduler\/SchedulingThroughput$/, ['SchedulingThroughput']],
  [/^Etcd\/(?:BackendCommitDuration|SnapshotSaveTotalDuration|PeerRoundTripTime|WalFsyncDuration)$/, ['EtcdMetrics']],
  [/^Network\/NetworkProgrammingLatency$/, ['NetworkProgrammingLatency']],
  [/^Network\/NetworkLatency$/, ['InClusterNetworkLatency', 'in_cluster_network_latency']],
  [/^DNS\/DNSLookupLatency$/, ['DnsLookupLatency']],
  [/^DNS\/DNSPropagationLatency$/, ['DnsPropagation*']],
  [/^SystemPodMetrics\/(SystemPodMetrics|ContainerRestarts)$/, ['$1']],
];

/** Gives undefined when none of the available metrics is what perf-dash would draw under this name. */
export function resolvePerfDashName(name: string, available: string[]): PerfDashChart | undefined {
  const { suite, candidates } = filesOfChart(name);
  const histogram = etcdHistogramOf(name);
  const filters: Filter[] = histogram ? [{ label: 'Metric', operator: '=', values: [histogram] }] : [];
  return candidates
    .map(({ files, stats }) => ({
      metrics: available.filter((metric) => files.some((file) => isFileOf(metric, file, suite))),
      stats,
      filters,
    }))
    .find(({ metrics }) => metrics.length > 0);
}

/** What the metric behind a chart is usually called, for when there are no files to ask. */
export function usualMetric(name: string): string | undefined {
  const { suite, candidates } = filesOfChart(name);
  const file = candidates.at(0)?.files[0].replace(/\*$/, '');
  return file && suite ? `${file}_${suite}` : file;
}

function filesOfChart(name: string) {
  const [, suite = '', category, testWord = '', gap = '', rest] =
    /^(?:(?!Network_[BS])([^_/]+)_)?([^/]+)\/(?:(Density|Load|HugeService)(_?))?(.+)$/.exec(name.trim()) ?? [];
  const tests = TESTS.get(testWord)?.map((test) => `_${test}*`) ?? [''];
  const candidates = [
    ...filesFor(`${category}/${testWord}${gap}${rest}`, WHOLE_NAMES, ['']),
    ...filesFor(`${category}/${rest}`, NAMES_OF_ANY_TEST, tests),
  ];
  return { suite, candidates };
}

/** perf-dash has a chart for each of etcd's histograms, where we have a value of the label `Metric`. */
export function etcdHistogramOf(name: string): string | undefined {
  const [, initial, rest] = /(?:^|_)Etcd\/(?:Density|Load)?([A-Z])(\w+)$/.exec(name.trim()) ?? [];
  return initial && initial.toLowerCase() + rest;
}

function filesFor(name: string, rules: ChartRule[], tests: string[]) {
  return rules
    .filter(([pattern]) => pattern.test(name))
    .map(([pattern, files, stats = []]) => ({
      files: files.flatMap((file) => tests.map((test) => name.replace(pattern, file) + test)),
      stats,
    }));
}

/** `file` is whole words of the metric's name, unless it ends in `*`. */
function isFileOf(metric: string, file: string, suite: string): boolean {
  const [name, start] = [comparable(metric), comparable(file.replace(/\*$/, ''))];
  const after = name.slice(start.length);
  if (!name.startsWith(start) || !(file.endsWith('*') || /^(_|$)/.test(after)) || /^_simple(_|$)/.test(after)) {
    return false;
  }
  // perf-dash takes the next word as the suite: in a file without one that is the time, or else the first word.
  const suites = after === '' ? [] : [after.startsWith('_') ? after.split('_')[1] : name.split('_')[0]];
  return suite === '' || suites.includes(comparable(suite)) || (after === '' && /^\d{4}-\d\d-\d\dT/.test(suite));
}

/** Copies of files lose their colons, and the DNS benchmark writes `QPS` where perf-dash says `Qps`. */
function comparable(text: string): string {
  return text.toLowerCase().replaceAll(':', '');
}
