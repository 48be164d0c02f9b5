import type { DecodedArray } from 'hyparquet';
import { warningsOfRun } from '../../model/problems';
import type { Run } from '../../model/run';
import { seriesKey, type Fold, type SeriesId } from '../../model/series';
import type { Storage } from '../../storage/storage';
import { Cache } from '../cache';
import type { ReadContext, Rollups } from '../results';
import { samplesByTable, setSample, type SampledSeries } from '../sampledSeries';
import {
  catalogOf,
  isLeftOut,
  isPruned,
  jobPaths,
  presenceOf,
  ROLLUP_KEYS,
  type MetricEntry,
  type Segment,
} from './format';
import { readVerified } from './indexFiles';
import { readParquet, type ParquetFile } from './readParquet';

/** Decoded rollups. More saves a dashboard downloads on a redraw, and costs its page memory. */
const CACHE_BYTES = 64 * 1024 * 1024;

/** Where a run is in the index. */
export interface Place {
  segment: Segment;
  position: number;
}

/** The wanted runs that one segment holds. */
interface Part {
  job: string;
  entry: MetricEntry;
  /** For each position in the segment, the one among the wanted runs, or -1. */
  positions: Int32Array;
}

export function indexRollups(
  storage: Storage,
  placesOf: (runs: Run[], context: ReadContext) => Promise<Place[]>
): Rollups {
  const files = new Cache<ParquetFile>({ maxBytes: CACHE_BYTES, bytesOf: ({ bytes }) => bytes });
  const open = (path: string, { signal }: ReadContext) =>
    files.get(path, async (shared) => readParquet(await readVerified(storage, path, shared)), signal);

  /** Also repeats what the indexer found wrong with these runs' artifacts. */
  async function partsOf(runs: Run[], metric: string, context: ReadContext): Promise<Part[]> {
    const parts = new Map<MetricEntry, Part>();
    (await placesOf(runs, context)).forEach(({ segment, position }, wantedAt) => {
      const run = runs[wantedAt];
      const entry = segment.metrics.find(({ name }) => name === metric);
      if (entry) {
        const part = parts.get(entry) ?? {
          job: run.job,
          entry,
          positions: new Int32Array(segment.runs.length).fill(-1),
        };
        parts.set(entry, part);
        part.positions[position] = wantedAt;
        warningsOfRun(entry.warnings, run.id).forEach((warning) => context.warn(warning));
        if (isLeftOut(entry, run.id)) {
          const message = `The naming rules part series of ${metric} that old runs of ${run.job} have only joined, since their raw rows are gone. Those runs are left out under these rules.`;
          context.warn({ code: 'unstable-names', message, run: run.id });
        }
      }
    });
    return [...parts.values()];
  }

  async function fill(
    { job, entry, positions }: Part,
    byKey: Map<string, SampledSeries>,
    fold: Fold,
    context: ReadContext
  ) {
    const targets = catalogOf(entry).map(({ key }) => byKey.get(key));
    const units = new Set(targets.map((series) => series?.id.unit));
    const copy = (file: ParquetFile, values: DecodedArray) => {
      const [series, run, sample] = ROLLUP_KEYS.map((name) => file.column(name));
      for (let row = 0; row < series.length; row++) {
        const target = targets[series[row]];
        if (target && positions[run[row]] >= 0) {
          setSample(target, positions[run[row]], sample[row], values[row] ?? NaN);
        }
      }
    };
    const { rollup } = jobPaths(job);
    const wanted = entry.rollups.filter(({ unit }) => units.has(unit));
    await Promise.all(
      wanted.map(async ({ max, folds }) => {
        const [maxFile, foldsFile] = await Promise.all([
          open(rollup(max), context),
          fold !== 'max' && folds !== undefined ? open(rollup(folds), context) : undefined,
        ]);
        // A lone member is its own mean, median and sum; the `folds` file overwrites the rest.
        const maxima = maxFile.column('max');
        copy(maxFile, fold === 'count' ? new Uint8Array(maxima.length).fill(1) : maxima);
        if (foldsFile) {
          const values = foldsFile.column(fold);
          copy(foldsFile, values);
          // A median of series that were joined after their raw rows had gone is not known.
          if (values.includes(null as never)) {
            targets.forEach((target) => target && forgetUnknown(target));
          }
        }
      })
    );
  }

  return {
    match: async (runs, naming, context) =>
      (await placesOf(runs, context)).every(({ segment }) => segment.naming === naming),

    async lostRuns(runs, metric, form, context) {
      return (await placesOf(runs, context)).flatMap(({ segment, position }, at) => {
        const entry = segment.metrics.find(({ name }) => name === metric);
        const isLost =
          entry && (form === 'rollups' ? isLeftOut(entry, runs[at].id) : isPruned(entry, segment, position));
        return isLost ? [runs[at]] : [];
      });
    },

    async series(runs, metric, context, inAtLeast = 1) {
      const found = new Map<string, SeriesId>();
      const seen = new Set<string>();
      for (const { entry, positions } of await partsOf(runs, metric, context)) {
        const wanted = presenceOf([...positions.keys()].filter((position) => positions[position] >= 0));
        for (const { id, key, presence } of catalogOf(entry)) {
          const bits = presence & wanted;
          if (bits && (inAtLeast === 1 || seen.has(key) || bits & (bits - BigInt(1)))) {
            found.set(key, id);
          } else if (bits) {
            seen.add(key);
          }
        }
      }
      return [...found.values()];
    },

    async samples(runs, metric, wanted, fold, context) {
      const byKey = new Map(wanted.map((id): [string, SampledSeries] => [seriesKey(id), { id, samples: [] }]));
      await Promise.all((await partsOf(runs, metric, context)).map((part) => fill(part, byKey, fold, context)));
      return [...byKey.values()];
    },
  };
}

function forgetUnknown(series: SampledSeries): void {
  series.samples.forEach((_, run) => samplesByTable(series, run).some(Number.isNaN) && delete series.samples[run]);
}
