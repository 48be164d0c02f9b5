/** Plain results as a table, with a row for each number. */
import type { Format } from '../format';
import { PLAIN_METRIC, statedDirection } from './plainResults';
import { contentsOf } from './rows';
import { columnOf, readSheet } from './sheet';
import { amountReader, withoutTotal } from './sheetNumbers';
import { runsOfSheet } from './sheetRuns';

const OWN_COLUMNS = [/^name$/i, /^value$/i, /^unit$/i, /^stat$/i, /^better$/i];

const isHeader = (cells: string[]) => OWN_COLUMNS.slice(0, 2).every((title) => cells.some((cell) => title.test(cell)));

export const plainCsv: Format = (file, report) => {
  const whole = readSheet(file, isHeader, report);
  if (!whole) {
    return undefined;
  }
  const own = OWN_COLUMNS.map((title) => columnOf(whole, title));
  const valueAt = own[1];
  const sheet = withoutTotal(whole, [valueAt]);
  const { columns, lines } = runsOfSheet(sheet);
  const labelled = [...sheet.header.entries()].filter(([at, title]) => title && ![...own, ...columns].includes(at));
  const read = amountReader(sheet, [valueAt]);
  const rows = lines.flatMap((line) => {
    const [name, , stated, stat, better] = own.map((at) => line.cells[at] ?? '');
    if (name === '') {
      line.complain('has no name.');
      return [];
    }
    const { value, unit } = read(line, valueAt, stated);
    const labels = Object.fromEntries(labelled.map(([at, title]) => [title, line.cells[at]]));
    return { name, labels, value, unit, stat, better: statedDirection(better, name, report), run: line.run };
  });
  return contentsOf(PLAIN_METRIC, rows);
};
