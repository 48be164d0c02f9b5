import { entriesOf, field, keyIn } from '../fields';
import type { JsonFormat } from '../format';
import { blanked, isAllZero, measuresOf, tablesOf } from '../items';
import { NANOSECONDS_PER_MS } from '../quantity';

/** The operations under the names that perf-dash gives them. */
const OPERATIONS = {
  predicateEvaluationLatency: 'predicate_evaluation',
  priorityEvaluationLatency: 'priority_evaluation',
  preemptionEvaluationLatency: 'preemption_evaluation',
  bindingLatency: 'binding',
  e2eSchedulingLatency: 'e2eScheduling',
  schedulingLatency: 'scheduling',
};

/** SchedulingMetrics: percentiles in nanoseconds for each of the scheduler's operations and extension points. */
export const schedulingLatency: JsonFormat = (json, report) => {
  const operations = [
    ...entriesOf(json).map(([key, stats]) => [String(field(OPERATIONS, key) ?? key), stats] as const),
    ...entriesOf(field(json, 'frameworkExtensionPointDuration')),
  ].filter(([, stats]) => keyIn(stats, 'Perc50') !== undefined);
  if (operations.length === 0 || !Object.keys(OPERATIONS).some((key) => keyIn(json, key))) {
    return undefined;
  }
  const items = operations.map(([operation, stats]) => {
    const measures = measuresOf(stats, { unit: 'ms', better: 'lower' }, report).map((measure) => ({
      ...measure,
      value: measure.value / NANOSECONDS_PER_MS,
    }));
    return { labels: { Operation: operation }, measures: isAllZero(measures) ? blanked(measures) : measures };
  });
  return { metric: 'SchedulingMetrics', tables: tablesOf(items) };
};

/** SchedulingThroughput: a flat object of stats, in pods per second. Zeros mean that nothing was scheduled. */
export const schedulingThroughput: JsonFormat = (json, report) => {
  const stats = entriesOf(json);
  if (stats.length === 0 || !stats.every(([key]) => /^(perc\d+|average|max|min)$/i.test(key))) {
    return undefined;
  }
  const measures = measuresOf(json, { unit: 'pods/s', better: 'higher' }, report);
  return { metric: 'SchedulingThroughput', tables: tablesOf([{ labels: {}, measures }]) };
};
