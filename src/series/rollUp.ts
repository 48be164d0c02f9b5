import { normalLabels, type Labels } from '../model/labels';
import { seriesKey, type Fold, type SeriesId } from '../model/series';
import { isDetail, type Table, type ValueColumn } from '../model/table';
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
  /** The numbers of all the table's rows. */
  column: Float64Array;
}

/** A series with no number in this table is left out. */
export function membersOf(table: Table, namer: Namer): Members[] {
  const members: Members[] = [];
  for (const { labels, rows, rules } of isDetail(table) ? [] : namer.group(table)) {
    for (const column of table.columns) {
      const values = numbersAt(column.values, rows);
      if (values.length > 0) {
        members.push({ id: seriesOf(labels, column), rows, rules, values, column: column.values });
      }
    }
  }
  return members;
}

/** The series of a column's numbers in rows that naming gave these labels. */
export function seriesOf(rowLabels: Labels, { labels: ofColumn, stat, unit, better }: ValueColumn): SeriesId {
  const shared = Object.entries(ofColumn);
  const labels = shared.length === 0 ? rowLabels : normalLabels([...shared, ...Object.entries(rowLabels)]);
  return { labels, stat, unit, better };
}

export function numbersAt(column: Float64Array, rows: number[]): number[] {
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
