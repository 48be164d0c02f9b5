/** The words for verdicts and series, which the command line, panels and reports share. */
import { groups, sort } from 'd3-array';
import type { Incident, Member } from '../incidents/incident';
import { KUBEVIRT, nameOf } from '../incidents/seriesName';
import { isChange } from '../model/finding';
import { NODE_GROUP } from '../model/labels';
import type { SeriesRef } from '../model/series';

/** The verdict while a finding is open, and after that its status. */
export function verdictText(member: Member): string {
  if (member.status !== 'open') {
    return member.status;
  }
  return isChange(member) || member.verdict === 'measurement' ? member.verdict : member.kind;
}

export const VERDICT_COLOURS = {
  regression: 'red',
  improvement: 'green',
  change: 'orange',
  measurement: 'orange',
  appeared: 'orange',
  vanished: 'orange',
  known: 'orange',
};

/** An improvement needs nobody, and nor does a job that no longer runs, so neither is called open. */
export function statusText({ status, verdict, isRetired }: Incident): string {
  if (status !== 'open') {
    return status;
  }
  return verdict === 'improvement' ? 'improved' : isRetired ? 'retired' : status;
}

/** As people say them: `LIST pods`, `kube-proxy memory`. Other labels follow. */
const SAID_FIRST = ['Verb', 'component', 'container', 'Name', 'Metric', 'Resource', 'Subresource'];
const SAID_LAST = ['Scope', NODE_GROUP];

export type Titled = Pick<SeriesRef, 'labels'> & Partial<SeriesRef>;

/** What tells rows apart comes first, and the metric's long name last, where a narrow column cuts it. */
export function seriesTitle({ metric, labels, stat }: Titled): string {
  if (metric === KUBEVIRT && stat) {
    return `${nameOf({ metric, labels, stat, unit: '' })} · ${labels.Test ?? metric}`;
  }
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

/** One member for each measurement, which stands for its other stats. The headline comes first. */
export function measurementsOf({ members }: Incident): Member[] {
  return firstOfEach(members, ({ job, metric, labels, unit }) => [job, metric, labels, unit]);
}
