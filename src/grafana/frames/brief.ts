/** The brief layout: a few columns that fit a laptop's screen. */
import { groups, sort } from 'd3-array';
import type { Column, Sheet } from '../../answers/kind';
import { NODE_GROUP } from '../../model/labels';
import type { Query } from '../../model/query';
import type { SeriesRef } from '../../series/series';
import { widthOf } from './tableFrame';

/** As people say them: `LIST pods`, `kube-proxy memory`. Other labels follow. */
const SAID_FIRST = ['Verb', 'component', 'container', 'Name', 'Metric', 'Resource', 'Subresource'];
const SAID_LAST = ['Scope', NODE_GROUP];

/** More show more of a job's name, and less of the series beside it. */
const JOB_CHARACTERS = 28;

/** Keeps the first row of those that `keyOf` cannot tell apart. */
export function firstOfEach<Row>(rows: Row[], keyOf: (row: Row) => unknown[]): Row[] {
  return groups(rows, (row) => JSON.stringify(keyOf(row))).map(([, [first]]) => first);
}

/** How much a level moved, for ordering. Halving counts as doubling, and leaving zero, often by a hair, as little. */
export function sizeOf(before: number, after: number): number {
  return before * after > 0 ? Math.abs(Math.log(after / before)) : 0;
}

export function shortRange(after?: string, upTo?: string, isInferred = false): string | undefined {
  const commits = after === upTo ? 'same commit' : `${after?.slice(0, 7)}…${upTo?.slice(0, 7)}`;
  return after && upTo && (isInferred ? 'inferred range' : commits);
}

type Titled = Pick<SeriesRef, 'labels'> & Partial<SeriesRef>;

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

type ColumnChoice<Row> = string | (Partial<Column<Row>> & { title: string; like?: string });

/** The chosen columns. An object changes the column of its title, or of `like`, or else is a new one. */
export function briefSheet<Row>(sheet: Sheet<Row>, choices: Array<ColumnChoice<Row>>): Sheet<Row> {
  const columns = choices.map((choice): Column<Row> => {
    const { like, ...changes } = typeof choice === 'string' ? { title: choice, like: choice } : choice;
    const column = sheet.columns.find(({ title, only }) => title === (like ?? changes.title) && only !== 'terminal');
    const value = changes.value ?? column?.value;
    if (!value) {
      throw new Error(`There is no column ${changes.title}.`);
    }
    return { ...column, ...changes, value };
  });
  return { ...sheet, columns };
}

/** The series in words, linked to its chart, and its job unless there could be only one. */
export function seriesInBrief<Row extends Titled & { job: string }>(
  rows: Row[],
  selected?: Pick<Query, 'jobs'>
): Array<ColumnChoice<Row>> {
  const jobs = new Set(rows.map(({ job }) => job).filter(Boolean));
  const isAmbiguous = jobs.size > 1 || (selected !== undefined && selected.jobs.join() !== [...jobs].join());
  return [
    { title: 'Series', like: 'Metric', value: titleOf, minWidth: 280 },
    ...(isAmbiguous ? [jobColumn(rows)] : []),
  ];
}

/** Prow's jobs begin alike, so a long name loses its start, where a narrow column would cut its end. */
export function jobColumn<Row extends { job: string }>(rows: Row[]): Column<Row> {
  const jobs = [...new Set(rows.map(({ job }) => job))];
  const shortened = (job: string) =>
    job.length > JOB_CHARACTERS ? `…${job.slice(-JOB_CHARACTERS).replace(/^[^-_]*[-_](?=.{10})/, '')}` : job;
  const areApart = new Set(jobs.map(shortened)).size === jobs.length;
  const nameOf = (job: string) => (areApart ? shortened(job) : job);
  return { title: 'Job', value: ({ job }) => nameOf(job), width: widthOf(jobs.map(nameOf), 60) };
}
