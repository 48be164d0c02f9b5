/** The columns of a table that say which run a row belongs to. */
import { groups } from 'd3-array';
import { normalLabels } from '../../model/labels';
import { UserError } from '../../model/problems';
import { excerpt, field, textOf } from '../fields';
import type { RunClues } from '../format';
import { timeOf } from '../times';
import { columnOf, type Line, type Sheet } from './sheet';
import { isAmount, isGap } from './sheetNumbers';

const COMMIT = /^((git[ _-]?)?(commit([ _-]?(id|sha|hash))?|sha)|git[ _-]?hash|revision)$/i;
const DATE = /^(((run|build|commit)[ _-]?)?date([ _-]?time)?|time[ _-]?stamp|(started|created)([ _-]at)?)$/i;

/** What else people note of a run. As a label, each would start new series with every run. */
const FACT = /^((run|build)([ _-]?(id|no|number))?|version|tag|author|(commit[ _-]?)?message|url|link|pr)$/i;

/** Rows that follow each other more closely are a run's log or its samples. Runs that differ in commit may be closer. */
const SHORTEST_PAUSE_MS = 60_000;

export interface SheetRuns {
  /** The columns that tell runs apart, and so are no labels. */
  columns: number[];
  /** The rows that can be placed, each with its run where the table tells it. */
  lines: Array<Line & { run?: RunClues }>;
}

export function runsOfSheet(sheet: Sheet): SheetRuns {
  const [commitAt, timeAt] = [columnOf(sheet, COMMIT), timeColumns(sheet)];
  const columns = commitAt < 0 ? timeAt : [...timeAt, commitAt];
  if (columns.length === 0) {
    return { columns, lines: sheet.lines };
  }
  const writtenIn = ({ cells }: Line) =>
    timeAt
      .map((at) => cells[at])
      .join(' ')
      .trim();
  const times = timesOf([...new Set(sheet.lines.map(writtenIn))]);
  let last: { time: number; run: RunClues } | undefined;
  const lines = sheet.lines.flatMap((line) => {
    const [start, commit] = [times.get(writtenIn(line)), line.cells[commitAt] || undefined];
    if (timeAt.length > 0 && start === undefined) {
      line.complain(`has the time ${excerpt(writtenIn(line))}. Write it as 2026-03-01 or 2026-03-01T12:00:00Z.`);
      return [];
    }
    if (start === undefined && commit === undefined) {
      line.complain('has no commit.');
      return [];
    }
    const time = start ?? 0;
    const run =
      last && last.run.commit === commit && Math.abs(time - last.time) < SHORTEST_PAUSE_MS
        ? last.run
        : { start, commit };
    last = { time, run };
    return { ...line, run };
  });
  return withFacts(sheet.header, { columns, lines });
}

/** Makes metadata of the columns that are named like a run's facts, and that have one value in each run. */
function withFacts(header: string[], { columns, lines }: SheetRuns): SheetRuns {
  const runs = groups(lines, ({ run }) => `${run?.start} ${run?.commit}`).map(([, own]) => own);
  const facts = [...header.keys()].filter(
    (at) => FACT.test(header[at]) && runs.every((own) => own.every(({ cells }) => cells[at] === own[0].cells[at]))
  );
  const described = runs.flatMap((own) => {
    const metadata = normalLabels(facts.map((at) => [header[at], own[0].cells[at]]));
    const run = { ...own[0].run, metadata, version: textOf(field(metadata, 'version')) || undefined };
    return own.map((line) => ({ ...line, run }));
  });
  return { columns: [...columns, ...facts], lines: described };
}

/** A date, with the time of day where that has a column of its own. `time` alone is as often how long something took. */
function timeColumns(sheet: Sheet): number[] {
  const [dateAt, timeAt] = [columnOf(sheet, DATE), columnOf(sheet, /^time$/i)];
  const cells = timeAt < 0 ? [] : sheet.lines.map((line) => line.cells[timeAt]).filter((cell) => !isGap(cell));
  if (dateAt >= 0) {
    return cells.length > 0 && cells.every((cell) => /^\d\d?:\d\d/.test(cell)) ? [dateAt, timeAt] : [dateAt];
  }
  const isEpoch = (cell: string) => /^1[2-9]\d{8}(\d{3}|\.\d+)?$/.test(cell);
  const isDate = (cell: string) => !isAmount(cell) && /\d{4}|\d[./-]\d\d?[./-]\d/.test(cell);
  return cells.length > 0 && (cells.every(isEpoch) || cells.some(isDate)) ? [timeAt] : [];
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const LOCAL_DATE =
  /^(\d+|[a-z]{3,9})[ ./-]+(\d+|[a-z]{3,9})[ .,/-]+(\d{1,4})(?:,? (\d\d?)(:\d\d\S*)(?: ?([ap])m)?( \S+)?)?$/i;

/** Reads a column's times together, since only together do they show whether the day or the month comes first. */
function timesOf(cells: string[]): Map<string, number | undefined> {
  const unclear = cells.filter((cell) => /^\d\d?[/-]\d\d?[/-]\d/.test(cell));
  const leads = unclear.map((cell) => cell.split(/[/-]/, 2).map(Number));
  const [dayFirst, monthFirst] = [0, 1].map((at) => leads.some((lead) => lead[at] > 12));
  if (dayFirst === monthFirst && leads.some(([first, second]) => first !== second)) {
    throw new UserError(`In ${excerpt(unclear[0])}, the day or the month may come first. Write dates as 2026-03-01.`);
  }
  return new Map(cells.map((cell) => [cell, timeOf(cell) ?? timeOf(isoOf(cell, monthFirst))]));
}

/** `3/14/2026 9:05 PM`, `14.03.2026`, `2026/3/14` or `14 Mar 2026` in ISO 8601. */
function isoOf(cell: string, monthFirst: boolean): string | undefined {
  const [, first, second, third, hour, rest, half, zone = ''] = LOCAL_DATE.exec(cell) ?? [];
  if (first === undefined) {
    return undefined;
  }
  const isMonthFirst = /^\D/.test(first) || (monthFirst && /^\d+[/-]\d/.test(cell));
  const [year, month, day] =
    first.length === 4 && /^\d/.test(first)
      ? [first, second, third]
      : isMonthFirst
        ? [third, first, second]
        : [third, second, first];
  const pad = (number: string | number) => String(number).padStart(2, '0');
  const monthNumber = MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1 || month;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return `${year.padStart(4, '20')}-${pad(monthNumber)}-${pad(day)}${hour ? `T${pad(hours)}${rest}${zone}` : ''}`;
}
