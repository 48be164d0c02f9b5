import { labelValue, type Labels } from '../../src/model/labels';
import type { Table } from '../../src/model/table';

/** A table with these rows of raw labels, and no numbers. */
export function tableOfLabels(rows: Labels[]): Table {
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const labels = names.map((name) => ({ name, values: rows.map((row) => labelValue(row, name)) }));
  return { rowCount: rows.length, labels, columns: [] };
}
