import { labelsFrom, labelsKey, normalLabels, type Labels } from '../model/labels';
import { checkLimit, LIMITS } from '../model/limits';
import { statKey, type LabelColumn, type Quantity, type Table, type ValueColumn } from '../model/table';
import { entriesOf, excerpt, numberOf, objectOf, textOf } from './fields';
import type { ReportProblem } from './format';
import { statName } from '../model/statName';

export interface Measure extends Quantity {
  /** NaN where there is none. */
  value: number;
}

/** One thing measured once. */
export interface Item {
  labels: Labels;
  measures: Measure[];
}

/** A producer's labels, without the empty ones. `names` are some of its keys, sorted. */
export function labelsOf(json: unknown, names = Object.keys(objectOf(json)).sort()): Labels {
  const given = objectOf(json);
  return labelsFrom(names, (name) => (name === '__name__' ? '' : labelText(given[name])));
}

/** Empty for scheduler_perf's padding. */
export function labelText(given: unknown): string {
  const text = textOf(given);
  return text === 'not applicable' ? '' : text;
}

/** Reads an object of stats, such as `{"Perc50": 1, "Perc99": 2}`. */
export function measuresOf(stats: unknown, { unit, better }: Omit<Quantity, 'stat'>, report: ReportProblem): Measure[] {
  return entriesOf(stats).map(([name, given]) => ({
    stat: statName(name),
    unit,
    better,
    value: reportedNumber(given, name, report),
  }));
}

/** Like `numberOf`, but reports what is neither a number nor a way to write that there is none. */
export function reportedNumber(given: unknown, name: string, report: ReportProblem): number {
  const value = numberOf(given);
  if (Number.isNaN(value) && given !== undefined && given !== null && given !== 'NaN') {
    report(`${excerpt(name)} is ${excerpt(given)}, which is not a number.`);
  }
  return value;
}

/** Producers write a summary of no samples as zeros throughout. */
export function isAllZero(measures: Array<{ value: number }>): boolean {
  return measures.every(({ value }) => value === 0 || Number.isNaN(value));
}

export function blanked(measures: Measure[]): Measure[] {
  return measures.map((measure) => ({ ...measure, value: NaN }));
}

/** One item for each set of labels, holding the sum of its counts. */
export function summed(counts: Array<{ labels: Labels; value: number }>, quantity: Quantity): Item[] {
  const sums = new Map<string, { labels: Labels; value: number }>();
  for (const { labels, value } of counts.filter((count) => !Number.isNaN(count.value))) {
    const key = labelsKey(labels);
    sums.set(key, { labels, value: value + (sums.get(key)?.value ?? 0) });
  }
  return [...sums.values()].map(({ labels, value }) => ({ labels, measures: [{ ...quantity, value }] }));
}

export const checkRowCount = (rows: number) => checkLimit(rows, LIMITS.rows, 'The file has', 'rows');

export const checkCells = (cells: number) =>
  checkLimit(cells, LIMITS.cellsPerArtifact, "The file's rows times its columns come to", 'cells');

/** An item that repeats an earlier one's labels is another sample, and so goes to the next table. */
export function tablesOf(items: Item[]): Table[] {
  const samples: Item[][] = [];
  const repeats = new Map<string, number>();
  for (const item of items) {
    if (item.measures.length > 0) {
      const labels = isNormal(item.labels) ? item.labels : normalLabels(Object.entries(item.labels));
      const key = labelsKey(labels);
      const repeat = repeats.get(key) ?? 0;
      checkLimit(repeat + 1, LIMITS.samples, 'The file repeats a measurement', 'times');
      repeats.set(key, repeat + 1);
      (samples[repeat] ??= []).push(labels === item.labels ? item : { ...item, labels });
    }
  }
  let cells = 0;
  return samples.map((rows) => tableOf(rows, () => checkCells((cells += rows.length))));
}

function isNormal(labels: Labels): boolean {
  let previous = '';
  for (const name in labels) {
    if (name < previous || labels[name] === '') {
      return false;
    }
    previous = name;
  }
  return true;
}

function tableOf(rows: Item[], beforeColumn: () => void): Table {
  const rowCount = rows.length;
  const labels = new Map<string, LabelColumn>();
  const columns = new Map<string, ValueColumn>();
  function labelColumnOf(name: string): LabelColumn {
    let column = labels.get(name);
    if (!column) {
      beforeColumn();
      labels.set(name, (column = { name, values: new Array<string>(rowCount).fill('') }));
    }
    return column;
  }
  function columnOf(quantity: Quantity): ValueColumn {
    const key = statKey(quantity);
    let column = columns.get(key);
    if (!column) {
      beforeColumn();
      const { stat, unit, better } = quantity;
      columns.set(key, (column = { stat, unit, better, labels: {}, values: new Float64Array(rowCount).fill(NaN) }));
    }
    return column;
  }
  // Most rows have the measures of the row before, in the same order, which spares them the search.
  const recent: Array<ValueColumn | undefined> = [];
  for (let row = 0; row < rowCount; row++) {
    const { labels: own, measures } = rows[row];
    for (const name in own) {
      labelColumnOf(name).values[row] = own[name];
    }
    for (let index = 0; index < measures.length; index++) {
      const measure = measures[index];
      const last = recent[index];
      const isSame = last?.stat === measure.stat && last.unit === measure.unit && last.better === measure.better;
      (isSame ? last : (recent[index] = columnOf(measure))).values[row] = measure.value;
    }
  }
  return { rowCount, labels: [...labels.values()], columns: [...columns.values()] };
}
