/** Plain results as spreadsheets save them: any separator, rows above the header, and the numbers of any locale. */
import Papa from 'papaparse';
import { LIMITS } from '../../model/limits';
import { UserError } from '../../model/problems';
import { excerpt, numberOf } from '../fields';
import type { Content, ReportProblem } from '../format';
import { checkCells, checkRowCount } from '../items';
import { PLAIN_METRIC, plainTables } from './plainResults';

const SEPARATORS = [',', ';', '\t', '|'];
const OWN_COLUMNS = ['name', 'value', 'unit', 'stat', 'better'];

/** Where the header is looked for. More allows a longer preamble, and costs more for each file that is no CSV. */
const HEAD_CHARACTERS = 16_384;

/** How spreadsheets and data frames write that there is no number. */
const NO_VALUE = /^(|-|–|n\/a|#n\/a|na|nan|null|none)$/i;

type DecimalMark = '.' | ',';

/** Gives undefined unless some row near the top has the columns `name` and `value`. */
export function plainCsv(text: string, report: ReportProblem): Content | undefined {
  const head = text.slice(0, HEAD_CHARACTERS);
  const separator = /value/i.test(head) && SEPARATORS.find((one) => cellsOf(head, one).rows.some(isHeader));
  if (!separator) {
    return undefined;
  }
  if (text.includes('\ufffd')) {
    report('Some characters are not UTF-8, and show as "\ufffd". Save the file as "CSV UTF-8".');
  }
  const { rows, errors } = cellsOf(text, separator);
  checkRowCount(rows.length);
  const start = rows.findIndex(isHeader);
  const fault = errors.find(({ row = start }) => row >= start);
  if (fault) {
    throw new UserError(`Row ${(fault.row ?? start) + 1} has a quote that is not closed, or text after a closing one.`);
  }
  const columns = columnsOf(rows[start]);
  checkCells(rows.length * columns.length);
  const valueAt = columns.indexOf('value');
  const mark = decimalMarkOf(rows.slice(start + 1).map((cells) => cells[valueAt] ?? ''));

  const results = rows.flatMap((cells, index) => {
    if (index <= start || isHeader(cells) || cells.every((cell) => cell === '')) {
      return [];
    }
    const complain: ReportProblem = (problem) => report(`Row ${index + 1} ${problem}`);
    if (cells.slice(columns.length).some(Boolean)) {
      complain(`has more cells than the header. Put quotes around a cell that holds ${JSON.stringify(separator)}.`);
      return [];
    }
    const named = columns.map((column, at) => [column, cells[at] ?? ''] as const).filter(([column]) => column !== '');
    const own = Object.fromEntries(named.filter(([column]) => OWN_COLUMNS.includes(column)));
    const labels = Object.fromEntries(named.filter(([column]) => !OWN_COLUMNS.includes(column)));
    if (own.name === '') {
      complain('has no name.');
      return [];
    }
    const unit = own.unit || (own.value.endsWith('%') ? '%' : '');
    const digits = unit && own.value.endsWith(unit) ? own.value.slice(0, -unit.length) : own.value;
    return [{ ...own, unit, labels, value: valueOf(digits, mark, separator, complain) }];
  });
  return { metric: PLAIN_METRIC, tables: plainTables(results, report) };
}

function cellsOf(text: string, delimiter: string) {
  const lines = text.replace(/\r\n?/g, '\n');
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter, newline: '\n', preview: LIMITS.rows + 1 });
  // People type a space before an opening quote, which makes the quotes part of the cell.
  return { rows: data.map((cells) => cells.map((cell) => cell.replace(/^ +"(.*)" *$/, '$1').trim())), errors };
}

function isHeader(cells: string[]): boolean {
  return cells.some((cell) => /^name$/i.test(cell)) && cells.some((cell) => /^value$/i.test(cell));
}

/** The format's own columns in lower case, and the labels as they are spelt. */
function columnsOf(header: string[]): string[] {
  const columns = header
    .slice(0, header.findLastIndex(Boolean) + 1)
    .map((cell) => (OWN_COLUMNS.includes(cell.toLowerCase()) ? cell.toLowerCase() : cell));
  const repeated = columns.find((column, at) => column !== '' && columns.indexOf(column) < at);
  if (repeated) {
    throw new UserError(`Two columns are called ${excerpt(repeated)}. Rename one.`);
  }
  return columns;
}

/** The mark that the column's numbers show, where some can be read only one way and those agree. */
function decimalMarkOf(cells: string[]): DecimalMark | undefined {
  const shown = new Set<DecimalMark>();
  for (const cell of cells) {
    const digits = cell.replace(/[^\d]+$/, '');
    const [isPoint, isComma] = [readWith('.', digits), readWith(',', digits)].map((value) => !Number.isNaN(value));
    if (isPoint !== isComma) {
      shown.add(isPoint ? '.' : ',');
    }
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}

function valueOf(cell: string, mark: DecimalMark | undefined, separator: string, complain: ReportProblem) {
  const [withPoint, withComma] = [readWith('.', cell), readWith(',', cell)];
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) {
    if (!NO_VALUE.test(cell)) {
      complain(`has the value ${excerpt(cell)}, which is not a number.`);
    }
    return null;
  }
  if (Number.isNaN(withPoint) || Number.isNaN(withComma) || withPoint === withComma) {
    return Number.isNaN(withPoint) ? withComma : withPoint;
  }
  // Semicolons come from locales with a decimal comma. A mark that goes against the separator may well group digits.
  const usual = separator === ';' ? ',' : '.';
  const chosen = mark ?? (cell.includes(usual) ? usual : undefined);
  if (!chosen) {
    const [small, large] = [withPoint, withComma].sort((a, b) => Math.abs(a) - Math.abs(b));
    complain(`has the value ${excerpt(cell)}, which may be ${small} or ${large}. Write ${small}0 or ${large}.`);
    return null;
  }
  return chosen === '.' ? withPoint : withComma;
}

/** The whole part of a number, in threes or as in India, with the other mark, a space or an apostrophe between. */
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}(?:[,\s'’]\d{2,3})*[,\s'’]\d{3}$/,
  ',': /^[+-]?[1-9]\d{0,2}(?:[.\s'’]\d{3})+$/,
};

/** NaN where the text is no number with this decimal mark. */
function readWith(mark: DecimalMark, cell: string): number {
  const [whole, ...fraction] = cell.trim().replace('−', '-').split(mark);
  const digits = GROUPED[mark].test(whole) ? whole.replace(/[^\d+-]/g, '') : whole;
  return /[.,]/.test(digits + fraction.join('')) ? NaN : numberOf([digits, ...fraction].join('.'));
}
