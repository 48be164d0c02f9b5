/**
 * The index's files, which docs/index-format.md describes. Only the manifests are ever replaced: every other file is
 * named after a digest of its bytes, which also lets a reader notice damage.
 */
import * as z from 'zod';
import { fingerprint } from '../../model/fingerprint';
import { prunedSchema } from '../../model/retention';
import { seriesKey, type Fold, type SeriesId } from '../../model/series';
import { namingRuleSchema } from '../../model/settings';
import { labelsSchema, quantitySchema, runSchema, warningSchema } from '../schemas';

export const FORMAT_VERSION = 2;
export const ROOT_MANIFEST = 'perftrends-index.json';
export const JOBS_FOLDER = 'jobs';
export const DIGEST_LENGTH = 16;
/** Each costs a reader of all jobs one request. */
export const MOST_SHARDS = 256;

const version = z.literal([1, FORMAT_VERSION]);
const digest = z.string().regex(/^[0-9a-f]{16}$/);

export const rootManifestSchema = z.object({
  version,
  jobs: z.array(z.string()),
  /** How many indexers share the jobs. */
  shards: z.int().min(1).max(MOST_SHARDS).optional(),
});
export type RootManifest = z.output<typeof rootManifestSchema>;

type SeriesRow = [labels: number, quantity: number, presence: string];

const isPosition = (given: unknown) => Number.isInteger(given) && Number(given) >= 0;

// By hand, since a schema would copy each of a segment's tens of thousands.
const isSeriesRow = (row: unknown) =>
  Array.isArray(row) &&
  isPosition(row[0]) &&
  isPosition(row[1]) &&
  typeof row[2] === 'string' &&
  /^[0-9a-f]+$/.test(row[2]);

/** The named and folded series of one metric over some runs. */
const metricRollupsSchema = z
  .object({
    labels: z.array(labelsSchema),
    quantities: z.array(quantitySchema),
    /** Positions in `labels` and `quantities`, and in hex a bit for each run that has the series. */
    series: z.custom<SeriesRow[]>((given) => Array.isArray(given) && given.every(isSeriesRow)),
    /** A chart shows one unit, so each has files of its own. `folds` is absent where no series has several members. */
    rollups: z.array(z.object({ unit: z.string(), max: digest, folds: digest.optional() })),
  })
  .refine(
    ({ series, labels, quantities }) => series.every(([set, kind]) => set < labels.length && kind < quantities.length),
    'A series points past its labels'
  );
export type MetricRollups = z.output<typeof metricRollupsSchema>;

const namingShape = {
  /** The fingerprint of the naming rules that made the rollups. */
  naming: z.string(),
  /** The user's share of those rules. */
  rules: z.array(namingRuleSchema).optional(),
};

/** Rollups under earlier naming rules, kept for runs that have no raw rows to be named from again. */
const originalSchema = metricRollupsSchema.safeExtend({
  ...namingShape,
  /** For each position in these rollups, the run's id; null where it no longer needs them. */
  runs: z.array(z.string().nullable()),
  /** The segment's rules part rows that these had joined, so its own rollups lack those runs. */
  leftOut: z.boolean().optional(),
});
export type Original = z.output<typeof originalSchema>;

/** One metric over the runs of a segment. */
const metricEntrySchema = metricRollupsSchema.safeExtend({
  name: z.string(),
  /** For each run of the segment, the raw file that holds its rows; null where it has none, or no longer. */
  raw: z.array(digest.nullable()),
  warnings: z.array(warningSchema),
  originals: z.array(originalSchema).optional(),
});
export type MetricEntry = z.output<typeof metricEntrySchema>;

export interface CatalogSeries {
  id: SeriesId;
  key: string;
  /** A bit for each run of the segment that has it. */
  presence: bigint;
}

