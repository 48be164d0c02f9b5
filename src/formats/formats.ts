import { apiAvailability } from './clusterLoader/apiAvailability';
import { apiServerMetrics } from './clusterLoader/apiServerMetrics';
import { etcdMetrics, namedHistograms } from './clusterLoader/histograms';
import { perfData } from './clusterLoader/perfData';
import { resourceUsage } from './clusterLoader/resourceUsage';
import { clusterOoms, containerRestarts, systemPodMetrics } from './clusterLoader/restarts';
import { bareStats, schedulingLatency } from './clusterLoader/percentiles';
import type { Format } from './format';
import { goBenchmark } from './go/goBenchmark';
import { benchmarkAction } from './harnesses/benchmarkAction';
import { googleBenchmark } from './harnesses/googleBenchmark';
import { hyperfine } from './harnesses/hyperfine';
import { jmh } from './harnesses/jmh';
import { k6 } from './harnesses/k6';
import { kubeVirt } from './harnesses/kubeVirt';
import { locust } from './harnesses/locust';
import { pytestBenchmark } from './harnesses/pytestBenchmark';
import { rustBenchmark } from './harnesses/rustBenchmark';
import { kubeBurnerDump } from './kubeBurner/dump';
import { kubeBurnerJobSummary, kubeBurnerQuantiles } from './kubeBurner/summaries';
import { plainCsv } from './plain/plainCsv';
import { plainResults } from './plain/plainResults';
import { wideCsv } from './plain/wideCsv';
import { pprof } from './pprof/pprof';

/** The first to recognise a file reads it. A binary format goes on top, since the others refuse what is not text. */
export const FORMATS: Format[] = [
  pprof,
  resourceUsage,
  perfData,
  bareStats,
  schedulingLatency,
  etcdMetrics,
  namedHistograms,
  apiServerMetrics,
  systemPodMetrics,
  containerRestarts,
  clusterOoms,
  apiAvailability,
  kubeBurnerQuantiles,
  kubeBurnerJobSummary,
  kubeBurnerDump,
  kubeVirt,
  hyperfine,
  k6,
  googleBenchmark,
  pytestBenchmark,
  jmh,
  plainResults,
  benchmarkAction,
  goBenchmark,
  rustBenchmark,
  locust,
  plainCsv,
  wideCsv,
];
