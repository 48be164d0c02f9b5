/** ClusterLoader2's summaries that are percentiles with no unit. */
import { describeFile } from '../artifactName';
import { entriesOf, field, keyIn } from '../fields';
import type { Format, ReportProblem } from '../format';
import { blanked, isAllZero, measuresOf, tablesOf, type Measure } from '../items';
import { directionOf, NANOSECONDS_PER_MS } from '../quantity';

/** The operations under the names that perf-dash gives them. */
const OPERATIONS = {
  predicateEvaluationLatency: 'predicate_evaluation',
  priorityEvaluationLatency: 'priority_evaluation',
  preemptionEvaluationLatency: 'preemption_evaluation',
  bindingLatency: 'binding',
  e2eSchedulingLatency: 'e2eScheduling',
  schedulingLatency: 'scheduling',
};

const LATENCY_KEYS = 'Perc50,Perc90,Perc99';
const THROUGHPUT_KEYS = ['max,perc50,perc90,perc99', 'average,perc50,perc90,perc99'];

/** SchedulingMetrics: percentiles in nanoseconds for each of the scheduler's operations and extension points. */
export const schedulingLatency: Format = ({ json }, report) => {
  const operations = [
    ...entriesOf(json).map(([key, stats]) => [String(field(OPERATIONS, key) ?? key), stats] as const),
    ...entriesOf(field(json, 'frameworkExtensionPointDuration')),
  ].filter(([, stats]) => keyIn(stats, 'Perc50') !== undefined);
  if (operations.length === 0 || !Object.keys(OPERATIONS).some((key) => keyIn(json, key))) {
    return undefined;
  }
  const items = operations.map(([Operation, stats]) => ({ labels: { Operation }, measures: latencies(stats, report) }));
  return { metric: 'SchedulingMetrics', tables: tablesOf(items) };
};

/**
 * A flat object of stats. It has no unit, and ClusterLoader2 writes both throughputs and latencies so. Only the
 * measurement in the file's name, or else the very keys of its Go type, tell which.
 */
export const bareStats: Format = ({ name, json }, report) => {
  const keys = entriesOf(json).map(([key]) => key);
  if (keys.length === 0 || !keys.every((key) => /^(perc\d+|average|max|min)$/i.test(key))) {
    return undefined;
  }
  const contentOf = (metric: string, measures: Measure[]) => ({ metric, tables: tablesOf([{ labels: {}, measures }]) });
  const shape = keys.toSorted().join();
  const described = describeFile(name);
  const isFreelyNamed = !('metric' in described) && !/latenc|duration|time/i.test(name);
  if (/scheduling.?throughput/i.test(name) || (isFreelyNamed && THROUGHPUT_KEYS.includes(shape))) {
    // Zeros mean that nothing was scheduled.
    return contentOf('SchedulingThroughput', measuresOf(json, { unit: 'pods/s', better: 'higher' }, report));
  }
  const better = directionOf({ unit: '', name });
  if (
    /^(MetricsServerPrometheus|KubeStateMetricsLatency)/.test(name) ||
    (shape === LATENCY_KEYS && better !== 'higher')
  ) {
    return contentOf('Latency', latencies(json, report));
  }
  return contentOf('Stats', measuresOf(json, { unit: '', better }, report));
};

/** Go writes a duration in nanoseconds, and zeros where there were no samples. */
function latencies(stats: unknown, report: ReportProblem): Measure[] {
  const measures = measuresOf(stats, { unit: 'ms', better: 'lower' }, report).map((measure) => ({
    ...measure,
    value: measure.value / NANOSECONDS_PER_MS,
  }));
  return isAllZero(measures) ? blanked(measures) : measures;
}
