/** Results straight from where the tests left them: Prow's layout, or plain report folders. */
import { groups, sum } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { withStepsNamed } from '../../formats/kubeBurner/steps';
import { isProfile } from '../../model/profile';
import type { Run } from '../../model/run';
import type { ReaderSetting } from '../../model/readerSetting';
import { MIB } from '../../model/units';
import { joinPath, type Listing, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
import { EVERY_RUN, runsWithin, type ReadContext, type Results, type RunWindow } from '../results';
import type { Store } from '../store';
import { artifactReader } from './artifactReader';
import { followed, linkedBuilds } from './buildLinks';
import { findJobs, type Layout } from './findJobs';
import type { Tree } from './findResultFiles';
import { buildIds, isNumber, otherBuilds, type JobPlace } from './layout';
import { openBuild, statedStart, stateOfBuild, type Build } from './openBuild';
import { openBuilds } from './openBuilds';
import { openPlainFolder } from './openPlainFolder';
import { readProfiles } from './readProfiles';
import { troubleFrom, TRUSTED_FOR_MS, warningsAbout } from './resultFile';
import { runRecordSchema, type RunRecord } from './runRecord';

export interface TreeOptions {
  readers?: ReaderSetting[];
  /** Makes this file at the storage's root the whole source: one job. */
  onlyFile?: string;
  /** Makes this folder of Prow's links the whole source. The storage's root is then `pr-logs`. */
  onlyLinks?: string;
  /** How long the list of jobs is kept. */
  jobsLifeMs?: number;
  store?: Store;
  /** The bound on parsed artifacts in memory. */
  cacheBytes?: number;
  /** For a pass of the indexer, which asks for each run and table once, so that keeping them would only cost. */
  readsOnce?: boolean;
}

/** What a file takes in a listing, or in a run's record. */
const BYTES_PER_ENTRY = 200;
/** A run that falls out is listed again. */
const LISTED_ARTIFACTS = 100_000;

export function treeResults(source: Storage, options: TreeOptions = {}): Results {
  const { readers = [], onlyFile, onlyLinks, jobsLifeMs = FRESH_FOR_MS, store, readsOnce } = options;
  // A pass keeps only the small files that had to be opened to learn their metric.
  const { cacheBytes = readsOnce ? MIB / 4 : 96 * MIB } = options;
  const storage = withSharedListings(source);
  const reader = artifactReader(storage, readers, cacheBytes, store);
  const [open, read] = readsOnce ? [openOnce, reader.readOnce] : [openUnlessKnown, reader.read];
  const tree: Tree = { storage, reader, onlyFile, onlyLinks };
  const layout = new Cache<Layout>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: readsOnce ? undefined : jobsLifeMs });
  const builds = new Cache<RunRecord>({
    maxBytes: cacheBytes / 4,
    bytesOf: ({ run, artifacts }) => JSON.stringify(run).length + artifacts.length * BYTES_PER_ENTRY,
    keep: ({ run }) => run.final === true,
    lasting: store && { store, schema: runRecordSchema },
  });
  const located = new Cache<Build & { state: string }>({ maxBytes: MIB, bytesOf: () => 1, lifeMs: TRUSTED_FOR_MS });
  const listed = new LRUCache<string, RunRecord['artifacts']>({
    maxSize: LISTED_ARTIFACTS,
    sizeCalculation: ({ length }) => length + 1,
  });
  const layoutOf = ({ signal }: ReadContext) => layout.get('', (shared) => findJobs(tree, shared), signal);
  const placeOf = async (job: string, context: ReadContext) =>
    (await layoutOf(context)).places.find((place) => place.job === job);

  async function buildsOfJob(job: string, context: ReadContext): Promise<Build[]> {
    const place = await placeOf(job, context);
    return place ? buildsOf(storage, place, context) : [];
  }

  async function locate(given: Build, signal?: AbortSignal) {
    const build = await followed(storage, given, signal);
    return { ...build, state: await stateOfBuild(storage, build.folder, signal) };
  }

  async function openUnlessKnown(build: Build, signal?: AbortSignal): Promise<RunRecord> {
    const key = JSON.stringify(['build', reader.fingerprint, storage.address, build.folder, build.job, build.id]);
    const own = await located.get(key, (shared) => locate(build, shared), signal);
    return builds.get(key + own.state, (shared) => openBuild(tree, own, shared), signal);
  }

  async function openOnce(build: Build, signal?: AbortSignal): Promise<RunRecord> {
    return openBuild({ ...tree, storage: source }, await followed(source, build, signal), signal);
  }

  async function tryBuild(build: Build, context: ReadContext): Promise<RunRecord | undefined> {
    try {
      return await open(build, context.signal);
    } catch (error) {
      const folder = { folder: '', name: build.folder };
      warningsAbout(folder, build.id, troubleFrom(error, folder)).forEach((warning) => context.warn(warning));
      return undefined;
    }
  }

  async function openJob(job: string, window: RunWindow, context: ReadContext, only?: string): Promise<RunRecord[]> {
    const place = await placeOf(job, context);
    const records = place ? await openPlace(place, window, context, only) : [];
    records.forEach(({ run, artifacts }) => listed.set(keyOf(run), artifacts));
    return records;
  }

  async function artifactsOf(run: Run, { signal }: ReadContext): Promise<RunRecord['artifacts']> {
    const reopen = () => openJob(run.job, EVERY_RUN, { signal, warn: () => undefined }, run.id);
    return listed.get(keyOf(run)) ?? (await reopen()).find((record) => record.run.id === run.id)?.artifacts ?? [];
  }

  async function openPlace(place: JobPlace, window: RunWindow, context: ReadContext, only?: string) {
    if (place.caveat) {
      context.warn({ message: place.caveat });
    }
    const found = await buildsOf(storage, place, context);
    if (found.length === 0 && !place.pulls && !place.hasLinks) {
      return openPlainFolder(tree, place, context);
    }
    const byId = new Map(found.map((build) => [build.id, build]));
    const ids = [...byId.keys()].filter((id) => only === undefined || id === only);
    return openBuilds(ids, window, (id) => tryBuild(byId.get(id)!, context));
  }

  return {
    address: storage.address,
    reader: reader.fingerprint,

    async jobs(context) {
      const { places, warnings = [] } = await layoutOf(context);
      warnings.forEach((warning) => context.warn(warning));
      return places.map(({ job }) => job).sort();
    },

    async countRuns(job, context) {
      return (await buildsOfJob(job, context)).length || (await openJob(job, EVERY_RUN, context)).length;
    },

    async startsOf(job, ids, context) {
      const folders = new Map((await buildsOfJob(job, context)).map(({ id, folder }) => [id, folder]));
      return Promise.all(
        ids.map(async (id) => (folders.has(id) ? statedStart(storage, folders.get(id)!, context.signal) : undefined))
      );
    },

    async runs(job, window, context) {
      const records = await openJob(job, window, context);
      const warnings = new Map(records.map((record) => [record.run, record.warnings]));
      const runs = runsWithin([...warnings.keys()], window);
      runs.flatMap((run) => warnings.get(run) ?? []).forEach((warning) => context.warn(warning));
      return runs;
    },

    sizeOf(run, metric) {
      const artifacts = listed.get(keyOf(run));
      return artifacts && sum(artifacts, (each) => (each.metric === metric ? (each.file.size ?? Infinity) : 0));
    },

    async tables(run, metric, context) {
      const files = (await artifactsOf(run, context)).filter((artifact) => artifact.metric === metric);
      if (isProfile(metric)) {
        const profiles = files.map(({ file }) => file);
        return readProfiles(reader, run, metric, profiles, context);
      }
      const perFile = await Promise.all(
        files.map(async ({ file, parts, steps }) => {
          const reading = await (parts ? reader.readParts(file, parts, context.signal) : read(file, context.signal));
          const { contents } = reading;
          warningsAbout(file, run.id, reading, parts !== undefined).forEach((warning) => context.warn(warning));
          // With one metric, the file's name may have called it otherwise.
          const hasOneMetric = contents.every((each) => each.metric === contents[0].metric);
          const own = contents.filter((each) => hasOneMetric || each.metric === metric);
          return own.flatMap(({ tables }) => tables.map((table) => withStepsNamed(table, steps)));
        })
      );
      return perFile.flat();
    },
  };
}

