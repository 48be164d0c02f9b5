import { UserError } from './problems';
import { MIB } from './units';

/** Input past one of these is refused. Each is well above what real results reach. */
export const LIMITS = {
  /** One artifact, as stored and also once decompressed. Real ones reach 32 MB. */
  artifactBytes: 128 * MIB,
  /** One profile once decompressed. Decoding takes twenty times that. Real ones reach 2 MB. */
  profileBytes: 16 * MIB,
  /** Different calls in one profile's stacks. Real ones reach 100,000. */
  profileCalls: 1_000_000,
  /** Levels of nesting in a JSON file. */
  nesting: 64,
  /** Objects and lists of a JSON file, each of which takes 100 bytes or more to parse. Real ones reach 300,000. */
  jsonContainers: 1_500_000,
  /** Values of a JSON file, in all its objects and lists. */
  jsonValues: 6_000_000,
  /** Fields of one JSON object, each of which may become a column. */
  jsonFields: 50_000,
  /** Items, rows, Go results or a dump's series in one artifact. Each is an object while it is read. */
  rows: 200_000,
  /** Repetitions of one measurement in one artifact. */
  samples: 100_000,
  /** Rows times columns of one artifact's tables. */
  cellsPerArtifact: 20_000_000,
  /** Entries of one folder. */
  folderEntries: 500_000,
  /** Series in one metric's answer. */
  series: 50_000,
  /** Jobs in one query. Kubernetes' bucket has thousands, and "All" must not read them. */
  jobs: 50,
  /** Jobs of an index in a query that reads little of each: their runs, their names, or their SLOs. */
  indexedJobs: 1_000,
  /** Runs of one job in one query. */
  runs: 10_000,
  /** Characters of a user's pattern. */
  patternLength: 2_000,
} as const;

/** Series of one artifact, or of one metric before its strays are dropped. A filter may bring them within the limit. */
export const MOST_HELD_SERIES = 5 * LIMITS.series;

/** Refuses a count past its limit, with a sentence such as "The file has more than the limit of 200,000 rows." */
export function checkLimit(count: number, limit: number, opening: string, things: string): void {
  if (count > limit) {
    throw new UserError(`${opening} more than the limit of ${limit.toLocaleString('en-US')} ${things}.`);
  }
}
