/** PerfData, the common shape of ClusterLoader2, scheduler_perf and the network, DNS and etcd benchmarks. */
import { UserError } from '../../model/problems';
import { isSummaryStat } from '../../model/statName';
import type { Quantity } from '../../model/table';
import { excerpt, field, isList, isObject, keyIn, numberOf, objectOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import {
  blanked,
  checkRowCount,
  isAllZero,
  labelsOf,
  reportedNumber,
  tablesOf,
  type Item,
  type Measure,
} from '../items';
import { withoutUnmeasuredPhases } from '../podPhases';
import { isDuration } from '../quantity';
import { shapeOf } from './itemShape';

export const perfData: Format = ({ json }, report) => {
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
  checkRowCount(dataItems.length);
  const items = dataItems.map((dataItem) => itemOf(dataItem, report));
  // A phase shorter than a second reads as zeros, which are an answer once any pod has started.
  const somePodStarted = items.some((item) => item.isPodPhase && !isAllZero(item.measures));
  const checked = somePodStarted ? withoutUnmeasuredPhases(items, 'Metric', report) : items;
  for (const item of checked) {
    if (!(somePodStarted && item.isPodPhase) && isEmptyLatency(item.measures)) {
      item.measures = blanked(item.measures);
    }
    item.counts.forEach((count) => item.measures.push(count));
  }
  return checked;
}

function itemOf(dataItem: unknown, report: ReportProblem): Item & { counts: Measure[]; isPodPhase: boolean } {
  const data = field(dataItem, 'data');
  if (data !== null && !isObject(data)) {
    report(`An item has no "data": ${excerpt(dataItem)}.`);
  }
  const labels = objectOf(field(dataItem, 'labels'));
  const numbers = objectOf(data);
  const { labelNames, stats, counts, isPodPhase } = shapeOf(labels, numbers, field(dataItem, 'unit'));
  return {
    labels: labelsOf(labels, labelNames),
    measures: stats.map((stat) => measure(stat, reportedNumber(numbers[stat.key], stat.key, report))),
    counts: counts.map((count) => measure(count, numberOf(labels[count.key]))),
    isPodPhase,
  };
}

const measure = ({ stat, unit, better }: Quantity, value: number): Measure => ({ stat, unit, better, value });

function isEmptyLatency(measures: Measure[]): boolean {
  return isAllZero(measures) && measures.every(({ stat, unit }) => isSummaryStat(stat) && isDuration(unit));
}
