/** Columns and sentences that several kinds share. */
import { countBy } from '../model/countBy';
import type { Unjudged } from '../model/finding';
import { formatLabels, labelValue, type Labels } from '../model/labels';
import type { RunRef } from '../model/run';
import type { SeriesRef } from '../model/series';
import { listSome } from '../model/suggest';
import type { Column } from './kind';

export const shortCommit = ({ commit }: RunRef) => commit?.slice(0, 10);

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function onlyIn<Row>(only: 'panel' | 'terminal', ...columns: Array<Column<Row>>): Array<Column<Row>> {
  return columns.map((column) => ({ ...column, only }));
}

export function runColumn<Row>(title: string, field: string, runOf: (row: Row) => RunRef | undefined): Column<Row> {
  const link = { title: 'Open the run', field, url: (row: Row) => runOf(row)?.link };
  return { title, value: (row) => runOf(row)?.id, link, width: 185, optional: true };
}

export function quantityColumn<Row extends { unit: string }>(title: string, value: Column<Row>['value']): Column<Row> {
  return { title, value, unit: ({ unit }) => unit };
}

/** The columns that name a series. A terminal shows the job only where the rows span several. */
export function seriesColumns<Row extends SeriesRef>(rows: Row[], chart?: Column<Row>['chart']): Array<Column<Row>> {
  return [
    { title: 'Job', value: ({ job }) => job, only: rows.some(({ job }) => job !== rows[0].job) ? undefined : 'panel' },
    { title: 'Metric', value: ({ metric }) => metric, chart, minWidth: 250 },
    { title: 'Series', header: 'labels', value: ({ labels }) => formatLabels(labels), minWidth: 340, optional: true },
    { title: 'Stat', value: ({ stat }) => stat, width: 75 },
  ];
}

/** Short names for rows, without what all of them share. `shared` says those labels once. */
export function shortNames(rows: SeriesRef[]) {
  const differ = (pick: (row: SeriesRef) => string) => rows.some((row) => pick(row) !== pick(rows[0]));
  const [withJob, withMetric] = [differ(({ job }) => job), differ(({ metric }) => metric)];
  const isShared = ([name]: string[]) => !differ(({ labels }) => labelValue(labels, name));
  const shared: Labels = Object.fromEntries(Object.entries(rows.at(0)?.labels ?? {}).filter(isShared));
  const ownLabels = ({ labels }: SeriesRef) =>
    Object.entries(labels).flatMap(([name, value]) => (Object.hasOwn(shared, name) ? [] : value));
  return {
    withMetric,
    ownLabels,
    nameOf: (row: SeriesRef) =>
      [withJob && row.job, withMetric && row.metric, ...ownLabels(row)].filter(Boolean).join(' ') || row.metric,
    shared: formatLabels(shared) ? [`In every row: ${formatLabels(shared)}.`] : [],
  };
}

export function caveatOf(unjudged: Unjudged[], leftOut: string[] = []): string | undefined {
  const series = unjudged.filter(({ metric }) => metric !== '');
  const byReason = [...countBy(series, ({ reason }) => reason)];
  const reasons = listSome(byReason.map(([reason, count]) => (byReason.length > 1 ? `${reason} (${count})` : reason)));
  const sentences = [
    ...unjudged.flatMap(({ job, metric, reason }) => (metric === '' ? `${job} was not judged: ${reason}.` : [])),
    ...(series.length > 0
      ? [`${series.length} series ${series.length > 1 ? 'were' : 'was'} not judged: ${reasons}.`]
      : []),
    ...(leftOut.length > 0 ? [`Left out as retired: ${listSome(leftOut)}.`] : []),
  ];
  return sentences.join(' ') || undefined;
}
