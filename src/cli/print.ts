import { stringify } from 'csv-stringify/sync';
import { max } from 'd3-array';
import type { Column, Reply, Sheet } from '../answers/kind';
import { formatDelta, formatValue } from '../model/formatNumbers';
import { isoTime } from '../model/formatTime';
import { printable } from '../model/printable';
import { warningsJson, type Warning } from '../model/problems';
import { escapeMarkdown } from '../report/markdown';
import { inParagraphs } from './paragraphs';

export const FORMATS = ['table', 'json', 'csv', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];

/** A value with the way that people read it. CSV gets the value. */
export interface Figure {
  value: number | string | null;
  text: string;
}
export type Cell = string | number | Figure;

/** One answer, for programs and for people. */
export interface Printout {
  json: object;
  header: string[];
  /** Gone through at most once. */
  rows: Iterable<Cell[]>;
  paragraphs?: Sheet['paragraphs'];
  /** Said below the table. */
  notes?: string[];
  warnings?: Warning[];
}

/** More would bury the answer. */
const SHOWN_WARNINGS = 20;
const ROWS_AT_A_GLANCE = 30;
/** Large answers are written as they are made. Larger pieces save calls, and hold more memory. */
const WRITE_CHARACTERS = 256 * 1024;
const CSV_BATCH_ROWS = 1_000;

export function toPrintout({ result, sheet, eachRow, warnings }: Reply, format: Format): Printout {
  const columns = sheet.columns.filter(({ only }) => only !== 'panel');
  const caveats = sheet.caveat ? [sheet.caveat] : [];
  const { isRoutine } = sheet;
  const isCrowded = isRoutine && format !== 'csv' && sheet.rows.length > ROWS_AT_A_GLANCE;
  const shown = isCrowded ? sheet.rows.filter((row) => !isRoutine(row)) : undefined;
  const left = shown ? sheet.rows.length - shown.length : 0;
  function* cells() {
    for (const row of shown ?? eachRow?.() ?? sheet.rows) {
      yield columns.map((column) => cellOf(column, row));
    }
  }
  return {
    json: result,
    header: columns.map(({ title, header = title.toLowerCase() }) => header),
    rows: cells(),
    paragraphs: sheet.paragraphs,
    notes: [...(sheet.notes ?? []), ...caveats, ...(left > 0 ? [`--format csv lists the other ${left} rows.`] : [])],
    // CSV has no place below its table.
    warnings: format === 'csv' ? [...warnings, ...caveats.map((message) => ({ message }))] : warnings,
  };
}

function cellOf({ type, value: valueOf, unit, text }: Column<unknown>, row: unknown): Cell {
  const value = valueOf(row);
  if (typeof value === 'string') {
    return text ? { value, text: text(row) } : value;
  }
  if (value === undefined) {
    return text?.(row) ?? '';
  }
  if (unit || type === 'percent') {
    const shown = unit ? (value === null ? '-' : formatValue(value, unit(row))) : formatDelta(value);
    return { value, text: text?.(row) ?? shown };
  }
  return type === 'time' ? isoTime(value ?? NaN) : (value ?? '');
}

export function print(printout: Printout, format: Format): void {
  const { json, header, rows, notes = [], warnings } = printout;
  if (format === 'json') {
    const listed = warnings && warningsJson(warnings);
    const whole = { ...json, warnings: listed };
    write(process.stdout.isTTY ? [JSON.stringify(whole, null, 2), '\n'].values() : jsonPieces(whole));
    return;
  }
  if (format === 'csv') {
    write(csvPieces(header, rows));
  } else if (format === 'table' && printout.paragraphs) {
    process.stdout.write(inParagraphs(printout.paragraphs, notes));
  } else {
    const style = format === 'markdown' ? MARKDOWN : PLAIN;
    const texts = [header, ...rows].map((row) => row.map((cell) => style.escape(textOf(cell))));
    const blocks = [texts.length > 1 ? style.table(texts) : [], notes.map(style.escape)];
    process.stdout.write(
      blocks
        .filter((lines) => lines.length > 0)
        .map((lines) => `${lines.join('\n')}\n`)
        .join('\n')
    );
  }
  printWarnings(warnings ?? []);
}

/** A long answer goes on after this returns, at its reader's pace: a pipe would otherwise queue all of it in memory. */
function write(pieces: Iterator<string>): void {
  let waiting = '';
  for (let piece = pieces.next(); !piece.done; piece = pieces.next()) {
    waiting += piece.value;
    if (waiting.length > WRITE_CHARACTERS) {
      process.stdout.write(waiting, (error) => error || write(pieces));
      return;
    }
  }
  process.stdout.write(waiting);
}

/** What `JSON.stringify` gives, with the elements of the object's own lists one at a time. */
function* jsonPieces(json: object): Generator<string> {
  const entries = Object.entries(json).filter(([, value]) => value !== undefined);
  yield '{';
  for (const [position, [key, value]] of entries.entries()) {
    yield `${position > 0 ? ',' : ''}${JSON.stringify(key)}:`;
    if (Array.isArray(value) && value.length > 0) {
      for (const [index, element] of value.entries()) {
        yield `${index > 0 ? ',' : '['}${JSON.stringify(element ?? null)}`;
      }
      yield ']';
    } else {
      yield JSON.stringify(value);
    }
  }
  yield '}\n';
}

function* csvPieces(header: string[], rows: Iterable<Cell[]>): Generator<string> {
  const valueOf = (cell: Cell) => (typeof cell === 'object' ? cell.value : cell);
  // Text that a spreadsheet would run as a formula gets a quote in front; a negative number must not.
  const number = (value: number) => ({ value: String(value), escape_formulas: false });
  const options = { escape_formulas: true, cast: { number, string: printable } };
  const batch: unknown[][] = [header];
  for (const row of rows) {
    if (batch.push(row.map(valueOf)) === CSV_BATCH_ROWS) {
      yield stringify(batch.splice(0), options);
    }
  }
  yield stringify(batch, options);
}

function printWarnings(warnings: Warning[]): void {
  warnings.slice(0, SHOWN_WARNINGS).forEach(({ message }) => console.error(`warning: ${printable(message)}`));
  if (warnings.length > SHOWN_WARNINGS) {
    console.error(`warning: ${warnings.length - SHOWN_WARNINGS} more; --format json lists them all.`);
  }
}

function textOf(cell: Cell): string {
  return typeof cell === 'object' ? cell.text : String(cell);
}

interface Style {
  escape(text: string): string;
  /** The first row is the header. */
  table(rows: string[][]): string[];
}

const PLAIN: Style = {
  escape: printable,
  table: (rows) => aligned(rows).map((row) => row.join('  ').trimEnd()),
};

const MARKDOWN: Style = {
  escape: escapeMarkdown,
  table([header, ...body]) {
    return aligned([header, header.map(() => '---'), ...body]).map((row) => `| ${row.join(' | ')} |`);
  },
};

function aligned(rows: string[][]): string[][] {
  const widths = rows[0].map((_, column) => max(rows, (row) => row[column].length) ?? 0);
  return rows.map((row) => row.map((text, column) => text.padEnd(widths[column])));
}
