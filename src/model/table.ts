import { sum } from 'd3-array';
import { labelsKey, type Labels } from './labels';

/** The way a number moves when things get better. */
export type Direction = 'lower' | 'higher';

/** What a number means. */
export interface Quantity {
  /** `p99`, `avg`, `max`, `Count`, `ns/op`… */
  stat: string;
  /** `ms`, `bytes`, `cores`, `pods/s`…; empty where the producer gives none. */
  unit: string;
  /** Absent where it cannot be known. */
  better?: Direction;
}

export interface LabelColumn {
  name: string;
  /** The producer's raw text, one for each row; empty where a row lacks the label. */
  values: string[];
}

export interface ValueColumn extends Quantity {
  /** Labels of every number in this column, such as `Resource=memory`. A row's own label of that name wins. */
  labels: Labels;
  /** One for each row; NaN where a row has no such number. */
  values: Float64Array;
}

export const statKey = ({ stat, unit, better }: Quantity) => `${stat}\0${unit}\0${better}`;

/** Equal for columns whose numbers mean the same. */
export const meaningKey = (column: ValueColumn) => `${statKey(column)}\0${labelsKey(column.labels)}`;

/**
 * One sample of a metric, before any naming rule: a row for each thing measured. Rows that naming puts in one series
 * are that series' members; a repeated measurement is another table. It is columnar because one artifact can hold
 * 70,000 containers.
 */
export interface Table {
  rowCount: number;
  labels: LabelColumn[];
  columns: ValueColumn[];
}

/** The label of each column of a table that only goes with the others, as a profile's call tree does. */
export const DETAIL = '__detail__';

/** It is stored like any table, and gives no series. */
export const isDetail = ({ columns }: Table) => columns.length > 0 && DETAIL in columns[0].labels;

const STRING_OVERHEAD_BYTES = 24;

/** Roughly what a table takes in memory. */
export function bytesOfTable({ labels, columns }: Table): number {
  const textBytes = sum(labels, ({ values }) => sum(values, (value) => value.length + STRING_OVERHEAD_BYTES));
  return textBytes + sum(columns, ({ values }) => values.byteLength);
}
