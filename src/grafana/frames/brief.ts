/** The brief layout: a few columns that fit a laptop's screen. */
import type { Column, Sheet } from '../../answers/kind';
import { seriesTitle, type Titled } from '../../answers/wording';
import type { Query } from '../../model/query';
import { widthOf } from './tableFrame';

/** More show more of a job's name, and less of the series beside it. */
const JOB_CHARACTERS = 28;

export function shortRange(after?: string, upTo?: string, isInferred = false): string | undefined {
  const commits = after === upTo ? 'same commit' : `${after?.slice(0, 7)}…${upTo?.slice(0, 7)}`;
  return after && upTo && (isInferred ? 'inferred range' : commits);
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
    { title: 'Series', like: 'Metric', value: seriesTitle, minWidth: 280 },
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
