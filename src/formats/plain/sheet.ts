/** A table as spreadsheets save it: any separator, rows above the header, and empty rows. */
import Papa from 'papaparse';
import { LIMITS } from '../../model/limits';
import { UserError } from '../../model/problems';
import { excerpt, textOf } from '../fields';
import type { ArtifactFile, ReportProblem } from '../format';
import { checkCells, checkRowCount } from '../items';

const SEPARATORS = [',', ';', '\t', '|'];

/** Where the header is looked for. More allows a longer preamble, and costs more for each file that is no CSV. */
const HEAD_CHARACTERS = 16_384;

export interface Sheet {
  separator: string;
  header: string[];
  lines: Line[];
}

export interface Line {
  /** One for each column of the header. */
  cells: string[];
  /** Takes the rest of a sentence that starts with the row's number. */
  complain: ReportProblem;
}

/** Undefined unless some row near the top passes for the header. */
export function readSheet(
  file: ArtifactFile,
  isHeader: (cells: string[]) => boolean,
  report: ReportProblem
): Sheet | undefined {
  const head = file.json === undefined ? file.text.slice(0, HEAD_CHARACTERS) : '';
  const separator = SEPARATORS.find((one) => head.includes(one) && cellsOf(head, one).rows.some(isHeader));
  if (!separator) {
    return undefined;
  }
  const { rows, errors } = cellsOf(file.text, separator);
  checkRowCount(rows.length);
  const start = rows.findIndex(isHeader);
  const fault = errors.find(({ row = start }) => row >= start);
  if (fault) {
    throw new UserError(`Row ${(fault.row ?? start) + 1} has a quote that is not closed, or text after a closing one.`);
  }
  const header = rows[start].slice(0, rows[start].findLastIndex(Boolean) + 1);
  checkCells(rows.length * header.length);
  refuseRepeats(header);
  const isHeaderAgain = (cells: string[]) =>
    header.every((title, at) => title.toLowerCase() === cells[at]?.toLowerCase());
  const lines = rows.flatMap((cells, index) => {
    if (index <= start || isHeaderAgain(cells) || cells.every((cell) => cell === '')) {
      return [];
    }
    const complain: ReportProblem = (problem) => report(`Row ${index + 1} ${problem}`);
    if (cells.slice(header.length).some(Boolean)) {
      complain(`has more cells than the header. Put quotes around a cell that holds ${JSON.stringify(separator)}.`);
      return [];
    }
    return { cells: header.map((_, at) => cells[at] ?? ''), complain };
  });
  return { separator, header, lines };
}

/** The place of the column whose title fits, or -1. */
export function columnOf({ header }: Sheet, title: RegExp): number {
  return header.findIndex((each) => title.test(each));
}

function cellsOf(text: string, delimiter: string) {
  const lines = text.replace(/\r\n?/g, '\n');
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter, newline: '\n', preview: LIMITS.rows + 1 });
  // People type a space before an opening quote, which makes the quotes part of the cell.
  return { rows: data.map((cells) => cells.map((cell) => textOf(cell.replace(/^ +"(.*)" *$/, '$1')))), errors };
}

function refuseRepeats(header: string[]): void {
  const seen = new Set<string>();
  for (const title of header.filter(Boolean).map((each) => each.toLowerCase())) {
    if (seen.has(title)) {
      throw new UserError(`Two columns are called ${excerpt(title)}. Rename one.`);
    }
    seen.add(title);
  }
}
