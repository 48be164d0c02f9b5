import { FieldType, type DataFrame } from '@grafana/data';
import { sort } from 'd3-array';
import type { Comparison, ComparisonRow, ComparisonVerdict, Geomean } from '../../series/compareSeries';
import type { SeriesRef } from '../../series/series';
import { coloured, percentColumn, seriesColumns } from './columns';
import { quantityColumn, tableFrame, type Column } from './tableFrame';
import { trendLink, type LinkContext } from './trendLink';

const VERDICT_ORDER: ComparisonVerdict[] = ['worse', 'different', 'better', 'too-few-runs', 'same'];
const VERDICT_COLOURS = { worse: 'red', better: 'green', different: 'orange' };

/** A comparison, or a geomean, which has only a delta. */
type Row = SeriesRef & Partial<ComparisonRow> & { meanOf?: number };

/** What got worse comes first, and the geomeans last. */
export function comparisonTable({ rows: compared, geomeans }: Comparison, panel: LinkContext): DataFrame {
  const ordered = sort(
    compared,
    ({ verdict }) => VERDICT_ORDER.indexOf(verdict),
    ({ delta }) => -Math.abs(delta ?? Number.MAX_VALUE)
  );
  const rows: Row[] = [...ordered, ...geomeans.map(geomeanRow)];
  const link = trendLink<Row>(panel);
  const trend = {
    ...link,
    url: (row: Row) => link.url(row.meanOf ? { ...row, job: ordered[0].job, labels: {}, stat: '$__all' } : row),
  };
  const side = (name: string, key: 'base' | 'new'): Array<Column<Row>> => [
    quantityColumn(name, rows, (row) => row[key]?.center),
    { ...percentColumn(`${name} ±`, (row) => row[key]?.spread), width: 80 },
  ];
  return tableFrame('Comparison', rows, [
    { name: 'Verdict', value: verdictOf, config: coloured(VERDICT_COLOURS), width: rows.some(lacksRuns) ? 205 : 125 },
    percentColumn('Delta', ({ delta }) => delta),
    ...seriesColumns<Row>(ordered, trend),
    ...side('Base', 'base'),
    ...side('New', 'new'),
    { name: 'p', type: FieldType.number, value: ({ p }) => p, config: { unit: 'none', decimals: 3 }, width: 70 },
    { name: 'n', value: (row) => row.base && `${row.base.n}+${row.new?.n}`, width: 80 },
  ]);
}

function geomeanRow({ metric, unit, delta, rows }: Geomean): Row {
  return { job: '', metric, labels: unit ? { unit } : {}, stat: '', unit, delta, meanOf: rows };
}

const lacksRuns = ({ verdict }: Row) => verdict === 'too-few-runs';

function verdictOf(row: Row): string {
  return lacksRuns(row)
    ? `too few runs (need ${row.runsNeeded}+${row.runsNeeded})`
    : (row.verdict ?? `geomean of ${row.meanOf}`);
}
