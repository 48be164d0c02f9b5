/** Locust's `--csv`, of which `_stats.csv` has a row for each kind of request. */
import type { Format } from '../format';
import { contentsOf, type Row } from '../plain/rows';
import { columnOf, readSheet } from '../plain/sheet';
import { amountReader, withoutTotal } from '../plain/sheetNumbers';

const [REQUESTS, FAILURES] = [/^(Request Count|# requests)$/i, /^(Failure Count|# failures)$/i];

/** Columns that only its other files have: the history by the second, the failures and the exceptions. */
const OTHER_FILES = [/^Total Request Count$/i, /^Occurrences$/i, /^Traceback$/i];

/** `timed` marks what means nothing where no request succeeded. The median has a twin among the percentiles. */
const COLUMNS: Array<Pick<Row, 'stat' | 'unit' | 'better'> & { title: RegExp; timed?: boolean }> = [
  { title: /^Average Response Time$/i, stat: 'avg', unit: 'ms', timed: true },
  { title: /^Min Response Time$/i, stat: 'min', unit: 'ms', timed: true },
  { title: /^Max Response Time$/i, stat: 'max', unit: 'ms', timed: true },
  { title: /^Average Content Size$/i, stat: 'Average Content Size', unit: 'bytes', better: 'unknown', timed: true },
  { title: /^Requests\/s$/i, stat: 'Requests/s', unit: '1/s', better: 'higher' },
  { title: /^Failures\/s$/i, stat: 'Failures/s', unit: '1/s', better: 'lower' },
  { title: REQUESTS, stat: 'Request Count', unit: 'count', better: 'unknown' },
  { title: FAILURES, stat: 'Failure Count', unit: 'count', better: 'lower' },
];

const has = (cells: string[], title: RegExp) => cells.some((cell) => title.test(cell));
const isStats = (cells: string[]) => [/^Name$/i, REQUESTS, FAILURES].every((title) => has(cells, title));
const isOther = (cells: string[]) => has(cells, /^(Name|Nodes)$/i) && OTHER_FILES.some((title) => has(cells, title));

export const locust: Format = (file, report) => {
  const whole = readSheet(file, isStats, report);
  if (!whole) {
    return readSheet(file, isOther, () => undefined) && [];
  }
  const [typeAt, nameAt, requestsAt, failuresAt] = [/^Type$/i, /^Name$/i, REQUESTS, FAILURES].map((title) =>
    columnOf(whole, title)
  );
  const sheet = withoutTotal(whole, [requestsAt]);
  const columns = sheet.header.flatMap((title, at) => {
    const percentile = /^[\d.]+%$/.test(title) ? { stat: title.slice(0, -1), unit: 'ms', timed: true } : undefined;
    const known: Omit<(typeof COLUMNS)[number], 'title'> | undefined =
      COLUMNS.find((column) => column.title.test(title)) ?? percentile;
    return known ? { ...known, at } : [];
  });
  const read = amountReader(
    sheet,
    columns.map(({ at }) => at)
  );
  const rows = sheet.lines.flatMap((line) => {
    const values = new Map(columns.map(({ at }) => [at, read(line, at).value]));
    const noneSucceeded = values.get(requestsAt) === values.get(failuresAt);
    // No requests at all are a rate of zero, but requests that all fail can come at any rate.
    const isGap = (timed?: boolean, better?: string) =>
      noneSucceeded && (timed || (better === 'higher' && values.get(requestsAt) !== 0));
    const [name, labels] = [line.cells[nameAt], { Type: line.cells[typeAt] ?? '' }];
    return columns.map(({ at, stat, unit, better, timed }): Row => {
      return { name, labels, stat, unit, better, value: isGap(timed, better) ? NaN : (values.get(at) ?? NaN) };
    });
  });
  return contentsOf('Locust', rows);
};
