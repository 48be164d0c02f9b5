/** Plain results: rows of a name and a value, the way in for any harness. CSV and users' readers give them too. */
import { normalLabels } from '../../model/labels';
import type { Direction, Table } from '../../model/table';
import { excerpt, field, isObject, keyIn, listOf, numberOf, textOf } from '../fields';
import type { JsonFormat, ReportProblem } from '../format';
import { checkRowCount, labelsOf, reportedNumber, tablesOf, type Item, type Measure } from '../items';
import { directionOfResult, unitName } from '../quantity';
import { statName } from '../../model/statName';

export const PLAIN_METRIC = 'Results';

export const plainResults: JsonFormat = (json, report) => {
  const rows = listOf(json);
  // Lists of settings, such as a container's `env`, have names and values too.
  const isResult = (row: unknown) =>
    keyIn(row, 'name') && (field(row, 'value') === null || !Number.isNaN(numberOf(field(row, 'value'))));
  return rows.some(isResult) ? { metric: PLAIN_METRIC, tables: plainTables(rows, report) } : undefined;
};

/** The stats of one name make one item, and a stat that comes again starts the next sample. */
export function plainTables(rows: unknown[], report: ReportProblem): Table[] {
  checkRowCount(rows.length);
  const items = new Map<string, Item>();
  const repeats = new Map<string, number>();
  for (const row of rows) {
    const name = textOf(field(row, 'name'));
    if (name === '' || !keyIn(row, 'value')) {
      report(`A row has no "${name === '' ? 'name' : 'value'}": ${excerpt(row)}.`);
      continue;
    }
    const given = field(row, 'labels') ?? {};
    if (!isObject(given)) {
      report(`The labels of ${excerpt(name)} are ${excerpt(given)}, which is not an object.`);
      continue;
    }
    const labels = normalLabels([...Object.entries(labelsOf(given)), ['Name', name]]);
    const measure = measureOf(row, name, report);
    const series = JSON.stringify([labels, measure.stat, measure.unit]);
    const sample = repeats.get(series) ?? 0;
    repeats.set(series, sample + 1);
    const key = JSON.stringify([labels, sample]);
    const item = items.get(key) ?? { labels, measures: [] };
    item.measures.push(measure);
    items.set(key, item);
  }
  return tablesOf([...items.values()]);
}

function measureOf(row: unknown, name: string, report: ReportProblem): Measure {
  const unit = unitName(textOf(field(row, 'unit')));
  const stated = textOf(field(row, 'better')).toLowerCase();
  const better = (['lower', 'higher'] satisfies Direction[]).find((direction) => direction === stated);
  if (stated !== '' && !better) {
    report(`"better" of ${excerpt(name)} is ${excerpt(stated)}. Write lower or higher.`);
  }
  return {
    stat: statName(textOf(field(row, 'stat')) || 'value'),
    unit,
    better: stated === '' ? directionOfResult(unit, name) : better,
    value: reportedNumber(field(row, 'value'), name, report),
  };
}
