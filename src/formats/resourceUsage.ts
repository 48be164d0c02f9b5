/** ResourceUsageSummary: for each percentile, a list of containers. The largest artifact, so it skips `Item`s. */
import { POD_NAME } from '../model/labels';
import type { Table, ValueColumn } from '../model/table';
import { entriesOf, excerpt, field, isList, keyIn, listOf, type JsonObject } from './fields';
import type { JsonFormat, Report } from './format';
import { checkCells, reportedNumber } from './items';
import { isPercentile, statName } from './statName';

const RESOURCES = [
  { name: 'CPU', key: 'CPU', unit: 'cores' },
  { name: 'memory', key: 'Mem', unit: 'bytes' },
];

interface Percentile {
  stat: string;
  entries: JsonObject[];
  names: string[];
}

export const resourceUsage: JsonFormat = (json, report) => {
  const lists = entriesOf(json);
  const isUsage = lists.length > 0 && lists.every(([key, list]) => isPercentile(statName(key)) && isList(list));
  if (!isUsage) {
    return undefined;
  }
  const percentiles = lists
    .map(([key, list]) => percentileOf(statName(key), listOf(list), report))
    .filter(({ entries }) => entries.length > 0);
  return { metric: 'ResourceUsageSummary', tables: percentiles.length > 0 ? [tableOf(percentiles, report)] : [] };
};

function percentileOf(stat: string, list: unknown[], report: Report): Percentile {
  const nameKey = keyIn(list[0], 'Name') ?? 'Name';
  const entries: JsonObject[] = [];
  const names: string[] = [];
  for (const entry of list as JsonObject[]) {
    const name = entry?.[nameKey] ?? field(entry, 'Name');
    if (typeof name === 'string' && name !== '') {
      entries.push(entry);
      names.push(name);
    } else {
      report(`An entry has no "Name": ${excerpt(entry)}.`);
    }
  }
  return { stat, entries, names };
}

/** A row for each container, then perf-dash's `all-nodes` average of each resource. */
function tableOf(percentiles: Percentile[], report: Report): Table {
  const { names, rowsByList } = alignByName(percentiles.map((percentile) => percentile.names));
  const rowCount = names.length + RESOURCES.length;
  checkCells(rowCount * (percentiles.length * RESOURCES.length + 2));
  const columns = RESOURCES.flatMap(({ name, key, unit }, resource) =>
    percentiles.map(({ stat, entries }, list): ValueColumn => {
      const values = new Float64Array(rowCount).fill(NaN);
      values[names.length + resource] = fillAndAverage(values, rowsByList[list], entries, key, report);
      return { stat, unit, better: 'lower', labels: { Resource: name }, values };
    })
  );
  blankIdle(columns.slice(0, percentiles.length), columns.slice(percentiles.length));
  const averages = RESOURCES.map(({ name }) => `${name}_Average`);
  const labels = [
    { name: POD_NAME, values: names.concat(averages.map(() => 'all-nodes')) },
    { name: 'Resource', values: new Array<string>(names.length).fill('').concat(averages) },
  ];
  return { rowCount, labels, columns };
}

function fillAndAverage(values: Float64Array, rows: number[], entries: JsonObject[], key: string, report: Report) {
  const spelling = keyIn(entries[0], key) ?? key;
  let sum = 0;
  let count = 0;
  for (let index = 0; index < entries.length; index++) {
    const given = entries[index][spelling];
    const isPlain = typeof given === 'number' && Number.isFinite(given);
    const value = isPlain ? given : reportedNumber(field(entries[index], key), key, report);
    values[rows[index]] = value;
    if (!Number.isNaN(value)) {
      sum += value;
      count++;
    }
  }
  return sum / count;
}

/** A container with no memory was not running, as after an init container ends, so its zeros are no samples. */
function blankIdle(cpu: ValueColumn[], memory: ValueColumn[]): void {
  memory.forEach(({ values }, list) => {
    for (let row = values.indexOf(0); row >= 0; row = values.indexOf(0, row)) {
      values[row] = NaN;
      cpu[list].values[row] ||= NaN;
    }
  });
}

/** Gives each name a row, and each repeat within a list another: pods of two namespaces can share a name. */
function alignByName(lists: string[][]): { names: string[]; rowsByList: number[][] } {
  const [first] = lists;
  if (lists.every((list) => list.length === first.length && list.every((name, row) => name === first[row]))) {
    const rows = first.map((_, row) => row);
    return { names: first, rowsByList: lists.map(() => rows) };
  }
  const names: string[] = [];
  const rowsByName = new Map<string, { rows: number[]; list: number; taken: number }>();
  const rowsByList = lists.map((listed, list) =>
    listed.map((name) => {
      let known = rowsByName.get(name);
      if (!known) {
        known = { rows: [], list, taken: 0 };
        rowsByName.set(name, known);
      } else if (known.list !== list) {
        known.list = list;
        known.taken = 0;
      }
      return (known.rows[known.taken++] ??= names.push(name) - 1);
    })
  );
  return { names, rowsByList };
}