async function buildsOf(storage: Storage, place: JobPlace, context: ReadContext): Promise<Build[]> {
  const { job, folder, pulls, runFolders, hasLinks } = place;
  if (hasLinks) {
    return linkedBuilds(storage, place, context.signal);
  }
  if (!pulls) {
    const numbered = runFolders ? [] : await buildIds(storage, folder, context.signal);
    const ids = numbered.length > 0 ? [...numbered, ...(await otherBuilds(storage, folder, context))] : [];
    return ids.map((id) => ({ job, id, folder: joinPath(folder, id) }));
  }
  const perPull = await Promise.all(
    pulls.map(async (path) => {
      const pull = path.split('/').at(-2) ?? '';
      const ids = await buildIds(storage, path, context.signal);
      return ids.map((id) => ({ job, id, folder: joinPath(path, id), ...(isNumber(pull) && { pull }) }));
    })
  );
  // Prow's ids are unique. Where each pull request counts its own builds, its number keeps them apart.
  return groups(perPull.flat(), ({ id }) => id).flatMap(([id, same]) =>
    same.length === 1 ? same : same.map((build) => ({ ...build, id: `${build.pull ?? 'batch'}/${id}` }))
  );
}

function keyOf({ job, id }: Run): string {
  return `${job}\0${id}`;
}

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
