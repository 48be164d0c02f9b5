/** PerfData, the common shape of ClusterLoader2, scheduler_perf and the network, DNS and etcd benchmarks. */
import { labelsFrom } from '../../model/labels';
import { UserError } from '../../model/problems';
import type { Quantity } from '../../model/table';
import { excerpt, field, isList, isObject, keyIn, numberOf, textOf } from '../fields';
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
import { isPhase, withoutUnmeasuredPhases } from '../podPhases';
import { directionOf, isDuration, unitName } from '../quantity';
import { isSummaryStat, statName } from '../../model/statName';

/** Measurements that API latency files store among their labels. */
const COUNTS: Array<Omit<Measure, 'value'>> = [
  { stat: 'Count', unit: 'count' },
  { stat: 'SlowCount', unit: 'count', better: 'lower' },
];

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
  const meaningOf = meanings();
  const items = dataItems.map((dataItem) => itemOf(dataItem, meaningOf, report));
  const isPodPhase = ({ labels }: Item) => isPhase(textOf(field(labels, 'Metric')));
  // A phase shorter than a second reads as zeros, which are an answer once any pod has started.
  const somePodStarted = items.some((item) => isPodPhase(item) && !isAllZero(item.measures));
  return (somePodStarted ? withoutUnmeasuredPhases(items, 'Metric', report) : items).map((item) =>
    withCounts(somePodStarted && isPodPhase(item) ? item : withoutEmptyLatency(item))
  );
}

/** What the number under a key of `data` means. */
type MeaningOf = (subject: string, unit: string, key: string) => Quantity;

/** Items mostly have the subject and unit of the one before, and working a meaning out takes a dozen patterns. */
function meanings(): MeaningOf {
  let last = { subject: '', unit: '', byKey: new Map<string, Quantity>() };
  return (subject, unit, key) => {
    last = last.subject === subject && last.unit === unit ? last : { subject, unit, byKey: new Map() };
    let meaning = last.byKey.get(key);
    if (!meaning) {
      last.byKey.set(key, (meaning = quantityOf(subject, unit, statName(key))));
    }
    return meaning;
  };
}

function quantityOf(subject: string, given: string, stat: string): Quantity {
  // The first scheduler_perf gave its throughput the unit `s`, and the network test gave packets a second `second`.
  const unit = subject === 'SchedulingThroughput' ? 'pods/s' : unitName(given);
  const stated = subject === 'PacketPerSecond' ? 'higher' : undefined;
  // A query's `1/s` may be any rate that follows the load.
  const better = directionOf({ stated, unit: unit === '1/s' ? 'count' : unit, name: `${subject} ${stat}` });
  return { stat, unit, better };
}

function itemOf(dataItem: unknown, meaningOf: MeaningOf, report: ReportProblem): Item {
  const data = field(dataItem, 'data');
  if (data !== null && !isObject(data)) {
    report(`An item has no "data": ${excerpt(dataItem)}.`);
  }
  const labels = labelsOf(field(dataItem, 'labels'));
  const subject = textOf(field(labels, 'Metric'));
  const givenUnit = textOf(field(dataItem, 'unit'));
  const numbers = isObject(data) ? data : {};
  const measures = Object.keys(numbers).map((key): Measure => {
    // The DNS benchmark, known by its parameters, writes its 95th percentile under the key of the 90th.
    const isMisnamed = key === 'perc90' && Object.hasOwn(labels, 'run_length_seconds');
    const { stat, unit, better } = meaningOf(subject, givenUnit, isMisnamed ? 'perc95' : key);
    return { stat, unit, better, value: reportedNumber(numbers[key], key, report) };
  });
  return { labels, measures };
}

function withoutEmptyLatency(item: Item): Item {
  const { labels, measures } = item;
  const isEmpty = isAllZero(measures) && measures.every(({ stat, unit }) => isSummaryStat(stat) && isDuration(unit));
  return isEmpty ? { labels, measures: blanked(measures) } : item;
}

/** Only an API call's: elsewhere a label named `count` is a parameter, and tells items apart. */
function withCounts(item: Item): Item {
  if (!keyIn(item.labels, 'Verb')) {
    return item;
  }
  const { labels, measures } = item;
  const names = Object.keys(labels);
  for (const { stat, unit, better } of COUNTS) {
    const key = keyIn(labels, stat);
    if (key !== undefined) {
      measures.push({ stat, unit, better, value: numberOf(labels[key]) });
      names.splice(names.indexOf(key), 1);
    }
  }
  return { labels: labelsFrom(names, (name) => labels[name]), measures };
}
