import { normalLabels } from '../model/labels';
import { seriesKey, type Fold, type SeriesId } from '../model/series';
import type { Table } from '../model/table';
import type { Namer } from '../names/namer';
import { fold } from './fold';

/** One series in one of a run's tables. */
export interface FoldedValue {
  id: SeriesId;
  /** Which table. */
  sample: number;
  /** A number for each fold asked for. */
  folds: number[];
}

/** The rows of one table that naming puts in one series, and their numbers. */
export interface Members {
  id: SeriesId;
  rows: number[];
  rules: string[];
  values: number[];
}

/** A series with no number in this table is left out. */
export function membersOf(table: Table, namer: Namer): Members[] {
  const members: Members[] = [];
  const columnLabels = table.columns.map(({ labels }) => Object.entries(labels));
  for (const { labels: rowLabels, rows, rules } of namer.group(table)) {
    table.columns.forEach(({ stat, unit, better, values: column }, index) => {
      const values = numbersAt(column, rows);
      if (values.length > 0) {
        const shared = columnLabels[index];
        const labels = shared.length === 0 ? rowLabels : normalLabels([...shared, ...Object.entries(rowLabels)]);
        members.push({ id: { labels, stat, unit, better }, rows, rules, values });
      }
    });
  }
  return members;
}

function numbersAt(column: Float64Array, rows: number[]): number[] {
  const values: number[] = [];
  for (let index = 0; index < rows.length; index++) {
    const value = column[rows[index]];
    if (!Number.isNaN(value)) {
      values.push(value);
    }
  }
  return values;
}

/** Sends a series to the one that it is folded into, or drops it. */
export type Projection = (id: SeriesId) => SeriesId | undefined;

/** Names and folds one run of one metric. Queries on a raw tree and the indexer both do it here. */
export function rollUp(
  tables: Table[],
  namer: Namer,
  folds: readonly Fold[],
  project: Projection = (id) => id
): FoldedValue[] {
  return tables.flatMap((table, sample) => {
    const bySeries = new Map<string, { id: SeriesId; parts: number[][] }>();
    for (const members of membersOf(table, namer)) {
      const id = project(members.id);
      if (id) {
        const key = seriesKey(id);
        const series = bySeries.get(key) ?? { id, parts: [] };
        series.parts.push(members.values);
        bySeries.set(key, series);
      }
    }
    return Array.from(bySeries.values(), ({ id, parts }) => {
      const values = parts.length === 1 ? parts[0] : parts.flat();
      return { id, sample, folds: folds.map((how) => fold(values, how)) };
    });
  });
}
