/** Lets a pass skip the segments of a job in which nothing has changed, so that an idle cycle does not grow with history. */
import { least } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { HOUR_MS } from '../../model/units';
import { type Pruned } from '../../model/retention';
import { jobPaths } from '../../results/index/format';
import { digestOf } from '../../results/index/indexFiles';
import type { Results } from '../../results/results';
import type { Lookout } from './findUpdates';
import type { IndexFolder } from '../indexFolder';
import type { StoredJob, StoredRun } from '../list/storedJob';

/** What a pass that had nothing to do knew of a job. */
export interface QuietJob {
  lookout: Lookout;
  runCount: number;
  pruned?: Pruned;
  /** The runs that retention would take first. */
  oldest: StoredRun[];
}

/** A whole pass is due after this long, since runs settle and unused files expire with time alone. */
const known = new LRUCache<string, QuietJob & { stamp: string }>({ max: 10_000, ttl: 3 * HOUR_MS });

/** Call it before reading the job. `quiet` is there if the job's files, the source and the rules are as they were. */
export function recall(folder: IndexFolder, job: string, source: Results, naming: string) {
  const files = folder.filesIn(jobPaths(job).folder).map((file) => [file, folder.stampOf(file)]);
  const stamp = digestOf(Buffer.from(JSON.stringify([source.address, source.reader, naming, files])));
  const key = JSON.stringify([folder.root, job]);
  const before = known.get(key);
  return {
    quiet: before?.stamp === stamp ? before : undefined,
    remember({ runs, manifest: { pruned } }: StoredJob, lookout: Lookout): void {
      const all = [...runs.values()];
      const oldest = [all, all.filter(({ archived }) => archived.length > 0)].flatMap(
        (some) => least(some, ({ run }) => run.start) ?? []
      );
      known.set(key, { stamp, lookout, runCount: runs.size, pruned, oldest });
    },
  };
}