/** An entry's series, in the order by which its rollup files number them. */
export function catalogOf(entry: MetricRollups): CatalogSeries[] {
  return entry.series.map(([labels, quantity, presence]) => {
    const { stat, unit, better } = entry.quantities[quantity];
    const id = { labels: entry.labels[labels], stat, unit, better };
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
  /** An upgrade goes a segment at a time, so one job can have both formats. */
  version: version.default(1),
  /** The fingerprint of the readers that turned its artifacts into tables. */
  reader: z.string().optional(),
  /** Its runs as Parquet, with a second copy of the segment. */
  runsFile: digest.optional(),
  ...namingShape,
  runs: z.array(runSchema),
  /** Ids of the runs of which the index has a part that the source has lost. */
  outlived: z.array(z.string()).optional(),
  warnings: z.array(warningSchema),
  metrics: z.array(metricEntrySchema),
});
export type Segment = z.output<typeof segmentSchema>;

/** The naming rules part series that this run has only joined, so the entry's own rollups lack it. */
export function isLeftOut({ originals = [] }: MetricEntry, run: string): boolean {
  return originals.some(({ leftOut, runs }) => leftOut && runs.includes(run));
}

/** The run had numbers of the metric, and its raw rows are gone. */
export function isPruned(entry: MetricEntry, { runs }: Segment, position: number): boolean {
  const isRolledUp = () =>
    entry.series.some(([, , presence]) => (BigInt(`0x${presence}`) >> BigInt(position)) & BigInt(1));
  return !entry.raw[position] && (isLeftOut(entry, runs[position].id) || isRolledUp());
}

export const jobManifestSchema = z.object({
  version,
  job: z.string(),
  /** Full segments, with the earliest and latest start of their runs. */
  sealed: z.array(z.object({ digest, from: z.number(), to: z.number() })),
  /** The segment that is still filling. It is inline to save the usual chart a request. */
  head: segmentSchema,
  /** About runs that could not be indexed at all. */
  warnings: z.array(warningSchema),
  pruned: prunedSchema.optional(),
});
export type JobManifest = z.output<typeof jobManifestSchema>;

/** The key under which a Parquet file of the index describes itself. */
export const LAYOUT_KEY = 'perftrends';

/** What a raw file's columns mean, and how its rows split into runs and their tables. */
export const rawLayoutSchema = z.object({
  /** Format 1 has one run a file, and names neither it nor the job and metric. */
  rowCounts: z.array(z.int().min(0)).optional(),
  job: z.string().optional(),
  metric: z.string().optional(),
  /** Each run's id, its start, and the rows of each of its tables. */
  runs: z.array(z.tuple([z.string(), z.number(), z.array(z.int().min(0))])).optional(),
  labels: z.array(z.object({ column: z.string(), name: z.string() })),
  /** Naming depends on the order of a table's labels. Where that is not the file's: the table's number, and its order. */
  labelOrders: z.array(z.tuple([z.int(), z.array(z.string())])).optional(),
  values: z.array(quantitySchema.extend({ column: z.string(), labels: labelsSchema })),
});
export type RawLayout = z.output<typeof rawLayoutSchema>;

/** Every rollup file starts with these columns: positions in the entry's series and the segment's runs, and a table. */
export const ROLLUP_KEYS = ['series', 'run', 'sample'] as const;
/** The further columns of each kind of rollup file. A `folds` file has rows only for series with several members. */
export const VALUE_COLUMNS = {
  max: ['max'],
  folds: ['mean', 'median', 'p90', 'min', 'sum', 'count'],
} as const satisfies Record<string, Fold[]>;
export type RollupKind = keyof typeof VALUE_COLUMNS;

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
    runsFile: (digest: string) => `${folder}/runs/${digest}.parquet`,
    raw: (metric: string, digest: string) => `${folder}/raw/${safeName(metric)}/${digest}.parquet`,
  };
}
export type JobPaths = ReturnType<typeof jobPaths>;

/** The file that holds the raw rows of one run and metric, in either format. */
export function rawPath(paths: JobPaths, segment: Segment, entry: MetricEntry, position: number): string | undefined {
  const digest = entry.raw[position];
  const inRunFolder = () => `run=${safeName(segment.runs[position].id)}/${digest}`;
  return digest ? paths.raw(entry.name, segment.version === 1 ? inRunFolder() : digest) : undefined;
}
