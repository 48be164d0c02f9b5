/** ResourceUsageSummary: for each percentile, a list of containers. The largest artifact, so it skips `Item`s. */
import { POD_NAME } from '../../model/labels';
import type { Table, ValueColumn } from '../../model/table';
import { entriesOf, excerpt, field, isList, listOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import { checkCells, reportedNumber } from '../items';
import { isPercentile, statName } from '../../model/statName';

/** An entry as current producers write it. Any other goes the slow way, through `tidied`. */
interface Entry {
  Name: string;
  CPU: number;
  Mem: number;
}

/** One percentile's list, in columns. Each column ends in two spare cells, for the rows of averages. */
interface Usage {
  stat: string;
  names: string[];
  cpu: Float64Array;
  memory: Float64Array;
}

const AVERAGES = ['CPU_Average', 'memory_Average'];

export const resourceUsage: Format = ({ json }, report) => {
  const lists = entriesOf(json);
  if (lists.length === 0 || !lists.every(([key, list]) => isPercentile(statName(key)) && isList(list))) {
    return undefined;
  }
  const usages = lists
    .map(([key, list]) => usageOf(statName(key), listOf(list), report))
    .filter(({ names }) => names.length > 0);
  return { metric: 'ResourceUsageSummary', tables: usages.length > 0 ? [tableOf(aligned(usages))] : [] };
};

function usageOf(stat: string, list: unknown[], report: ReportProblem): Usage {
  const names = new Array<string>(list.length);
  const cpu = new Float64Array(list.length + AVERAGES.length);
  const memory = new Float64Array(cpu.length);
  let count = 0;
  for (let index = 0; index < list.length; index++) {
    const given = list[index];
    const entry = isPlain(given) ? given : tidied(given, report);
    if (entry) {
      names[count] = entry.Name;
      cpu[count] = entry.CPU;
      memory[count++] = entry.Mem;
    }
  }
  names.length = count;
  const size = count + AVERAGES.length;
  return { stat, names, cpu: cpu.subarray(0, size), memory: memory.subarray(0, size) };
}

function isPlain(given: unknown): given is Entry {
  const entry = given as Partial<Entry> | null;
  return typeof entry?.Name === 'string' && Number.isFinite(entry.CPU) && Number.isFinite(entry.Mem);
}

function tidied(given: unknown, report: ReportProblem): Entry | undefined {
  const name = field(given, 'Name');
  if (typeof name !== 'string') {
    report(`An entry has no "Name": ${excerpt(given)}.`);
    return undefined;
  }
  const read = (key: string) => reportedNumber(field(given, key), key, report);
  return { Name: name, CPU: read('CPU'), Mem: read('Mem') };
}

/** Gives all lists the same rows. A name that repeats within a list gets another: two namespaces can share one. */
function aligned(usages: Usage[]): Usage[] {
  if (usages.every(({ names }) => isSameList(names, usages[0].names))) {
    return usages;
  }
  const names: string[] = [];
  const rowsByName = new Map<string, number[]>();
  const rowsByList = usages.map((usage) => {
    const repeats = new Map<string, number>();
    return usage.names.map((name) => {
      const rows = rowsByName.get(name) ?? [];
      const repeat = repeats.get(name) ?? 0;
      rowsByName.set(name, rows);
      repeats.set(name, repeat + 1);
      return (rows[repeat] ??= names.push(name) - 1);
    });
  });
  checkCells(names.length * usages.length * 2);
  return usages.map(({ stat, cpu, memory }, list) => {
    const moved = (values: Float64Array) => {
      const column = new Float64Array(names.length + AVERAGES.length).fill(NaN);
      rowsByList[list].forEach((row, index) => (column[row] = values[index]));
      return column;
    };
    return { stat, names, cpu: moved(cpu), memory: moved(memory) };
  });
}

const isSameList = (a: string[], b: string[]) => a.length === b.length && a.every((name, row) => name === b[row]);

/** A row for each container, then perf-dash's `all-nodes` average of each resource. */
function tableOf(usages: Usage[]): Table {
  const [{ names }] = usages;
  const columns = usages.flatMap(({ stat, cpu, memory }): ValueColumn[] => {
    cpu.set([meanOf(cpu, names.length), NaN], names.length);
    memory.set([NaN, meanOf(memory, names.length)], names.length);
    blankIdle(cpu, memory);
    return [
      { stat, unit: 'cores', better: 'lower', labels: { Resource: 'CPU' }, values: cpu },
      { stat, unit: 'bytes', better: 'lower', labels: { Resource: 'memory' }, values: memory },
    ];
  });
  const labels = [
    { name: POD_NAME, values: names.concat(AVERAGES.map(() => 'all-nodes')) },
    { name: 'Resource', values: new Array<string>(names.length).fill('').concat(AVERAGES) },
  ];
  return { rowCount: names.length + AVERAGES.length, labels, columns };
}

function meanOf(values: Float64Array, rowCount: number): number {
  let sum = 0;
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    if (!Number.isNaN(values[row])) {
      sum += values[row];
      count++;
    }
  }
  return sum / count;
}

/** A container with no memory was not running, as after an init container ends, so its zeros are no samples. */
function blankIdle(cpu: Float64Array, memory: Float64Array): void {
  for (let row = memory.indexOf(0); row >= 0; row = memory.indexOf(0, row)) {
    memory[row] = NaN;
    cpu[row] ||= NaN;
  }
}
