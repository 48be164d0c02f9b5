import { POD_NAME, type Labels } from '../model/labels';
import { seriesKey, type SeriesId } from '../model/series';
import type { Table } from '../model/table';
import type { Namer } from '../names/namer';
import { seriesOf } from './rollUp';

/**
 * What series that `before` named are called by `after`, where their raw names are gone. `witnesses` are the raw tables
 * of another run, which show what both make of the same rows. Gives nothing if `after` parts what `before` joined.
 */
export function renameSeries(ids: SeriesId[], before: Namer, after: Namer, witnesses: Table[]): SeriesId[] | undefined {
  const seen = new Map<string, SeriesId>();
  const wanted = new Set(ids.map(seriesKey));
  for (const table of witnesses) {
    const newLabels: Labels[] = [];
    after.group(table).forEach(({ labels, rows }) => rows.forEach((row) => (newLabels[row] = labels)));
    for (const { labels, rows } of before.group(table)) {
      const parts = new Set(rows.map((row) => newLabels[row]));
      for (const column of table.columns) {
        const key = seriesKey(seriesOf(labels, column));
        if (parts.size > 1 && wanted.has(key)) {
          return undefined;
        }
        seen.set(key, seriesOf(newLabels[rows[0]], column));
      }
    }
  }
  return ids.map((id) => seen.get(seriesKey(id)) ?? byOwnLabels(id, before, after));
}

/** A series that the witnesses lack stands in for its own rows, since rules mostly match a name's stable words. */
function byOwnLabels(id: SeriesId, before: Namer, after: Namer): SeriesId {
  const { component, container, ...others } = id.labels;
  const raw = component === undefined ? id.labels : { ...others, [POD_NAME]: `${component}/${container ?? ''}` };
  const labels = Object.entries(raw).map(([name, value]) => ({ name, values: [value] }));
  const [old, now] = [before, after].map((namer) => namer.group({ rowCount: 1, labels, columns: [] })[0].labels);
  return JSON.stringify(old) === JSON.stringify(now) ? id : { ...id, labels: now };
}
