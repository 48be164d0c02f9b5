import type { Warning } from '../model/problems';
import type { Pruned } from '../model/retention';
import type { Namer } from '../names/namer';
import type { JobPaths } from '../results/index/format';
import type { Results } from '../results/results';
import type { IndexFolder } from './indexFolder';
import type { StoredJob } from './list/storedJob';

/** What the steps of a pass need to know about the job that they work on. */
export interface Indexing {
  /** Absent where the index is only kept in order. */
  source?: Results;
  folder: IndexFolder;
  paths: JobPaths;
  namer: Namer;
  /** As the pass found it. */
  stored: StoredJob;
  pruned: Pruned;
  signal?: AbortSignal;
  warn(warning: Warning): void;
  /** Called for each run of a metric that was read from the source. */
  onRead(): void;
}

/** What listing needs, before the job has been read. */
export interface Search extends Pick<Indexing, 'folder' | 'source' | 'namer' | 'signal'> {
  /** Looks for damage in every file, and takes no run as settled. */
  verify?: boolean;
  /** Runs that began before these times are dropped, or keep only their rollups. */
  cutoffs?: Pruned;
}
