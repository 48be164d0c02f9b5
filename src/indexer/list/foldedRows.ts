/** Reads rollups back, for runs whose raw rows have gone. */
import type { Fold, SeriesId } from '../../model/series';
import { catalogOf, ROLLUP_KEYS, VALUE_COLUMNS, type MetricRollups } from '../../results/index/format';
import { readVerified } from '../../results/index/indexFiles';
import { readParquet } from '../../results/index/readParquet';
import type { Indexing } from '../indexing';
import { rollupPaths } from '../segments';
import type { StoredRun } from './storedJob';

/** One series in one table of one run. A fold that is not known is NaN. */
export interface FoldedRow {
  id: SeriesId;
  run: number;
  sample: number;
  folds: Record<Fold, number>;
}

export function areAllPresent({ paths, stored }: Indexing, rollups: MetricRollups['rollups']): boolean {
  return rollupPaths(rollups, paths).every((file) => stored.present.has(file));
}

/** Those of the units whose files are all there, each `max` file before its `folds` file. */
export async function* rollupFiles(indexing: Indexing, { rollups }: MetricRollups) {
  const { folder, paths } = indexing;
  for (const ofUnit of rollups.filter((each) => areAllPresent(indexing, [each]))) {
    for (const [index, path] of rollupPaths([ofUnit], paths).entries()) {
      const file = await readParquet(await readVerified(folder.storage, path));
      yield { kind: index === 0 ? 'max' : 'folds', file } as const;
    }
  }
}

/** `moved` gives each run the number that its rows get, or -1 to leave it out. */
export async function foldedRows(indexing: Indexing, from: MetricRollups, moved: number[]): Promise<FoldedRow[]> {
  const catalog = catalogOf(from);
  const rows = new Map<string, FoldedRow>();
  for await (const { kind, file } of rollupFiles(indexing, from)) {
    const [series, runs, samples] = ROLLUP_KEYS.map((name) => file.column(name));
    for (let row = 0; row < series.length; row++) {
      const [run, sample] = [moved[runs[row]], samples[row]];
      if (run >= 0) {
        const key = `${series[row]} ${run} ${sample}`;
        const folds = rows.get(key)?.folds ?? ofLoneMember(file.column('max')[row]);
        VALUE_COLUMNS[kind].forEach((how) => (folds[how] = file.column(how)[row] ?? NaN));
        rows.set(key, { id: catalog[series[row]].id, run, sample, folds });
      }
    }
  }
  return [...rows.values()];
}

function ofLoneMember(value: number): FoldedRow['folds'] {
  return { max: value, min: value, mean: value, median: value, p90: value, sum: value, count: 1 };
}

export async function foldedRowsOf(indexing: Indexing, { run, segment }: StoredRun, metric: string) {
  const { runs, metrics } = await segment.load();
  const entry = metrics.find(({ name }) => name === metric);
  const onlyIt = runs.map(({ id }) => (id === run.id ? 0 : -1));
  return entry ? foldedRows(indexing, entry, onlyIt) : [];
}
