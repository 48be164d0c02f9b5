import { groups } from 'd3-array';
import type { Table, ValueColumn } from '../model/table';
import { RAW_LAYOUT_KEY, type RawLayout } from '../results/index/format';
import { writeParquet } from './writeParquet';

/** One run's tables of one metric, one below the other. `readRawFile` undoes it. */
export function encodeRawFile(tables: Table[]): Uint8Array {
  const { labels, columns } = tables.length === 1 ? tables[0] : stacked(tables);
  const uniqueName = columnNamer();
  const layout: RawLayout = {
    rowCounts: tables.map((table) => table.rowCount),
    labels: labels.map(({ name }) => ({ column: uniqueName([name]), name })),
    values: columns.map(({ labels, stat, unit, better }) => {
      return { column: uniqueName([...Object.values(labels), stat]), labels, stat, unit, better };
    }),
  };
  const samples = () =>
    Int32Array.from(tables.flatMap(({ rowCount }, index) => new Array<number>(rowCount).fill(index)));
  const fileColumns = [
    ...(tables.length > 1 ? [{ name: 'sample', values: samples() }] : []),
    ...labels.map(({ values }, index) => ({ name: layout.labels[index].column, values })),
    ...columns.map(({ values }, index) => ({ name: layout.values[index].column, values })),
  ];
  // Measured numbers and random names hardly compress: gzip saves a third of the space for a tenth more CPU.
  return writeParquet(fileColumns, 'UNCOMPRESSED', { [RAW_LAYOUT_KEY]: JSON.stringify(layout) });
}

/** One table with the rows of all, and every column that any has. */
function stacked(tables: Table[]): Table {
  let rowCount = 0;
  const placed = tables.map((table) => ({ table, start: (rowCount += table.rowCount) - table.rowCount }));
  const labelParts = placed.flatMap(({ table, start }) => table.labels.map((label) => ({ ...label, start })));
  const labels = groups(labelParts, ({ name }) => name).map(([name, parts]) => {
    const values = new Array<string>(rowCount).fill('');
    parts.forEach((part) => part.values.forEach((value, row) => (values[part.start + row] = value)));
    return { name, values };
  });
  const valueParts = placed.flatMap(({ table, start }) => table.columns.map((column) => ({ column, start })));
  const columns = groups(valueParts, ({ column }) => meaningKey(column)).map(([, parts]) => {
    const values = new Float64Array(rowCount).fill(NaN);
    parts.forEach(({ column, start }) => values.set(column.values, start));
    return { ...parts[0].column, values };
  });
  return { rowCount, labels, columns };
}

function meaningKey({ labels, stat, unit, better }: ValueColumn): string {
  return JSON.stringify([labels, stat, unit, better]);
}

/** Names that SQL takes without quotes, and that differ even where case is ignored. */
function columnNamer(): (words: string[]) => string {
  const taken = new Set(['sample', 'run']);
  return (words) => {
    const stem = words
      .join('_')
      .replace(/[^A-Za-z0-9]+/g, '_')
      .replace(/^(?=\d|$)/, '_');
    let name = stem;
    for (let suffix = 2; taken.has(name.toLowerCase()); suffix++) {
      name = `${stem}_${suffix}`;
    }
    taken.add(name.toLowerCase());
    return name;
  };
}
