/** An incident as a person would say it: "LIST configmaps latency +40% in 3 jobs". */
import { greatest, groups, median, sum } from 'd3-array';
import { formatDelta } from '../model/formatNumbers';
import { labelValue, NODE_GROUP } from '../model/labels';
import { dimensionOf } from '../model/units';
import type { SeriesRef } from '../series/series';
import { isChange, isDrift, type Member } from './group';
import { isBucket } from './prepare';

/** In the order that people say them. Any other label follows, but for those that only qualify. */
const SPOKEN = ['Verb', 'component', 'Resource', 'Subresource', 'Metric', 'Name'];
const QUALIFIERS = [
  'Scope',
  'container',
  'Test',
  NODE_GROUP,
  ...'jobName instance node endpoint service job'.split(' '),
];

/** Halving is as large a change as doubling. So is leaving zero, which has no ratio and is often tiny. */
export function magnitudeOf(member: Member): number {
  if (!isChange(member)) {
    return PRESENCE_MAGNITUDE;
  }
  const { before, after, verdict } = member;
  if (after === 0 && verdict === 'regression') {
    return STANDSTILL_MAGNITUDE;
  }
  return before * after > 0 ? Math.abs(Math.log(after / before)) : Math.LN2;
}

/** A series that comes or goes ranks with a change of a tenth. */
const PRESENCE_MAGNITUDE = 0.1;
/** A throughput that falls to nothing ranks with a hundredfold loss. */
const STANDSTILL_MAGNITUDE = Math.log(100);

/** `leading` are the members that give the incident its verdict. */
export function titleOf(leading: Member[], all: Member[]): string {
  const subjects = groups(leading, (member) => subjectOf(member) + (isChange(member) ? '' : member.kind));
  const [, lead = leading] = greatest(subjects, ([, same]) => weightOf(same)) ?? [];
  const jobs = [...new Set(all.map(({ job }) => job))];
  const more = subjects.length > 1 ? ` and ${subjects.length - 1} more` : '';
  return `${subjectOf(lead[0])} ${moveOf(lead)}${more} in ${jobs.length > 1 ? `${jobs.length} jobs` : jobs[0]}`;
}

function weightOf(same: Member[]): number {
  const isAtRisk = same.some((member) => isChange(member) && member.sloAtRisk);
  return (sum(same, magnitudeOf) / Math.sqrt(same.length)) * (isAtRisk ? 100 : 1);
}

function moveOf(same: Member[]): string {
  const [first] = same;
  if (!isChange(first)) {
    return first.kind;
  }
  const delta = median(same.filter(isChange), (change) => change.delta);
  const size =
    delta === undefined
      ? 'up from 0'
      : Math.abs(delta) < 0.1
        ? formatDelta(delta)
        : formatDelta(delta).replace(/[\d.]+/, (digits) => String(Math.round(+digits)));
  return isDrift(first) ? `drifted ${size}` : size;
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
  if (isBucket({ stat })) {
    return `${words} share ${stat}`;
  }
  const isSaid = /latency|duration|time|seconds|memory|size|throughput|cpu|count/i.test(words) && noun !== 'count';
  return isSaid || words.toLowerCase().includes(noun.toLowerCase()) ? words : `${words} ${noun}`;
}
