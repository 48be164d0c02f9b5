/**
 * The index's files, which docs/index.md describes. Only the two manifests are ever replaced: every other file is
 * named after a digest of its bytes, which also lets a reader notice damage.
 */
import * as z from 'zod';
import { fingerprint } from '../../model/fingerprint';
import { seriesKey, type Fold, type SeriesId } from '../../model/series';
import { labelsSchema, quantitySchema, runSchema, warningSchema } from '../schemas';

export const FORMAT_VERSION = 1;
export const ROOT_MANIFEST = 'perftrends-index.json';
export const JOBS_FOLDER = 'jobs';
export const DIGEST_LENGTH = 16;

const digest = z.string().regex(/^[0-9a-f]{16}$/);

export const rootManifestSchema = z.object({ version: z.literal(FORMAT_VERSION), jobs: z.array(z.string()) });
export type RootManifest = z.output<typeof rootManifestSchema>;

/** One metric over the runs of a segment. */
const metricEntrySchema = z
  .object({
    name: z.string(),
    /** For each run of the segment, its raw file; null where it has no tables. */
    raw: z.array(digest.nullable()),
    warnings: z.array(warningSchema),
    labels: z.array(labelsSchema),
    quantities: z.array(quantitySchema),
    /** Positions in `labels` and `quantities`, and in hex a bit for each run that has the series. */
    series: z.array(z.tuple([z.int().min(0), z.int().min(0), z.string().regex(/^[0-9a-f]+$/)])),
    /** A chart shows one unit, so each has files of its own. `folds` is absent where no series has several members. */
    rollups: z.array(z.object({ unit: z.string(), max: digest, folds: digest.optional() })),
  })
  .refine(
    ({ series, labels, quantities }) => series.every(([set, kind]) => set < labels.length && kind < quantities.length),
    'A series points past its labels'
  );
export type MetricEntry = z.output<typeof metricEntrySchema>;

export interface CatalogSeries {
  id: SeriesId;
  key: string;
  /** A bit for each run of the segment that has it. */
  presence: bigint;
}

/** An entry's series, in the order by which its rollup files number them. */
export function catalogOf(entry: MetricEntry): CatalogSeries[] {
  return entry.series.map(([labels, quantity, presence]) => {
    const id = { labels: entry.labels[labels], ...entry.quantities[quantity] };
    return { id, key: seriesKey(id), presence: BigInt(`0x${presence}`) };
  });
}

export function presenceOf(positions: Iterable<number>): bigint {
  let bits = BigInt(0);
  for (const position of positions) {
    bits |= BigInt(1) << BigInt(position);
  }
  return bits;
}

/** A batch of one job's runs. A query loads only the segments that its runs are in. */
export const segmentSchema = z.object({
  /** The fingerprint of the naming rules that made the rollups. */
  naming: z.string(),
  runs: z.array(runSchema),
  warnings: z.array(warningSchema),
  metrics: z.array(metricEntrySchema),
});
export type Segment = z.output<typeof segmentSchema>;

export const jobManifestSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  job: z.string(),
  /** Full segments, with the earliest and latest start of their runs. */
  sealed: z.array(z.object({ digest, from: z.number(), to: z.number() })),
  /** The segment that is still filling. It is inline to save the usual chart a request. */
  head: segmentSchema,
  /** About runs that could not be indexed at all. */
  warnings: z.array(warningSchema),
});
export type JobManifest = z.output<typeof jobManifestSchema>;

/** A raw file's key-value metadata: what its columns mean, and how its rows split into tables. */
export const RAW_LAYOUT_KEY = 'perftrends';
export const rawLayoutSchema = z.object({
  rowCounts: z.array(z.int().min(0)),
  labels: z.array(z.object({ column: z.string(), name: z.string() })),
  values: z.array(quantitySchema.extend({ column: z.string(), labels: labelsSchema })),
});
export type RawLayout = z.output<typeof rawLayoutSchema>;

/** Every rollup file starts with these columns: positions in the entry's series and the segment's runs, and a table. */
export const ROLLUP_KEYS = ['series', 'run', 'sample'] as const;
/** The columns of a `folds` file, which has rows only for series with several members. */
export const FURTHER_FOLDS = ['mean', 'median', 'p90', 'min', 'sum', 'count'] as const satisfies Fold[];

/** Users' text as one path segment. Text that is unsafe in a path or a URL gains a digest, to stay unique. */
export function safeName(text: string): string {
  return /^\w([\w.-]{0,98}\w)?$/.test(text)
    ? text
    : `${text.replace(/[^\w-]+/g, '_').slice(0, 80)}~${fingerprint(text)}`;
}

export function jobPaths(job: string) {
  const folder = `${JOBS_FOLDER}/${safeName(job)}`;
  return {
    folder,
    manifest: `${folder}/manifest.json`,
    segment: (digest: string) => `${folder}/segments/${digest}.json`,
    rollup: (digest: string) => `${folder}/rollups/${digest}.parquet`,
    // `run=` makes the run a column in DuckDB and BigQuery, as a Hive partition.
    raw: (metric: string, run: string, digest: string) =>
      `${folder}/raw/${safeName(metric)}/run=${safeName(run)}/${digest}.parquet`,
  };
}
export type JobPaths = ReturnType<typeof jobPaths>;
