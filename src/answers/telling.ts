/** What panels and reports put first where they cannot show everything, and how they name it. */
import { groups, sort } from 'd3-array';
import { isChange, type Member } from '../incidents/group';
import type { Incident } from '../incidents/incident';
import { NODE_GROUP } from '../model/labels';
import type { SeriesRef } from '../series/series';

/** As people say them: `LIST pods`, `kube-proxy memory`. Other labels follow. */
const SAID_FIRST = ['Verb', 'component', 'container', 'Name', 'Metric', 'Resource', 'Subresource'];
const SAID_LAST = ['Scope', NODE_GROUP];

export type Titled = Pick<SeriesRef, 'labels'> & Partial<SeriesRef>;

/** What tells rows apart comes first, and the metric's long name last, where a narrow column cuts it. */
export function titleOf({ metric, labels, stat }: Titled): string {
  const rank = (name: string) =>
    SAID_FIRST.includes(name) ? SAID_FIRST.indexOf(name) - SAID_FIRST.length : SAID_LAST.indexOf(name) + 1;
  const ordered = sort(Object.entries(labels), ([name]) => rank(name));
  const words = ordered.map(([name, value]) =>
    SAID_LAST.includes(name) ? `(${value})` : /^([\d.]+|true|false)$/.test(value) ? `${name}=${value}` : value
  );
  const [subject, aside] = words.length > 0 ? [[...new Set(words)], metric] : [[metric]];
  return [[...subject, stat !== 'value' && stat].filter(Boolean).join(' '), aside].filter(Boolean).join(' · ');
}

/** Keeps the first row of those that `keyOf` cannot tell apart. */
export function firstOfEach<Row>(rows: Row[], keyOf: (row: Row) => unknown[]): Row[] {
  return groups(rows, (row) => JSON.stringify(keyOf(row))).map(([, [first]]) => first);
}

/** How much a level moved, for ordering. Halving counts as doubling, and leaving zero, often by a hair, as little. */
export function sizeOf(before: number, after: number): number {
  return before * after > 0 ? Math.abs(Math.log(after / before)) : 0;
}

/** The title's numbers come first. A count that left zero, which has no size, only goes with them. */
export function mostTellingFirst({ members, verdict }: Incident): Member[] {
  return sort(
    members,
    ({ status }) => status === 'recovered',
    (member) => member.verdict !== verdict,
    (member) => !(isChange(member) && member.sloAtRisk),
    (member) => (isChange(member) ? -sizeOf(member.before, member.after) : 0)
  );
}

/** One stat stands for the others of its measurement. */
export function measurementsOf(incident: Incident): Member[] {
  return firstOfEach(mostTellingFirst(incident), ({ job, metric, labels, unit }) => [job, metric, labels, unit]);
}
