/** A table with a column for each stat, whose header tells units. */
import { difference } from 'd3-array';
import { isSummaryStat, statName } from '../../model/statName';
import { isTableName } from '../artifactName';
import type { Format } from '../format';
import { checkRowCount } from '../items';
import { directionOf, isRate, wordsOf } from '../quantity';
import { PLAIN_METRIC } from './plainResults';
import { contentsOf, isKnownUnit, type Row } from './rows';
import { columnOf, readSheet, type Sheet } from './sheet';
import { amountReader, isAmount, isGap, withoutTotal } from './sheetNumbers';
import { runsOfSheet } from './sheetRuns';

/** Numbers that say what was run, wherever their column stands. */
const PARAMETER =
  /^(param(eter)?s?\b.*|n|size|batch( size)?|threads|workers|concurrency|users|vus|clients|connections|nodes)$/;
/** Numbers that only count the rows, which are then samples. */
const COUNTER = /^(|id|index|run|trial|sample|iteration|rep|repeat|repetition|attempt|build)( (id|no|number))?$/;
/** Numbers that were measured, though they have no unit. */
const TALLY = /\b(count|iterations|samples|total)\b/;

/** A header names a unit or a stat somewhere. Without that, any table that lies in a folder would be a result. */
function isHeader(cells: string[]): boolean {
  const titles = cells.filter(Boolean);
  return titles.length > 1 && !titles.some((cell) => isAmount(cell) && !cell.endsWith('%')) && titles.some(isMeasure);
}

export const wideCsv: Format = (file, report) => {
  const whole = isTableName(file.name) ? readSheet(file, isHeader, report) : undefined;
  if (!whole) {
    return undefined;
  }
  const sheet = withoutTotal(whole, measuredColumns(whole, [...whole.header.keys()]));
  const { columns: ofRun, lines } = runsOfSheet(sheet);
  const [nameAt, unitAt] = [/^name$/i, /^units?$/i].map((title) => columnOf(sheet, title));
  const isOwn = (at: number) => [nameAt, unitAt, ...ofRun].includes(at) || COUNTER.test(wordsOf(sheet.header[at]));
  const others = [...sheet.header.keys()].filter((at) => !isOwn(at));
  const measured = measuredColumns(sheet, others);
  if (measured.length === 0) {
    return undefined;
  }
  checkRowCount(lines.length * measured.length);
  const labelled = [...difference(others, measured)];
  const quantities = sheet.header.map(quantityOf);
  const read = amountReader(sheet, measured);
  const rows = lines.flatMap((line) => {
    const labels = Object.fromEntries(labelled.map((at) => [sheet.header[at], line.cells[at]]));
    return measured.map((at): Row => {
      const { stat, unit: titled } = quantities[at];
      const isTally = TALLY.test(wordsOf(stat));
      const { value, unit } = read(line, at, titled || (isTally ? '' : line.cells[unitAt]));
      // The column says what is measured, and the row only of what.
      const better = directionOf({ unit, name: stat }) ?? 'unknown';
      return { name: line.cells[nameAt] ?? '', labels, stat, value, unit, better, run: line.run };
    });
  });
  return contentsOf(PLAIN_METRIC, rows);
};

/** The columns of numbers, less the parameters: those so named, and whole numbers before the first measure. */
function measuredColumns({ header, lines }: Sheet, candidates: number[]): number[] {
  const filledIn = (at: number) => lines.map(({ cells }) => cells[at]).filter((cell) => !isGap(cell));
  const numeric = candidates.filter(
    (at) => !PARAMETER.test(wordsOf(header[at])) && 2 * filledIn(at).filter(isAmount).length >= filledIn(at).length
  );
  const first = numeric.findIndex((at) => isMeasure(header[at]) || TALLY.test(wordsOf(header[at])));
  const isWhole = (at: number) => filledIn(at).every((cell) => /^\d+$/.test(cell));
  return first < 0 ? [] : numeric.filter((at, place) => place >= first || !isWhole(at));
}

function isMeasure(title: string): boolean {
  const { stat, unit } = quantityOf(title);
  return (
    unit !== '' ||
    isSummaryStat(statName(stat)) ||
    /^(mean|median|time|elapsed)$|latency|duration|throughput/i.test(stat)
  );
}

/** Reads `p99 (ms)`, `latency_ms`, `Requests/s`, `ms` or `95%`. */
function quantityOf(typed: string): { stat: string; unit: string } {
  const title = typed.normalize('NFKC');
  const percentile = /^([\d.]+) ?%$/.exec(title)?.[1];
  const [, before, bracketed] = /^([^([]*)[([]([^)\]]+)[)\]]$/.exec(title) ?? [];
  const [, stem, suffix = ''] = /^(?:(.*)[ _])?([^ _]+)$/.exec(title.slice(0, 200).replace(/[ _]per[ _]/i, '/')) ?? [];
  if (percentile !== undefined || bracketed !== undefined) {
    return { stat: percentile ?? before.trim(), unit: bracketed?.trim() ?? '' };
  }
  if (isRate(suffix)) {
    return { stat: title, unit: suffix };
  }
  // Here `min` is a stat, and `cpu`, `day` and `count` say what a column holds.
  const isUnit = isKnownUnit(suffix) && !/^(min|cpu|core|count|d|h|days?|hours?)$/i.test(suffix);
  return isUnit ? { stat: stem ?? '', unit: suffix } : { stat: title, unit: '' };
}
