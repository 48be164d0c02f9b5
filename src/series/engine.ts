/**
 * The engine answers queries, for panels, the command line and alerts alike. Each kind of query is one function of
 * `(engine, query, scope)`; all of them get their numbers from `loadSeries.ts`.
 */
import { LRUCache } from 'lru-cache';
import type { AlertSettings } from '../model/config';
import type { Decision } from '../model/decision';
import type { Warning } from '../model/problems';
import type { Repository } from '../model/repository';
import type { Settings } from '../model/settings';
import { compileWatches, type Watches } from '../model/watches';
import { createNamer, type Namer } from '../names/namer';
import type { Published } from '../results/index/published';
import type { ReadContext, Results } from '../results/results';
import type { FoldedValue } from './rollUp';

/** About 30 MB. More spares a redraw of a larger chart its folding. */
const REMEMBERED_VALUES = 300_000;

export interface Engine {
  results: Results & Published;
  /** In place of the published ones. */
  decisions?: Decision[];
  repository?: Repository;
  /** A config file has `alerts`, which a data source lacks. */
  settings: Settings & { alerts?: Partial<AlertSettings> };
  namer: Namer;
  watches: Watches;
  /** Runs of a raw tree, named and folded, so that a redraw need not do it again. */
  folded: LRUCache<string, FoldedValue[]>;
}

export function createEngine(results: Results, settings: Engine['settings']): Engine {
  return {
    results,
    settings,
    namer: createNamer(settings.namingRules),
    watches: compileWatches(settings.alerts?.watches),
    folded: new LRUCache({ maxSize: REMEMBERED_VALUES, sizeCalculation: (values) => values.length + 1 }),
  };
}

export interface Progress {
  /** Counted in runs of a metric. */
  done: number;
  total: number;
}

/** What is asked beside the saved query. Times are epoch milliseconds. */
export interface QueryScope {
  from?: number;
  to?: number;
  /** Beside those of the settings. */
  splitBy?: string[];
  /** The query keeps little of each job, and so may take more jobs of an index. */
  isLight?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface Answer {
  warnings: Warning[];
}

/** A `QueryScope` while its query is being answered. */
export interface QueryContext extends QueryScope, ReadContext {
  /** So far, each once. */
  warnings(): Warning[];
}

export function createContext(scope: QueryScope): QueryContext {
  const warnings = new Map<string, Warning>();
  return {
    ...scope,
    warn: (warning) => void warnings.set(warning.message, warning),
    // Downloads end in any order; the answer should not depend on it.
    warnings: () => [...warnings.keys()].sort().flatMap((message) => warnings.get(message) ?? []),
  };
}
