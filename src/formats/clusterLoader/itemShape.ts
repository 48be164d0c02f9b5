/** What the keys of a PerfData item mean. That takes dozens of patterns to work out, and is the same for most items. */
import { statName } from '../../model/statName';
import type { Quantity } from '../../model/table';
import { field, keyIn, textOf, type JsonObject } from '../fields';
import { labelsOf, labelText } from '../items';
import { isPhase } from '../podPhases';
import { directionOf, unitName } from '../quantity';

/** Measurements that API latency files store among their labels. */
const COUNTS: Quantity[] = [
  { stat: 'Count', unit: 'count', better: undefined },
  { stat: 'SlowCount', unit: 'count', better: 'lower' },
];

export interface ItemShape {
  /** Sorted, and without the counts. */
  labelNames: string[];
  /** By their keys in `data`, and in `labels`. */
  stats: Array<Quantity & { key: string }>;
  counts: Array<Quantity & { key: string }>;
  isPodPhase: boolean;
}

/** All that a shape depends on. */
interface Traits {
  labelKeys: string[];
  dataKeys: string[];
  subject: string;
  unit: unknown;
  isApiCall: boolean;
  /** The DNS benchmark is known by its parameters. */
  isDns: boolean;
}

let last: { traits: Traits; shape: ItemShape } | undefined;

export function shapeOf(labels: JsonObject, data: JsonObject, unit: unknown): ItemShape {
  const traits: Traits = {
    labelKeys: Object.keys(labels),
    dataKeys: Object.keys(data),
    subject: textUnder(labels, 'Metric'),
    unit,
    isApiCall: textUnder(labels, 'Verb') !== '',
    isDns: labelText(labels.run_length_seconds) !== '',
  };
  if (!last || !areAlike(last.traits, traits)) {
    last = { traits, shape: shapeFrom(traits, labels) };
  }
  return last.shape;
}

/** An empty label is none, so it does not hide one that is spelled in another case. */
function textUnder(labels: JsonObject, name: string): string {
  const given = field(labels, name);
  return given === undefined ? '' : labelText(given) || textOf(field(labelsOf(labels), name));
}

function areAlike(a: Traits, b: Traits): boolean {
  const isSameText = a.subject === b.subject && a.unit === b.unit && a.isApiCall === b.isApiCall && a.isDns === b.isDns;
  return isSameText && areSameKeys(a.labelKeys, b.labelKeys) && areSameKeys(a.dataKeys, b.dataKeys);
}

const areSameKeys = (a: string[], b: string[]) => a.length === b.length && a.every((key, at) => key === b[at]);

function shapeFrom({ labelKeys, dataKeys, subject, unit, isApiCall, isDns }: Traits, labels: JsonObject): ItemShape {
  // Only an API call's: elsewhere a label named `count` is a parameter, and tells items apart.
  const counts = (isApiCall ? COUNTS : []).flatMap((quantity) => {
    const key = keyIn(labels, quantity.stat);
    return key === undefined ? [] : { key, ...quantity };
  });
  // The DNS benchmark writes its 95th percentile under the key of the 90th.
  const statOf = (key: string) => (key === 'perc90' && isDns ? 'p95' : statName(key));
  return {
    labelNames: labelKeys.filter((name) => !counts.some(({ key }) => key === name)).sort(),
    stats: dataKeys.map((key) => ({ key, ...quantityOf(subject, textOf(unit), statOf(key)) })),
    counts,
    isPodPhase: isPhase(subject),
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
