/** perf-dash serves every chart as PerfData. This gives its items the units, stats and labels that the files get. */
import { stableRequestLabels } from '../formats/clusterLoader/apiServerMetrics';
import { BUCKET_SHARE } from '../formats/clusterLoader/histograms';
import type { ReportProblem } from '../formats/format';
import { blankImpossibleTimes } from '../formats/impossibleTimes';
import { blanked, isAllZero, summed, tablesOf, type Item, type Measure } from '../formats/items';
import { perfDataItems } from '../formats/clusterLoader/perfData';
import { RESTART_COUNT } from '../formats/clusterLoader/restarts';
import { labelValue } from '../model/labels';
import type { Table } from '../model/table';
import { MIB } from '../model/units';
import { etcdHistogramOf } from '../model/perfDashNames';

/** The first whose pattern fits the chart's `Category/Name` applies. */
const CONVERSIONS: Array<[RegExp, (items: Item[], chart: string) => Item[]]> = [
  [/(^|_)GenericMeasurements\//, (items) => items],
  [/\/\w*Resources$/, eachMeasure(inBytes)],
  [/\/\w*RequestCountByClient$/, requestsByClient],
  [/\/\w*RequestCount(_\w+)?$/, eachMeasure(({ value }) => ({ stat: 'Count', unit: 'count', value }))],
  [/\/\w*InitEventsCount$/, eachMeasure((measure) => ({ ...measure, unit: measure.unit || 'count' }))],
  [/\/\w*SchedulingThroughput$/, (items) => items.map(throughput)],
  [/(^|_)Etcd\//, (items, chart) => items.map((item) => histogram(item, chart))],
  [/(^|_)SystemPodMetrics\//, (items) => items.flatMap(restarts)],
];

/** One build's items of one chart. */
export function chartItems(chart: string, dataItems: unknown[], report: ReportProblem): Item[] {
  const items = perfDataItems(dataItems, report);
  const [, convert] = CONVERSIONS.find(([pattern]) => pattern.test(chart)) ?? [];
  return convert?.(items, chart) ?? items;
}

/** Checked as a file's are. */
export function checkedTables(items: Item[], report: ReportProblem): Table[] {
  const tables = tablesOf(items);
  blankImpossibleTimes(tables, report);
  return tables;
}

function eachMeasure(convert: (measure: Measure) => Measure): (items: Item[]) => Item[] {
  return (items) => items.map(({ labels, measures }) => ({ labels, measures: measures.map(convert) }));
}

function inBytes(measure: Measure): Measure {
  return measure.unit === 'MiB' ? { ...measure, unit: 'bytes', value: measure.value * MIB } : measure;
}

/** perf-dash keeps a count for each version of a client. */
function requestsByClient(items: Item[]): Item[] {
  const counts = items.flatMap(({ labels, measures }) =>
    measures.map(({ value }) => ({ labels: stableRequestLabels(labels), value }))
  );
  return summed(counts, { stat: 'RequestCount', unit: 'count' });
}

/** perf-dash writes zero for each stat that the file lacks. Only a percentile can really be zero. */
function throughput({ labels, measures }: Item): Item {
  const hasPercentiles = !isAllZero(measures) && labelValue(labels, 'TestName') !== 'load-prometheus';
  const present = measures.filter(({ stat, value }) => value !== 0 || (hasPercentiles && stat.startsWith('p')));
  return { labels, measures: present.map((measure) => ({ ...measure, unit: 'pods/s', better: 'higher' })) };
}

function histogram({ labels, measures }: Item, chart: string): Item {
  const buckets = measures.map((measure) => ({ ...measure, ...BUCKET_SHARE }));
  return {
    labels: { ...labels, Metric: etcdHistogramOf(chart) ?? '' },
    measures: isAllZero(buckets) ? blanked(buckets) : buckets,
  };
}

/** perf-dash has a stat for each container's name. */
function restarts({ measures }: Item): Item[] {
  return measures.map(({ stat, value }) => ({ labels: { container: stat }, measures: [{ ...RESTART_COUNT, value }] }));
}
