/** Rows of one number each: what harnesses, tables and users' readers have in common, and the way from them to runs. */
import { groups } from 'd3-array';
import { normalLabels, type Labels } from '../../model/labels';
import { statName } from '../../model/statName';
import type { Direction, Table } from '../../model/table';
import { convert, dimensionOf } from '../../model/units';
import type { Content, RunClues } from '../format';
import { checkRowCount, tablesOf, type Item, type Measure } from '../items';
import { directionOf, isRate, unitName } from '../quantity';

export interface Row {
  /** Becomes the label `Name`. */
  name: string;
  labels?: Labels;
  /** `value` where it is absent or empty. */
  stat?: string;
  /** NaN for a gap. */
  value: number;
  unit: string;
  /** Absent, the unit or the name tells it. */
  better?: Direction | 'unknown';
  run?: RunClues;
}

/** A content for each run that the rows state, in the order of the file. */
export function contentsOf(metric: string, rows: Row[]): Content[] {
  const runs = groups(rows, ({ run }) => run && (run.id ?? `${run.start} ${run.commit}`));
  const taken = new Map<number, number>();
  const contents = runs.map(([, own]) => {
    const { run } = own[0];
    const tables = tablesOfRows(own);
    if (run?.start === undefined) {
      return { metric, tables, run };
    }
    // Runs are ordered by time, so a millisecond keeps those of one date in the file's order.
    const earlier = taken.get(run.start) ?? 0;
    taken.set(run.start, earlier + 1);
    return { metric, tables, run: { ...run, start: run.start + earlier } };
  });
  return contents.length > 0 ? contents : [{ metric, tables: [] }];
}

/** The stats of one name make one item, and a stat that comes again starts the next sample. */
export function tablesOfRows(rows: Row[]): Table[] {
  checkRowCount(rows.length);
  const items = new Map<string, Item>();
  const repeats = new Map<string, number>();
  for (const row of rows) {
    const labels = normalLabels([...Object.entries(row.labels ?? {}), ['Name', row.name]]);
    const [subject, measure] = [JSON.stringify(labels), measureOf(row)];
    const series = `${subject}\0${measure.stat}\0${measure.unit}`;
    const sample = repeats.get(series) ?? 0;
    repeats.set(series, sample + 1);
    const item = items.get(subject + sample) ?? { labels, measures: [] };
    item.measures.push(measure);
    items.set(subject + sample, item);
  }
  return tablesOf([...items.values()]);
}

function measureOf({ name, stat, unit: given, better: stated, value }: Row): Measure {
  const unit = unitName(given);
  const better = stated === 'unknown' ? undefined : directionOf({ stated, unit, name });
  return { stat: statName(stat || 'value'), unit, better, value };
}

export function isKnownUnit(unit: string): boolean {
  return dimensionOf(unit) !== undefined || isRate(unit);
}

/**
 * Parts `12 ms` into its digits and its unit. Where the row states another unit of the same kind, `scale` leads to that.
 * Text that ends in no such unit stays whole, and so is no number.
 */
export function splitAmount(text: string, stated: string): { digits: string; unit: string; scale: number } {
  const end = text.search(/\d\D*$/) + 1;
  const written = end > 0 ? text.slice(end).trim() : '';
  const scale = stated === '' ? (isKnownUnit(written) ? 1 : undefined) : convert(1, written, stated);
  return written === '' || scale === undefined
    ? { digits: text, unit: stated, scale: 1 }
    : { digits: text.slice(0, end), unit: stated || written, scale };
}
