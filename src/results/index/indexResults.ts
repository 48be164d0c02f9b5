/** Results from what `perftrends index` wrote. It needs only whole-file reads, so any static host will do. */
import { sum } from 'd3-array';
import { UserError, warningsOfRun, type Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import { bytesOfTable, type Table } from '../../model/table';
import { StorageError, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
import { runsWithin, type ReadContext, type Results, type RunWindow } from '../results';
import {
  jobManifestSchema,
  jobPaths,
  JOBS_FOLDER,
  ROOT_MANIFEST,
  rootManifestSchema,
  safeName,
  type JobManifest,
  type Segment,
} from './format';
import { readManifest, readSegment } from './indexFiles';
import { indexRollups, type Place } from './indexRollups';
import { readRawFile } from './readParquet';

const MIB = 1024 * 1024;
/** A larger cache saves a dashboard downloads on a redraw, and costs its page memory. */
const CACHE_BYTES = 64 * MIB;

export function indexResults(storage: Storage): Results {
  const jobLists = new Cache<string[]>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: FRESH_FOR_MS });
  const manifests = new Cache<{ manifest?: JobManifest }>({
    maxBytes: CACHE_BYTES / 2,
    bytesOf: ({ manifest }) => (manifest ? bytesOfSegment(manifest.head) : 0),
    lifeMs: FRESH_FOR_MS,
  });
  const segments = new Cache<Segment>({ maxBytes: CACHE_BYTES, bytesOf: bytesOfSegment });
  const rawFiles = new Cache<Table[]>({ maxBytes: CACHE_BYTES, bytesOf: (tables) => sum(tables, bytesOfTable) });
  const manifestOf = (job: string, signal?: AbortSignal) =>
    manifests.get(
      job,
      async (shared) => ({ manifest: await readManifest(storage, jobPaths(job).manifest, jobManifestSchema, shared) }),
      signal
    );
  const segmentOf = (job: string, digest: string, signal?: AbortSignal) =>
    segments.get(digest, (shared) => readSegment(storage, job, digest, shared), signal);

  /** By a run's job, id and start alone, so that a copy of it does as well. */
  async function placeOf({ job, id, start }: Run, { signal }: ReadContext): Promise<Place> {
    const { manifest } = await manifestOf(job, signal);
    const spanning = manifest?.sealed.filter(({ from, to }) => from <= start && start <= to) ?? [];
    for (const sealed of [undefined, ...spanning]) {
      const segment = sealed ? await segmentOf(job, sealed.digest, signal) : manifest?.head;
      const position = segment?.runs.findIndex((run) => run.id === id) ?? -1;
      if (segment && position >= 0) {
        return { segment, position };
      }
    }
    throw new UserError(`The index at ${storage.address} has no run ${id} of ${job}.`);
  }

  /** Loads segments newest first, until no further one could hold a wanted run. */
  async function runsOf(
    { job, head, sealed, warnings }: JobManifest,
    window: RunWindow,
    context: ReadContext
  ): Promise<Run[]> {
    let runs: Run[] = [];
    const ofRuns: Warning[] = [];
    const take = (segment: Segment) => {
      ofRuns.push(...segment.warnings);
      runs = runsWithin([...runs, ...segment.runs], window);
    };
    take(head);
    const overlapping = sealed.filter(({ from, to }) => from <= window.to && to >= window.from);
    for (const { digest, to } of overlapping.sort((a, b) => b.to - a.to)) {
      if (runs.length >= window.limit && to < runs[0].start) {
        break;
      }
      take(await segmentOf(job, digest, context.signal));
    }
    [...warnings, ...runs.flatMap(({ id }) => warningsOfRun(ofRuns, id))].forEach((warning) => context.warn(warning));
    return runs;
  }

  return {
    address: storage.address,
    rollups: indexRollups(storage, (runs, context) => Promise.all(runs.map((run) => placeOf(run, context)))),

    jobs: ({ signal }) => jobLists.get('', (shared) => findJobs(storage, shared), signal),

    async runs(job, window, context) {
      const { manifest } = await manifestOf(job, context.signal);
      return manifest?.job === job ? runsOf(manifest, window, context) : [];
    },

    async tables(run, metric, context) {
      const { segment, position } = await placeOf(run, context);
      const entry = segment.metrics.find(({ name }) => name === metric);
      warningsOfRun(entry?.warnings ?? [], run.id).forEach((warning) => context.warn(warning));
      const digest = entry?.raw[position];
      if (!digest) {
        return [];
      }
      const path = jobPaths(run.job).raw(metric, run.id, digest);
      try {
        return await rawFiles.get(path, (shared) => readRawFile(storage, path, shared), context.signal);
      } catch (error) {
        if (!(error instanceof UserError)) {
          throw error;
        }
        context.warn({ message: `Run ${run.id}, ${path}: ${error.message}`, run: run.id, file: path, transient: true });
        return [];
      }
    },
  };
}

/**
 * Indexers on several machines each publish a root manifest with their own jobs, so the folders count too, where the
 * host lists them.
 */
async function findJobs(storage: Storage, signal: AbortSignal): Promise<string[]> {
  const root = await readManifest(storage, ROOT_MANIFEST, rootManifestSchema, signal);
  if (!root) {
    throw new UserError(`${storage.address} holds no index: there is no ${ROOT_MANIFEST}.`);
  }
  const folders = await storage.list(JOBS_FOLDER, signal).then(
    (listing) => listing.folders,
    (error: unknown) => (error instanceof StorageError ? [] : Promise.reject(error))
  );
  return [...new Set([...root.jobs, ...folders.filter((folder) => safeName(folder) === folder)])].sort();
}

// Estimates of parsed sizes: too low overfills the caches, too high wastes them.
const BYTES_PER_RUN = 2_000;
const BYTES_PER_SERIES = 400;

function bytesOfSegment({ runs, metrics }: Segment): number {
  return runs.length * BYTES_PER_RUN + sum(metrics, ({ series }) => series.length) * BYTES_PER_SERIES;
}
