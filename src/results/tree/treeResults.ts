/** Results straight from where the tests left them: Prow's layout, or plain report folders. */
import { LRUCache } from 'lru-cache';
import type { Run } from '../../model/run';
import { MIB } from '../../model/units';
import { joinPath, type Listing, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
import { EVERY_RUN, runsWithin, type ReadContext, type Results, type RunWindow } from '../results';
import type { Store } from '../store';
import { artifactReader, READER_VERSION } from './artifactReader';
import { findJobs } from './findJobs';
import type { Tree } from './findResultFiles';
import { buildIds, warnOfSkipped } from './layout';
import { openBuild, type Build } from './openBuild';
import { openBuilds } from './openBuilds';
import { openPlainFolder, type PlainFolder } from './openPlainFolder';
import { troubleFrom, warningsAbout } from './resultFile';
import { runRecordSchema, type RunRecord } from './runRecord';

export interface TreeOptions {
  store?: Store;
  /** The bound on parsed artifacts in memory. */
  cacheBytes?: number;
}

/** Each takes some 200 bytes. A run that falls out is listed again. */
const LISTED_ARTIFACTS = 100_000;

export function treeResults(source: Storage, { store, cacheBytes = 96 * MIB }: TreeOptions = {}): Results {
  const storage = withSharedListings(source);
  const tree: Tree = { storage, read: artifactReader(storage, cacheBytes, store) };
  const layout = new Cache<PlainFolder[]>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: FRESH_FOR_MS });
  const builds = new Cache<RunRecord>({
    maxBytes: cacheBytes / 4,
    bytesOf: (record) => JSON.stringify(record).length,
    keep: ({ run }) => run.final === true,
    lasting: store && { store, schema: runRecordSchema },
  });
  const listed = new LRUCache<string, RunRecord['artifacts']>({
    maxSize: LISTED_ARTIFACTS,
    sizeCalculation: ({ length }) => length + 1,
  });
  const jobFolders = ({ signal }: ReadContext) => layout.get('', (shared) => findJobs(tree, shared), signal);

  async function tryBuild(build: Build, context: ReadContext): Promise<RunRecord | undefined> {
    const key = JSON.stringify(['build', READER_VERSION, storage.address, build.folder]);
    try {
      return await builds.get(key, (shared) => openBuild(tree, build, shared), context.signal);
    } catch (error) {
      const folder = { folder: '', name: build.folder };
      warningsAbout(folder, build.id, troubleFrom(error, folder)).forEach((warning) => context.warn(warning));
      return undefined;
    }
  }

  async function openJob(job: string, window: RunWindow, context: ReadContext, only?: string): Promise<RunRecord[]> {
    const place = (await jobFolders(context)).find((candidate) => candidate.job === job);
    const records = place ? await openPlace(place, window, context, only) : [];
    records.forEach(({ run, artifacts }) => listed.set(keyOf(run), artifacts));
    return records;
  }

  async function artifactsOf(run: Run, { signal }: ReadContext): Promise<RunRecord['artifacts']> {
    const reopen = () => openJob(run.job, EVERY_RUN, { signal, warn: () => undefined }, run.id);
    return listed.get(keyOf(run)) ?? (await reopen()).find((record) => record.run.id === run.id)?.artifacts ?? [];
  }

  async function openPlace(place: PlainFolder, window: RunWindow, context: ReadContext, only?: string) {
    const ids = await buildIds(storage, place.folder, context.signal);
    if (ids.length === 0) {
      return openPlainFolder(tree, place, context);
    }
    await warnOfSkipped(storage, place.folder, ids, context);
    return openBuilds(only ? [only] : ids, window, (id) =>
      tryBuild({ job: place.job, id, folder: joinPath(place.folder, id) }, context)
    );
  }

  return {
    address: storage.address,

    jobs: async (context) => (await jobFolders(context)).map(({ job }) => job).sort(),

    async runs(job, window, context) {
      const records = await openJob(job, window, context);
      const runs = runsWithin(
        records.map(({ run }) => run),
        window
      );
      const chosen = new Set(runs);
      for (const { warnings } of records.filter(({ run }) => chosen.has(run))) {
        warnings.forEach((warning) => context.warn(warning));
      }
      return runs;
    },

    async tables(run, metric, context) {
      const files = (await artifactsOf(run, context)).filter((artifact) => artifact.metric === metric);
      const perFile = await Promise.all(
        files.map(async ({ file }) => {
          const content = await tree.read(file, context.signal);
          warningsAbout(file, run.id, content).forEach((warning) => context.warn(warning));
          return content.tables;
        })
      );
      return perFile.flat();
    },
  };
}

function keyOf({ job, id }: Run): string {
  return `${job}\0${id}`;
}

const BYTES_PER_ENTRY = 200;

function withSharedListings(storage: Storage): Storage {
  const listings = new Cache<Listing>({
    maxBytes: 8 * MIB,
    bytesOf: ({ folders, files }) => (folders.length + files.length) * BYTES_PER_ENTRY,
    lifeMs: FRESH_FOR_MS,
  });
  return {
    address: storage.address,
    list: (folder, signal) => listings.get(folder, (shared) => storage.list(folder, shared), signal),
    read: (file, signal) => storage.read(file, signal),
  };
}
