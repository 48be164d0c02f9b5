/** An incident as a person would say it: "LIST configmaps latency +40% in 3 jobs". */
import { isChange } from '../model/finding';
import { formatDelta } from '../model/formatNumbers';
import { labelValue, NODE_GROUP } from '../model/labels';
import type { SeriesRef } from '../model/series';
import { dimensionOf } from '../model/units';
import type { Member } from './incident';

/** In the order that people say them. Any other label follows, but for those that only qualify. */
const SPOKEN = ['Verb', 'component', 'Resource', 'Subresource', 'Metric', 'Name'];
const QUALIFIERS = [
  'Scope',
  'container',
  'Test',
  NODE_GROUP,
  ...'jobName instance node endpoint service job'.split(' '),
];

/** `members` come with the most telling first, and the figures are that one's. */
export function titleOf(members: Member[], jobs: string[]): string {
  const [headline] = members;
  const alike = members.filter(({ verdict, status }) => verdict === headline.verdict && status === headline.status);
  const others = new Set(alike.map((member) => subjectOf(member) + (isChange(member) ? '' : member.kind))).size - 1;
  const more = others > 0 ? ` and ${others} more` : '';
  return `${subjectOf(headline)} ${moveOf(headline)}${more} in ${jobs.length > 1 ? `${jobs.length} jobs` : jobs[0]}`;
}

function moveOf(member: Member): string {
  if (!isChange(member)) {
    return member.kind;
  }
  const size = member.delta === null ? 'up from 0' : formatDelta(member.delta).replace(/(?<=\d\d)\.\d%/, '%');
  return member.shape === 'drift' ? `drifted ${size}` : size;
}

function subjectOf({ metric, labels, stat, unit }: SeriesRef): string {
  const others = Object.keys(labels).filter((name) => !SPOKEN.includes(name) && !QUALIFIERS.includes(name));
  // A bare number would run into the size.
  const spoken = (name: string, value = labelValue(labels, name)) =>
    /^[\d.]+$/.test(value) ? `${name}=${value}` : value;
  const values = [...new Set([...SPOKEN, ...others].map((name) => spoken(name)))].filter(Boolean);
  const measurement = metric
    .split('_')[0]
    .replace(/(?<=.)QuantilesMeasurement$/, '')
    .replace(/([a-z])([A-Z])(?=[a-z])/g, (_, end, start) => `${end} ${start.toLowerCase()}`);
  const isNamed = SPOKEN.some((name) => labelValue(labels, name));
  const words = [...(isNamed ? [] : [measurement]), ...values].join(' ');
  const nouns: Record<string, string> = { time: 'latency', bytes: 'memory', rate: 'throughput', cpu: 'CPU' };
  const ofUnit =
    nouns[dimensionOf(unit) ?? ''] ?? (unit.endsWith('/s') ? nouns.rate : unit.endsWith('/op') ? unit : '');
  const noun = /count$/i.test(stat) ? 'count' : ofUnit;
  if (stat.startsWith('<=')) {
    return `${words} share ${stat}`;
  }
  const isSaid = /latency|duration|time|seconds|memory|size|throughput|cpu|count/i.test(words) && noun !== 'count';
  return isSaid || words.toLowerCase().includes(noun.toLowerCase()) ? words : `${words} ${noun}`;
}
