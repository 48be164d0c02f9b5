/** Results from what `perftrends index` wrote. It needs only whole-file reads, so any static host will do. */
import { sum } from 'd3-array';
import { UserError, warningsOfRun, type Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import { withoutSecrets } from '../../model/secrets';
import type { Table } from '../../model/table';
import { MIB } from '../../model/units';
import { StorageError, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
import { runsWithin, type ReadContext, type Results, type RunWindow } from '../results';
import {
  isPruned,
  jobManifestSchema,
  jobPaths,
  JOBS_FOLDER,
  rawPath,
  ROOT_MANIFEST,
  rootManifestSchema,
  safeName,
  type JobManifest,
  type RootManifest,
  type Segment,
} from './format';
import { isMissing, parseIndexFile, readManifest, readSegment } from './indexFiles';
import { indexRollups, type Place } from './indexRollups';
import { published, type Published } from './published';
import { readRawFile, type RawFile } from './readParquet';

/** A larger cache saves a dashboard downloads on a redraw, and costs its page memory. */
const CACHE_BYTES = 64 * MIB;

/** `rootBytes` spare a request, where the root manifest was just read to learn that this is an index. */
export function indexResults(storage: Storage, rootBytes?: Uint8Array): Results & Published {
  const openedAt = performance.now();
  const roots = new Cache<RootManifest>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: FRESH_FOR_MS });
  const rootOf = async (signal?: AbortSignal) =>
    rootBytes && performance.now() - openedAt < FRESH_FOR_MS
      ? parseIndexFile(rootBytes, ROOT_MANIFEST, rootManifestSchema)
      : roots.get('', (shared) => readRoot(storage, shared), signal);
  const jobLists = new Cache<string[]>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: FRESH_FOR_MS });
  const manifests = new Cache<{ manifest?: JobManifest }>({
    maxBytes: CACHE_BYTES / 2,
    bytesOf: ({ manifest }) => (manifest ? bytesOfSegment(manifest.head) : 0),
    lifeMs: FRESH_FOR_MS,
  });
  const segments = new Cache<Segment>({ maxBytes: CACHE_BYTES, bytesOf: bytesOfSegment });
  const rawFiles = new Cache<RawFile>({ maxBytes: CACHE_BYTES, bytesOf: ({ bytes }) => bytes });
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

  /** A run mostly lies right after the one before it, and then needs no search. */
  async function placesOf(runs: Run[], context: ReadContext): Promise<Place[]> {
    const places: Place[] = [];
    for (const run of runs) {
      const last = places.at(-1);
      const next = last?.segment.runs[last.position + 1];
      const follows = last && next?.id === run.id && next.job === run.job;
      places.push(follows ? { segment: last.segment, position: last.position + 1 } : await placeOf(run, context));
    }
    return places;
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
    // Earlier releases stored metadata as it came.
    return runs.map(withoutSecrets);
  }

  async function tablesOf(run: Run, metric: string, context: ReadContext, mayRetry = true): Promise<Table[]> {
    const { segment, position } = await placeOf(run, context);
    const entry = segment.metrics.find(({ name }) => name === metric);
    warningsOfRun(entry?.warnings ?? [], run.id).forEach((warning) => context.warn(warning));
    const path = entry && rawPath(jobPaths(run.job), segment, entry, position);
    if (!path) {
      if (entry && isPruned(entry, segment, position)) {
        context.warn({
          message: `The index no longer has the raw rows of some runs of ${metric}, which this answer needs. They are left out.`,
        });
      }
      return [];
    }
    try {
      return (await rawFiles.get(path, (shared) => readRawFile(storage, path, shared), context.signal)).tablesOf(
        run.id
      );
    } catch (error) {
      if (!(error instanceof UserError)) {
        throw error;
      }
      // The indexer removes a raw file as soon as a newer manifest has its rows in another.
      if (isMissing(error) && mayRetry) {
        manifests.forget(run.job);
        return tablesOf(run, metric, context, false);
      }
      context.warn({ message: `Run ${run.id}, ${path}: ${error.message}`, run: run.id, file: path, transient: true });
      return [];
    }
  }

  const { shardedJobs, ...beside } = published(storage, rootOf);
  const listJobs = async (signal?: AbortSignal) =>
    findJobs(storage, [...(await rootOf(signal)).jobs, ...(await shardedJobs(signal))], signal);

  return {
    ...beside,
    address: storage.address,
    rollups: indexRollups(storage, placesOf),

    jobs: ({ signal }) => jobLists.get('', listJobs, signal),

    async runs(job, window, context) {
      const { manifest } = await manifestOf(job, context.signal);
      if (!manifest && (await rootOf(context.signal)).jobs.includes(job)) {
        throw new UserError(`The index file ${jobPaths(job).manifest} is missing. "perftrends index" rebuilds it.`);
      }
      return manifest?.job === job ? runsOf(manifest, window, context) : [];
    },

    tables: (run, metric, context) => tablesOf(run, metric, context),
  };
}

export async function readRoot(storage: Storage, signal?: AbortSignal): Promise<RootManifest> {
  const root = await readManifest(storage, ROOT_MANIFEST, rootManifestSchema, signal);
  if (!root) {
    throw new UserError(`${storage.address} holds no index: there is no ${ROOT_MANIFEST}.`);
  }
  return root;
}

/**
 * Indexers on several machines each publish a root manifest with their own jobs, so the folders count too, where the
 * host lists them.
 */
async function findJobs(storage: Storage, named: string[], signal?: AbortSignal): Promise<string[]> {
  const folders = await storage.list(JOBS_FOLDER, signal).then(
    (listing) => listing.folders,
    (error: unknown) => (error instanceof StorageError ? [] : Promise.reject(error))
  );
  return [...new Set([...named, ...folders.filter((folder) => safeName(folder) === folder)])].sort();
}

// Estimates of parsed sizes: too low overfills the caches, too high wastes them.
const BYTES_PER_RUN = 2_000;
const BYTES_PER_SERIES = 400;

function bytesOfSegment({ runs, metrics }: Segment): number {
  return runs.length * BYTES_PER_RUN + sum(metrics, ({ series }) => series.length) * BYTES_PER_SERIES;
}
