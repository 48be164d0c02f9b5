import { compareText, labelValue, type Labels } from './labels';
import { DAY_MS } from './units';

export const RUN_RESULTS = ['success', 'failure', 'aborted', 'running', 'unknown'] as const;
export type RunResult = (typeof RUN_RESULTS)[number];

/** One execution of a job. Times are epoch milliseconds. */
export interface Run {
  /** The job's name in the source, never an alias. */
  job: string;
  /** Always text: Prow's ids do not fit a JavaScript number. */
  id: string;
  start: number;
  end?: number;
  /** Only for a late run of an old commit: a time just before the first run of a later commit. */
  orderedAt?: number;
  result: RunResult;
  commit?: string;
  /** The repository that `commit` belongs to, as `owner/name`. */
  repo?: string;
  version?: string;
  /** The run's page, where the source knows one. */
  link?: string;
  /** Whatever else the run records, nested keys joined by dots. */
  metadata: Labels;
  /** The metrics that it left artifacts for. */
  metrics: string[];
  /** Changes whenever the run's files do, so that anything derived from them can be cached under it. */
  revision: string;
  /** Digests of its files, where its id is made from them and so changes when the earliest comes or goes. */
  files?: string[];
  /**
   * What the run states of its date and commit, where its id is only a place that the next run may be written to. An
   * index tells a later run in one place from the first by `@` and an edition at the end of its id.
   */
  edition?: string;
  /** Finished and read whole: it need never be looked at again. */
  final?: boolean;
}

export const hasFailed = ({ result }: Run) => result === 'failure' || result === 'aborted';

/** The id that the source gave a run. */
export function idInSource({ id, edition }: Pick<Run, 'id' | 'edition'>): string {
  return edition && id.endsWith(`@${edition}`) ? id.slice(0, -edition.length - 1) : id;
}

/** What answers say of a run. */
export type RunRef = Pick<Run, 'id' | 'start' | 'end' | 'commit' | 'repo' | 'version' | 'link' | 'orderedAt'>;

/** Starts the keys of metadata in which a run's results state a series' limit. */
export const STATED_LIMIT = 'limit.';

export const limitKeyOf = (labels: Labels) =>
  `${STATED_LIMIT}${labelValue(labels, 'Test')}.${labelValue(labels, 'Name')}`;

/** A run's place in its job's history, as a time. */
export const orderOf = ({ start, orderedAt }: Pick<Run, 'start' | 'orderedAt'>) => orderedAt ?? start;

/** Starts the revision of a run that an index took from another tool. The run's own files know better. */
export const IMPORTED = 'imported ';

export function isImported({ revision }: Run): boolean {
  return revision.startsWith(IMPORTED);
}

/** Orders counters as numbers (`9` before `10`) and build ids without losing digits. */
export function compareRunIds(a: string, b: string): number {
  return a.length - b.length || compareText(a, b);
}

export function oldestFirst(a: Run, b: Run): number {
  return a.start - b.start || compareRunIds(a.id, b.id);
}

const SNOWFLAKE_EPOCH_MS = 1288834974657;
const SEQUENCE_BITS = BigInt(22);

/** When Prow issued a build id. Counters (1, 2, 3…) tell no time. */
export function timeOfBuild(id: string): number | undefined {
  return /^\d{18,19}$/.test(id) ? Number(BigInt(id) >> SEQUENCE_BITS) + SNOWFLAKE_EPOCH_MS : undefined;
}

/** A named run may have left no results, or be excluded. The level then starts at the next one. */
export function findRun(id: string, runs: Run[]): Run | undefined {
  const isNumbered = (text: string) => /^\d+$/.test(text);
  const isLater = (run: Run) => isNumbered(id) && isNumbered(run.id) && compareRunIds(run.id, id) > 0;
  return runs.find((run) => run.id === id) ?? runs.find(isLater);
}

/** By more than a wrong time zone explains. */
export const isDatedAhead = ({ start }: Run) => start > Date.now() + DAY_MS;
