import { labelValue, normalLabels, type Labels } from '../model/labels';
import { LIMITS } from '../model/limits';
import { UserError } from '../model/problems';
import type { Quantity, Table, ValueColumn } from '../model/table';
import { entriesOf, excerpt, numberOf, textOf } from './fields';
import type { ReportProblem } from './format';
import { statName } from './statName';

export interface Measure extends Quantity {
  /** NaN where there is none. */
  value: number;
}

/** One thing measured once. */
export interface Item {
  labels: Labels;
  measures: Measure[];
}

/** A producer's labels, without the empty ones and scheduler_perf's padding. */
export function labelsOf(json: unknown): Labels {
  const entries = entriesOf(json).map(([name, value]) => [name, textOf(value)] as const);
  return normalLabels(entries.filter(([name, value]) => value !== 'not applicable' && name !== '__name__'));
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
export function isAllZero(measures: Measure[]): boolean {
  return measures.every(({ value }) => value === 0 || Number.isNaN(value));
}

export function blanked(measures: Measure[]): Measure[] {
  return measures.map((measure) => ({ ...measure, value: NaN }));
}

/** One item for each set of labels, holding the sum of its counts. */
export function summed(counts: Array<{ labels: Labels; value: number }>, quantity: Quantity): Item[] {
  const sums = new Map<string, { labels: Labels; value: number }>();
  for (const { labels, value } of counts.filter((count) => !Number.isNaN(count.value))) {
    const key = JSON.stringify(labels);
    sums.set(key, { labels, value: value + (sums.get(key)?.value ?? 0) });
  }
  return [...sums.values()].map(({ labels, value }) => ({ labels, measures: [{ ...quantity, value }] }));
}

export function checkCells(cells: number): void {
  if (cells > LIMITS.cellsPerArtifact) {
    const limit = LIMITS.cellsPerArtifact.toLocaleString('en-US');
    throw new UserError(`The file's rows times its columns come to more than the limit of ${limit} cells.`);
  }
}

/** An item that repeats an earlier one's labels is another sample, and so goes to the next table. */
export function tablesOf(items: Item[]): Table[] {
  const samples: Item[][] = [];
  const repeats = new Map<string, number>();
  for (const item of items.filter(({ measures }) => measures.length > 0)) {
    const labels = normalLabels(Object.entries(item.labels));
    const key = JSON.stringify(labels);
    const repeat = repeats.get(key) ?? 0;
    repeats.set(key, repeat + 1);
    (samples[repeat] ??= []).push({ labels, measures: item.measures });
  }
  let cells = 0;
  return samples.map((rows) => tableOf(rows, () => checkCells((cells += rows.length))));
}

function tableOf(rows: Item[], beforeColumn: () => void): Table {
  const labelNames = [...new Set(rows.flatMap(({ labels }) => Object.keys(labels)))];
  labelNames.forEach(beforeColumn);
  const columns = new Map<string, ValueColumn>();
  rows.forEach(({ measures }, row) => {
    for (const { value, stat, unit, better } of measures) {
      const key = `${stat}\0${unit}\0${better}`;
      let column = columns.get(key);
      if (!column) {
        beforeColumn();
        column = { stat, unit, ...(better && { better }), labels: {}, values: new Float64Array(rows.length).fill(NaN) };
        columns.set(key, column);
      }
      column.values[row] = value;
    }
  });
  return {
    rowCount: rows.length,
    labels: labelNames.map((name) => ({ name, values: rows.map(({ labels }) => labelValue(labels, name)) })),
    columns: [...columns.values()],
  };
}
