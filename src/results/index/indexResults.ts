/** Results from what `perftrends index` wrote. It needs only whole-file reads, so any static host will do. */
import { sum } from 'd3-array';
import { UserError, warningsOfRun } from '../../model/problems';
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
import { readRawFile } from './readRawFile';

const MIB = 1024 * 1024;

export function indexResults(storage: Storage): Results {
  const jobLists = new Cache<string[]>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: FRESH_FOR_MS });
  const manifests = new Cache<{ manifest?: JobManifest }>({
    maxBytes: 32 * MIB,
    bytesOf: ({ manifest }) => (manifest ? bytesOfSegment(manifest.head) : 0),
    lifeMs: FRESH_FOR_MS,
  });
  const segments = new Cache<Segment>({ maxBytes: 64 * MIB, bytesOf: bytesOfSegment });
  const rawFiles = new Cache<Table[]>({ maxBytes: 64 * MIB, bytesOf: (tables) => sum(tables, bytesOfTable) });
  const places = new WeakMap<Run, Place>();

  function placeOf(run: Run): Place {
    const place = places.get(run);
    if (!place) {
      throw new Error(`Run ${run.id} did not come from this index`);
    }
    return place;
  }

  /** Loads segments newest first, until no further one could hold a wanted run. */
  async function runsOf(
    { job, head, sealed }: JobManifest,
    window: RunWindow,
    { signal }: ReadContext
  ): Promise<Run[]> {
    let runs: Run[] = [];
    const take = (segment: Segment) => {
      segment.runs.forEach((run, position) => places.set(run, { segment, position }));
      runs = runsWithin([...runs, ...segment.runs], window);
    };
    take(head);
    const overlapping = sealed.filter(({ from, to }) => from <= window.to && to >= window.from);
    for (const { digest, to } of overlapping.sort((a, b) => b.to - a.to)) {
      if (runs.length >= window.limit && to < runs[0].start) {
        break;
      }
      take(await segments.get(digest, (shared) => readSegment(storage, job, digest, shared), signal));
    }
    return runs;
  }

  return {
    address: storage.address,
    rollups: indexRollups(storage, placeOf),

    jobs: ({ signal }) => jobLists.get('', (shared) => findJobs(storage, shared), signal),

    async runs(job, window, context) {
      const load = async (shared: AbortSignal) => ({
        manifest: await readManifest(storage, jobPaths(job).manifest, jobManifestSchema, shared),
      });
      const { manifest } = await manifests.get(job, load, context.signal);
      if (manifest?.job !== job) {
        return [];
      }
      const runs = await runsOf(manifest, window, context);
      const ofRuns = runs.flatMap((run) => warningsOfRun(placeOf(run).segment.warnings, run.id));
      [...manifest.warnings, ...ofRuns].forEach((warning) => context.warn(warning));
      return runs;
    },

    async tables(run, metric, context) {
      const { segment, position } = placeOf(run);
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

const BYTES_PER_RUN = 2_000;
const BYTES_PER_SERIES = 400;

function bytesOfSegment({ runs, metrics }: Segment): number {
  return runs.length * BYTES_PER_RUN + sum(metrics, ({ series }) => series.length) * BYTES_PER_SERIES;
}
