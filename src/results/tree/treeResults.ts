/** Results straight from where the tests left them: Prow's layout, or plain report folders. */
import type { Run } from '../../model/run';
import { MIB } from '../../model/units';
import { joinPath, type Listing, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
import { runsWithin, type ReadContext, type Results, type RunWindow } from '../results';
import type { Store } from '../store';
import { artifactReader, READER_VERSION } from './artifactReader';
import { findJobs } from './findJobs';
import { buildIds } from './layout';
import { openBuild, type Build } from './openBuild';
import { openBuilds } from './openBuilds';
import { openPlainFolder, type PlainFolder } from './openPlainFolder';
import type { Tree } from './findResultFiles';
import { warnOfSkipped } from './warnOfSkipped';
import { troubleFrom, warningsAbout } from './resultFile';
import { runRecordSchema, type RunRecord } from './runRecord';

export interface TreeOptions {
  store?: Store;
  /** The bound on parsed artifacts in memory. */
  cacheBytes?: number;
}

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
  const artifactsOf = new WeakMap<Run, RunRecord['artifacts']>();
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

  async function openJob(place: PlainFolder, window: RunWindow, context: ReadContext): Promise<RunRecord[]> {
    const ids = await buildIds(storage, place.folder, context.signal);
    if (ids.length === 0) {
      return openPlainFolder(tree, place, context);
    }
    await warnOfSkipped(storage, place.folder, ids, context);
    return openBuilds(ids, window, (id) =>
      tryBuild({ job: place.job, id, folder: joinPath(place.folder, id) }, context)
    );
  }

  return {
    address: storage.address,

    jobs: async (context) => (await jobFolders(context)).map(({ job }) => job).sort(),

    async runs(job, window, context) {
      const place = (await jobFolders(context)).find((candidate) => candidate.job === job);
      const records = place ? await openJob(place, window, context) : [];
      const runs = runsWithin(
        records.map(({ run }) => run),
        window
      );
      const chosen = new Set(runs);
      for (const { run, artifacts, warnings } of records.filter(({ run }) => chosen.has(run))) {
        artifactsOf.set(run, artifacts);
        warnings.forEach((warning) => context.warn(warning));
      }
      return runs;
    },

    async tables(run, metric, context) {
      const files = (artifactsOf.get(run) ?? []).filter((artifact) => artifact.metric === metric);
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
