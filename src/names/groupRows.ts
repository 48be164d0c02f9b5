import { labelsKey, type Labels } from '../model/labels';
import type { Table } from '../model/table';
import { controlPlaneRows } from './controlPlaneRows';
import { labelsOf } from './labelsOf';
import { checkSeriesCount, readColumn } from './readColumn';
import type { UserRule } from './userRules';

/** The rows of a table that are members of one series. */
export interface RowGroup {
  /** Canonical, in name order. */
  labels: Labels;
  /** Ascending. */
  rows: number[];
  /** The names of the rules that applied to any of the rows, sorted. */
  rules: string[];
}

/** New in every run, and no part of what was measured: etcd's peer id and kube-burner's run id. */
const VOLATILE_LABELS = ['To', 'uuid'];

/** Groups come in the order of their first rows. Labels are built once for each kind of row, never for each row. */
export function groupRows(table: Table, userRules: UserRule[]): RowGroup[] {
  const isDropped = (label: string) =>
    VOLATILE_LABELS.includes(label) && !userRules.some((rule) => rule.label === label);
  const dropped = table.labels.filter(({ name }) => isDropped(name));
  const columns = table.labels.filter(({ name }) => !isDropped(name)).map((column) => readColumn(column, userRules));
  const onControlPlane = controlPlaneRows(columns, table.rowCount);
  const kinds = onControlPlane.slice();
  for (const { indices, names } of columns) {
    refine(kinds, indices, names.length);
  }

  const groups = new Map<string, RowGroup>();
  let seriesCount = 0;
  function groupOf(row: number): RowGroup {
    const named = columns.map(({ name, kind, names, indices }) => ({ label: name, kind, name: names[indices[row]] }));
    const { labels, rules } = labelsOf(named, onControlPlane[row] ? 'control-plane' : 'nodes', userRules);
    const key = labelsKey(labels);
    const group = groups.get(key) ?? { labels, rows: [], rules: [] };
    group.rules = [...new Set([...group.rules, ...rules])].sort();
    seriesCount += groups.has(key) ? 0 : table.columns.filter(({ values }) => !Number.isNaN(values[row])).length || 1;
    groups.set(key, group);
    checkSeriesCount(seriesCount);
    return group;
  }

  const groupOfKind: RowGroup[] = [];
  for (let row = 0; row < table.rowCount; row++) {
    (groupOfKind[kinds[row]] ??= groupOf(row)).rows.push(row);
  }
  for (const group of groups.values()) {
    if (dropped.some(({ values }) => group.rows.some((row) => values[row] !== ''))) {
      group.rules = [...group.rules, 'volatile-label'].sort();
    }
  }
  return [...groups.values()];
}

/** Renumbers `kinds` so that rows share a number only if they also share an index. */
function refine(kinds: Uint32Array, indices: Uint32Array, indexCount: number): void {
  const numbers = new Map<number, number>();
  let previous = -1;
  let number = 0;
  for (let row = 0; row < kinds.length; row++) {
    const pair = kinds[row] * indexCount + indices[row];
    if (pair !== previous) {
      number = numbers.get(pair) ?? numbers.size;
      numbers.set(pair, number);
      previous = pair;
    }
    kinds[row] = number;
  }
}
