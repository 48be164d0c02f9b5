/** The numbers of a table, in any locale. */
import { sum } from 'd3-array';
import { excerpt, numberOf } from '../fields';
import { splitAmount } from './rows';
import type { Line, Sheet } from './sheet';

/** How spreadsheets and data frames write that there is no number. */
const NO_VALUE = /^(|-|–|—|n\/a|#n\/a|na|nan|[+-]?inf(inity)?|null|none)$/i;

type DecimalMark = '.' | ',';

export interface Amount {
  /** NaN for a gap. */
  value: number;
  unit: string;
}

export function isGap(cell: string): boolean {
  return NO_VALUE.test(cell);
}

export function isAmount(cell: string): boolean {
  const { digits } = splitAmount(cell, '');
  return !Number.isNaN(readWith('.', digits)) || !Number.isNaN(readWith(',', digits));
}

/** Gives a reader of the cells in these columns. `unit` is what the header or the row states, if anything. */
export function amountReader({ lines, separator }: Sheet, columns: number[]) {
  const mark = decimalMarkOf(lines.flatMap(({ cells }) => columns.map((at) => cells[at])));
  return ({ cells, complain }: Line, at: number, stated = ''): Amount => {
    const { digits, unit, scale } = splitAmount(cells[at].normalize('NFKC'), stated);
    return { value: valueOf(digits, mark, separator, complain) * scale, unit };
  };
}

const TOTAL = /^(grand |sub)?(totals?|sum):?$/i;

/**
 * Leaves out a spreadsheet's row of totals. A benchmark can be called `Total` too, so it must be the last row, and
 * either add a column up or lack a cell that all the others fill.
 */
export function withoutTotal(sheet: Sheet, columns: number[]): Sheet {
  const [above, last] = [sheet.lines.slice(0, -1), sheet.lines.at(-1)];
  const isCalledTotal = ({ cells }: Line) => cells.some((cell) => TOTAL.test(cell));
  if (!last || above.length === 0 || !isCalledTotal(last)) {
    return sheet;
  }
  const read = amountReader(sheet, columns);
  const valueIn = ({ cells }: Line, at: number) => read({ cells, complain: () => undefined }, at).value;
  const addsUp = (at: number) => Math.abs(sum(above, (line) => valueIn(line, at)) / valueIn(last, at) - 1) < 1e-3;
  const isSparse = last.cells.some((cell, at) => cell === '' && above.every(({ cells }) => cells[at] !== ''));
  return isSparse || columns.some(addsUp) ? { ...sheet, lines: above } : sheet;
}

/** The mark that the numbers show, where some can be read only one way and those agree. */
function decimalMarkOf(cells: string[]): DecimalMark | undefined {
  const shown = new Set<DecimalMark>();
  for (const cell of cells) {
    const digits = cell.slice(0, cell.search(/\d\D*$/) + 1);
    const [isPoint, isComma] = [readWith('.', digits), readWith(',', digits)].map((value) => !Number.isNaN(value));
    if (isPoint !== isComma) {
      shown.add(isPoint ? '.' : ',');
    }
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}

function valueOf(cell: string, mark: DecimalMark | undefined, separator: string, complain: Line['complain']): number {
  const [withPoint, withComma] = [readWith('.', cell), readWith(',', cell)];
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) {
    if (!isGap(cell)) {
      complain(`has the value ${excerpt(cell)}, which is not a number.`);
    }
    return NaN;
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
    return NaN;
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
