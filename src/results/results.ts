/** Results are runs and their tables, whether they come from a raw tree, an index or perf-dash. */
import type { Warning } from '../model/problems';
import { oldestFirst, type Run } from '../model/run';
import type { Fold, SeriesId } from '../model/series';
import type { Table } from '../model/table';
import type { SampledSeries } from './sampledSeries';

/** Travels with one question. */
export interface ReadContext {
  signal?: AbortSignal;
  warn(warning: Warning): void;
}

/** Which runs are wanted: those that started within `from` and `to` and pass `accept`, or the newest `limit` of them. */
export interface RunWindow {
  from: number;
  to: number;
  limit: number;
  accept(run: Run): boolean;
  /** The metrics that will be read, for a source that knows runs only through its metrics. */
  metrics?: string[];
  /** Runs that the caller has already. A source may leave them out without opening them. */
  known?: Pick<ReadonlySet<string>, 'has'>;
}

export const EVERY_RUN: RunWindow = { from: -Infinity, to: Infinity, limit: Infinity, accept: () => true };

/** The runs that a window asks for, oldest first. */
export function runsWithin(runs: Run[], { from, to, limit, accept }: RunWindow): Run[] {
  const matching = runs.filter((run) => run.start >= from && run.start <= to && accept(run));
  return matching.sort(oldestFirst).slice(Math.max(0, matching.length - limit));
}

/** Series that were named and folded ahead of time. */
export interface Rollups {
  /** False when these runs were rolled up under other naming rules. */
  match(runs: Run[], namingFingerprint: string, context: ReadContext): Promise<boolean>;
  /** The runs whose results of the metric are no longer there in that form, since their raw rows were pruned. */
  lostRuns(runs: Run[], metric: string, form: 'rollups' | 'raw rows', context: ReadContext): Promise<Run[]>;
  /** The series that have a number in at least one of the runs, or in at least two. Reads no data file. */
  series(runs: Run[], metric: string, context: ReadContext, inAtLeast?: 1 | 2): Promise<SeriesId[]>;
  samples(runs: Run[], metric: string, wanted: SeriesId[], fold: Fold, context: ReadContext): Promise<SampledSeries[]>;
}

export interface Results {
  readonly address: string;
  /** Of a local source: its path without links, which is the same however the address was written. */
  readonly realPath?: string;
  /** Changes whenever the same files would give other runs or tables, so that an indexer reads them again. */
  readonly reader?: string;
  jobs(context: ReadContext): Promise<string[]>;
  /** Without opening them, where the layout allows. */
  countRuns?(job: string, context: ReadContext): Promise<number>;
  /** What these builds now say of their start, at the cost of one small file each; nothing where one does not say. */
  startsOf?(job: string, ids: string[], context: ReadContext): Promise<Array<number | undefined>>;
  /** Oldest first. */
  runs(job: string, window: RunWindow, context: ReadContext): Promise<Run[]>;
  /** The raw tables of a run that `runs` gave. An unreadable artifact is a warning, and is left out. */
  tables(run: Run, metric: string, context: ReadContext): Promise<Table[]>;
  /** The bytes of the files that `tables` would read, where that is known without asking. */
  sizeOf?(run: Run, metric: string): number | undefined;
  readonly rollups?: Rollups;
  /** Of a source that knows results at second hand: the same, under the names that their files have in an index. */
  importInto?(target: ImportTarget, signal?: AbortSignal): Promise<Import>;
}

/** A source that has no runs yet. */
export function noResults(address: string, jobs: string[] = []): Results {
  return { address, jobs: async () => jobs, runs: async () => [], tables: async () => [] };
}

/** The index that is to take another tool's history. */
export interface ImportTarget {
  /** Whether the tool's job `name` belongs under `job`. */
  joins(name: string, job: string): boolean;
  runs(job: string): Promise<Run[]>;
}

export interface Import extends Results {
  /** From the tool's name for a job to the one that it gets. */
  renamed: Map<string, string>;
}
