/** Plain results: rows of a name and a value, the way in for any harness. Users' readers give them too. */
import type { Direction } from '../../model/table';
import { excerpt, field, flatten, isObject, keyIn, listOf, textOf } from '../fields';
import type { Format, ReportProblem, RunClues } from '../format';
import { checkRowCount, labelsOf, reportedNumber } from '../items';
import { timeOf } from '../times';
import { contentsOf, splitAmount, type Row } from './rows';

export const PLAIN_METRIC = 'Results';

export const plainResults: Format = ({ json }, report) => {
  const rows = listOf(json);
  // Lists of settings, such as a container's `env`, have names and values too.
  const isResult = (row: unknown) =>
    keyIn(row, 'name') && (field(row, 'value') === null || !Number.isNaN(amountOf(row, () => undefined).value));
  return rows.some(isResult) ? contentsOf(PLAIN_METRIC, plainRows(rows, report)) : undefined;
};

/** Checks rows that come from outside. */
export function plainRows(given: unknown[], report: ReportProblem): Row[] {
  checkRowCount(given.length);
  return given.flatMap((row) => {
    const name = textOf(field(row, 'name'));
    if (name === '' || !keyIn(row, 'value')) {
      report(`A row has no "${name === '' ? 'name' : 'value'}": ${excerpt(row)}.`);
      return [];
    }
    const labels = field(row, 'labels') ?? {};
    if (!isObject(labels)) {
      report(`The labels of ${excerpt(name)} are ${excerpt(labels)}, which is not an object.`);
      return [];
    }
    const { value, unit } = amountOf(row, report);
    const [stat, run] = [textOf(field(row, 'stat')), runOf(field(row, 'run'), report)];
    const better = statedDirection(field(row, 'better'), name, report);
    return { name, labels: labelsOf(labels), value, unit, stat, better, run };
  });
}

function amountOf(row: unknown, report: ReportProblem): { value: number; unit: string } {
  const [value, stated] = [field(row, 'value'), textOf(field(row, 'unit'))];
  const { digits, unit, scale } =
    typeof value === 'string' ? splitAmount(value, stated) : { digits: value, unit: stated, scale: 1 };
  return { value: reportedNumber(digits, textOf(field(row, 'name')), report) * scale, unit };
}

export function statedDirection(given: unknown, name: string, report: ReportProblem): Row['better'] {
  const stated = textOf(given).toLowerCase();
  const better = (['lower', 'higher'] satisfies Direction[]).find((direction) => direction === stated);
  if (stated !== '' && !better) {
    report(`"better" of ${excerpt(name)} is ${excerpt(stated)}. Write lower or higher.`);
    return 'unknown';
  }
  return better;
}

function runOf(facts: unknown, report: ReportProblem): RunClues | undefined {
  if (!isObject(facts)) {
    return undefined;
  }
  const [id, commit, version, time] = ['id', 'commit', 'version', 'time'].map(
    (key) => textOf(field(facts, key)) || undefined
  );
  const start = timeOf(time);
  if (time !== undefined && start === undefined) {
    report(`The run's time ${excerpt(time)} is no time. Write it as 2026-03-01T12:00:00Z, or in epoch seconds.`);
  }
  return { id, commit, version, start, metadata: labelsOf(flatten(field(facts, 'metadata'))) };
}
