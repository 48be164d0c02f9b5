/** The comparison as a table, with a row for each measure of each set of nodes. */
import type { DataFrame } from '@grafana/data';
import { listSome } from '../../model/suggest';
import type { Balance } from '../../descheduler/balance';
import type { BalanceChange } from '../../descheduler/queries/comparison';
import { labelValue, NODE_GROUP } from '../../model/labels';
import { tableFrame, type FieldSpec } from '../frames/tableFrame';

interface Measure {
  key: keyof Balance;
  title: string;
  scale: number;
  decimals: number;
  unit?: string;
  /** Where a difference has another unit than its terms. */
  unitOfChange?: string;
}

const MEASURES: Measure[] = [
  { key: 'overloaded', title: 'Time overloaded', scale: 100, decimals: 1, unit: '%', unitOfChange: ' pp' },
  { key: 'spread', title: 'Spread, in points', scale: 100, decimals: 1 },
  { key: 'evictionsPerHour', title: 'Evictions per hour', scale: 1, decimals: 2 },
  { key: 'evictedAgain', title: 'Nodes evicted from again', scale: 1, decimals: 0 },
  { key: 'hours', title: 'Hours with scores', scale: 1, decimals: 1 },
];

type Row = BalanceChange & Measure;

/** The cells are text, because the rows' units differ and a cell without a number must say why. */
export function balanceFrame(changes: BalanceChange[]): DataFrame {
  const figure = (name: string, value: (row: Row) => string, width: number): FieldSpec<Row> => ({
    name,
    value,
    width,
    config: { custom: { align: 'right' } },
  });
  return tableFrame<Row>(
    'Descheduler',
    changes.flatMap((change) => MEASURES.map((measure) => ({ ...change, ...measure }))),
    [
      { name: 'Node', value: ({ labels }) => labelValue(labels, 'node'), optional: true },
      { name: 'Node group', value: ({ labels }) => labelValue(labels, NODE_GROUP), optional: true },
      { name: 'Measure', value: ({ title }) => title, width: 195 },
      figure('Before', (row) => levelText(row, row.before), 125),
      figure('After', (row) => levelText(row, row.after), 125),
      figure('Change', changeText, 85),
    ]
  );
}

/** The table has room only for their number. */
export function namesEvictedAgain(changes: BalanceChange[]): string[] {
  return (['before', 'after'] as const).flatMap((period) => {
    const nodes = changes
      .map((change) => change[period].evictedAgain)
      .flatMap((one) => (Array.isArray(one) ? one : []));
    return nodes.length > 0 ? [`Evicted from again ${period} the change: ${listSome(nodes)}.`] : [];
  });
}

/** Rounded as it is shown, so that the change is the difference of the two figures beside it. */
function levelOf({ key, scale, decimals }: Measure, balance: Balance): number | string {
  const level = Array.isArray(balance[key]) ? balance[key].length : balance[key];
  return typeof level === 'number' ? Number((scale * level).toFixed(decimals)) : level;
}

function levelText(measure: Measure, balance: Balance): string {
  const level = levelOf(measure, balance);
  return typeof level === 'number' ? level.toFixed(measure.decimals) + (measure.unit ?? '') : level;
}

function changeText(row: Row): string {
  const [before, after] = [levelOf(row, row.before), levelOf(row, row.after)];
  return typeof before === 'number' && typeof after === 'number'
    ? `${after > before ? '+' : ''}${(after - before).toFixed(row.decimals)}${row.unitOfChange ?? ''}`
    : '';
}
