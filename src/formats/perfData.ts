/** PerfData, the common shape of ClusterLoader2, scheduler_perf and the network, DNS and etcd benchmarks. */
import { UserError } from '../model/problems';
import { excerpt, field, isList, isObject, keyIn, numberOf, textOf } from './fields';
import type { JsonFormat, ReportProblem } from './format';
import { blanked, isAllZero, labelsOf, measuresOf, tablesOf, type Item, type Measure } from './items';
import { isPhase, withoutUnmeasuredPhases } from './podPhases';
import { directionOf, isDuration, unitName } from './quantity';
import { isSummaryStat } from './statName';

/** Measurements that API latency files store among their labels. */
const COUNTS: Array<Omit<Measure, 'value'>> = [
  { stat: 'Count', unit: 'count' },
  { stat: 'SlowCount', unit: 'count', better: 'lower' },
];

export const perfData: JsonFormat = (json, report) => {
  const isBareItem = isObject(field(json, 'data')) && keyIn(json, 'unit') !== undefined;
  const dataItems = isBareItem ? [json] : field(json, 'dataItems');
  if (dataItems === undefined) {
    return undefined;
  }
  if (!isList(dataItems)) {
    throw new UserError(`"dataItems" is ${excerpt(dataItems)}, which is not a list.`);
  }
  return { metric: 'PerfData', tables: tablesOf(perfDataItems(dataItems ?? [], report)) };
};

export function perfDataItems(dataItems: unknown[], report: ReportProblem): Item[] {
  const items = dataItems.map((dataItem) => itemOf(dataItem, report));
  const isPodPhase = ({ labels }: Item) => isPhase(textOf(field(labels, 'Metric')));
  // A phase shorter than a second reads as zeros, which are an answer once any pod has started.
  const somePodStarted = items.some((item) => isPodPhase(item) && !isAllZero(item.measures));
  return (somePodStarted ? withoutUnmeasuredPhases(items, 'Metric', report) : items).map((item) =>
    withCounts(somePodStarted && isPodPhase(item) ? item : withoutEmptyLatency(item))
  );
}

function itemOf(dataItem: unknown, report: ReportProblem): Item {
  const data = field(dataItem, 'data');
  if (data !== null && !isObject(data)) {
    report(`An item has no "data": ${excerpt(dataItem)}.`);
  }
  const labels = labelsOf(field(dataItem, 'labels'));
  const subject = textOf(field(labels, 'Metric'));
  // The first scheduler_perf gave its throughput the unit `s`.
  const unit = subject === 'SchedulingThroughput' ? 'pods/s' : unitName(textOf(field(dataItem, 'unit')));
  const measures = measuresOf(data, { unit }, report);
  measures.forEach((measure) => (measure.better = directionOf(unit, `${subject} ${measure.stat}`)));
  return { labels, measures };
}

function withoutEmptyLatency({ labels, measures }: Item): Item {
  const isLatency = measures.every(({ stat, unit }) => isSummaryStat(stat) && isDuration(unit));
  return { labels, measures: isLatency && isAllZero(measures) ? blanked(measures) : measures };
}

/** Only an API call's: elsewhere a label named `count` is a parameter, and tells items apart. */
function withCounts(item: Item): Item {
  if (!keyIn(item.labels, 'Verb')) {
    return item;
  }
  const labels = new Map(Object.entries(item.labels));
  const measures = [...item.measures];
  for (const { stat, unit, better } of COUNTS) {
    const key = keyIn(item.labels, stat);
    if (key !== undefined) {
      measures.push({ stat, unit, better, value: numberOf(labels.get(key)) });
      labels.delete(key);
    }
  }
  return { labels: Object.fromEntries(labels), measures };
}
