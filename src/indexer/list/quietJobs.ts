/** Lets a pass skip the segments of a job in which nothing has changed, so that an idle cycle does not grow with history. */
import { LRUCache } from 'lru-cache';
import { fingerprint } from '../../model/fingerprint';
import { HOUR_MS } from '../../model/units';
import { jobPaths } from '../../results/index/format';
import type { Search } from '../indexing';
import type { Outline } from './sourceRuns';

/** A whole pass is due after this long, since runs settle and unused files expire with time alone. */
const known = new LRUCache<string, { stamp: string; outline: Outline }>({ max: 10_000, ttl: 3 * HOUR_MS });

/** Call it before reading the job. `quiet` is there if the job's files, the source and the rules are as they were. */
export function recall(job: string, { folder, source, namer, verify }: Search) {
  const files = folder.filesIn(jobPaths(job).folder).map((file) => [file, folder.stampOf(file)]);
  const stamp = fingerprint([source?.address, source?.reader, namer.fingerprint, files]);
  const key = JSON.stringify([folder.root, job]);
  const before = known.get(key);
  return {
    quiet: !verify && before?.stamp === stamp ? before.outline : undefined,
    remember: (outline: Outline) => void (verify || known.set(key, { stamp, outline })),
  };
}
