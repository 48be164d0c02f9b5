import { groups, sum } from 'd3-array';
import type { ColumnSource } from 'hyparquet-writer';
import type { Table, ValueColumn } from '../../model/table';
import { RAW_LAYOUT_KEY, type RawLayout } from '../../results/index/format';
import { writeParquet } from './writeParquet';

/** One run's tables of one metric, one below the other. `readRawFile` undoes it. */
export function encodeRawFile(tables: Table[]): Uint8Array {
  const rowCount = sum(tables, (table) => table.rowCount);
  let nextStart = 0;
  const placed = tables.map((table) => ({ table, start: (nextStart += table.rowCount) - table.rowCount }));
  const uniqueName = columnNamer();

  const sample = new Int32Array(rowCount);
  placed.forEach(({ start }, index) => sample.fill(index, start));
  const columns: ColumnSource[] =
    tables.length > 1 ? [{ name: 'sample', data: sample, type: 'INT32', nullable: false }] : [];
  const layout: RawLayout = { rowCounts: tables.map((table) => table.rowCount), labels: [], values: [] };

  const labelParts = placed.flatMap(({ table, start }) => table.labels.map((label) => ({ ...label, start })));
  for (const [name, parts] of groups(labelParts, (part) => part.name)) {
    const data = new Array<string>(rowCount).fill('');
    parts.forEach(({ values, start }) => values.forEach((value, row) => (data[start + row] = value)));
    const column = uniqueName([name]);
    layout.labels.push({ column, name });
    columns.push({ name: column, type: 'STRING', nullable: false, ...encodedText(data) });
  }

  const valueParts = placed.flatMap(({ table, start }) => table.columns.map((column) => ({ ...column, start })));
  for (const [, parts] of groups(valueParts, meaningKey)) {
    const data = new Array<number | null>(rowCount).fill(null);
    parts.forEach(({ values, start }) => copyNumbers(values, data, start));
    const { labels, stat, unit, better } = parts[0];
    const column = uniqueName([...Object.values(labels), stat]);
    layout.values.push({ column, labels, stat, unit, better });
    columns.push({ name: column, data, type: 'DOUBLE', encoding: 'PLAIN', codec: 'UNCOMPRESSED' });
  }
  return writeParquet(columns, { [RAW_LAYOUT_KEY]: JSON.stringify(layout) });
}

function copyNumbers(values: Float64Array, target: Array<number | null>, start: number): void {
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row])) {
      target[start + row] = values[row];
    }
  }
}

const PROBED_ROWS = 16;

/**
 * A column that starts with repeats gets a dictionary. Any other is likely to be unique names, and is encoded here in
 * one piece, because the writer would allocate a buffer for each.
 */
function encodedText(texts: string[]): Pick<ColumnSource, 'data' | 'encoding'> {
  const joined = new Set(texts.slice(0, PROBED_ROWS)).size < PROBED_ROWS ? undefined : texts.join('');
  const bytes = Buffer.from(joined ?? '');
  // Only in ASCII do lengths count bytes.
  if (bytes.length !== joined?.length) {
    return { data: texts, encoding: 'RLE_DICTIONARY' };
  }
  const { buffer } = bytes;
  let offset = bytes.byteOffset;
  const data = texts.map(({ length }) => new Uint8Array(buffer, (offset += length) - length, length));
  return { data, encoding: 'PLAIN' };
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
