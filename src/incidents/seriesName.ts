/** A series as a person would say it: "LIST configmaps latency p99". */
import { labelValue, NODE_GROUP } from '../model/labels';
import type { SeriesRef } from '../model/series';
import { dimensionOf } from '../model/units';

/** In the order that people say them. Any other label follows, but for those that only qualify. */
const SPOKEN = ['Verb', 'component', 'Resource', 'Subresource', 'Metric', 'Name'];
const QUALIFIERS = [
  'Scope',
  'container',
  'Test',
  NODE_GROUP,
  ...'jobName instance node endpoint service job'.split(' '),
];

export const KUBEVIRT = 'KubeVirt';

/** KubeVirt packs the thing, its stat and its unit into one name. These unpack it, in order. */
const KUBEVIRT_WORDS: Array<[RegExp, string]> = [
  [/^(avg|min|max)(?=[A-Z])|P\d\d(?!\d)/g, ''],
  [/^vmiCreationToRunningSeconds$/, 'VMI start-up'],
  [/^vmiDeletionToSucceededSeconds$/, 'VMI deletion'],
  [/^vmiDeletionToFailedSeconds$/, 'failed VMI deletion'],
  [/^(\w+)-phase-count$/, 'VMIs in phase $1'],
  [/^([A-Z]+)-(.+)-count$/, '$1 $2 calls'],
  [/^virt(API|Controller|Handler)/i, 'virt-$1 '],
  [/MemoryUsageInMB$/, 'memory'],
  [/CPUUsage$/, 'CPU'],
];

const NOUNS: Record<string, string> = { time: 'latency', bytes: 'memory', rate: 'throughput', cpu: 'CPU' };

type Named = Omit<SeriesRef, 'job'>;

/** Stats that say nothing that the subject does not. */
const PLAIN_STATS = /^(value|count|.*\/(op|s|iter))$/i;

export function nameOf(series: Named): string {
  const { stat } = series;
  return PLAIN_STATS.test(stat) ? subjectOf(series) : `${subjectOf(series)} ${stat}`;
}

/** Without its stat. */
export function subjectOf({ metric, labels, stat, unit }: Named): string {
  if (metric === KUBEVIRT && labels.Name) {
    const words = KUBEVIRT_WORDS.reduce((name, [pattern, said]) => name.replace(pattern, said), labels.Name);
    return words
      .replace(/^virt-\w+/, (component) => component.toLowerCase())
      .replace(/Workqueue\w+/, (name) => spaced(name).toLowerCase());
  }
  const others = Object.keys(labels).filter((name) => !SPOKEN.includes(name) && !QUALIFIERS.includes(name));
  // A bare number would run into the levels.
  const spoken = (name: string, value = labelValue(labels, name)) =>
    /^[\d.]+$/.test(value) ? `${name}=${value}` : value;
  const values = [...new Set([...SPOKEN, ...others].map((name) => spoken(name)))].filter(Boolean);
  const measurement = spaced(metric.split('_')[0].replace(/(?<=.)QuantilesMeasurement$/, ''));
  const isNamed = SPOKEN.some((name) => labelValue(labels, name));
  const words = [...(isNamed ? [] : [measurement]), ...values].join(' ');
  if (stat.startsWith('<=')) {
    return `${words} share`;
  }
  const ofUnit =
    NOUNS[dimensionOf(unit) ?? ''] ?? (unit.endsWith('/s') ? NOUNS.rate : unit.endsWith('/op') ? unit : '');
  const noun = /count$/i.test(stat) ? 'count' : ofUnit;
  const isSaid = /latency|duration|time|seconds|memory|size|throughput|cpu|count/i.test(words) && noun !== 'count';
  return isSaid || words.toLowerCase().includes(noun.toLowerCase()) ? words : `${words} ${noun}`;
}

const spaced = (camelCase: string) =>
  camelCase.replace(/([a-z])([A-Z])(?=[a-z])/g, (_, end, start) => `${end} ${start.toLowerCase()}`);
