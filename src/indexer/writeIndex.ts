/** Writes and refreshes an index. A pass that dies at any point leaves the last published state, and some unused files. */
import pRetry from 'p-retry';
import * as z from 'zod';
import { UserError, type Warning } from '../model/problems';
import type { Settings } from '../model/settings';
import { createEngine, type Engine } from '../series/engine';
import { assertJobExists, resolveJobs } from '../series/jobs';
import {
  FORMAT_VERSION,
  JOBS_FOLDER,
  ROOT_MANIFEST,
  rootManifestSchema,
  safeName,
  type RootManifest,
} from '../results/index/format';
import { NewerFormat, readManifest } from '../results/index/indexFiles';
import { openSource } from '../node/openSource';
import type { StorageOptions } from '../node/openStorage';
import { IndexFolder, IndexWriteError } from './indexFolder';
import { indexJob, type JobIndexing, type JobSummary } from './indexJob';
import { Overtaken } from './jobPublisher';

export interface IndexOptions extends StorageOptions, Pick<JobIndexing, 'signal' | 'verify' | 'onProgress'> {
  /** Names or aliases; none means every job. */
  jobs?: string[];
}

export interface IndexSummary {
  jobs: Array<Omit<JobSummary, 'warnings'>>;
  /** Jobs that could not be brought up to date. They keep what they had. */
  failures: Array<{ job: string; message: string }>;
  warnings: Warning[];
}

/** Each artifact is read once, so only the small ones that had to be opened to learn their metric are worth keeping. */
const CACHE_BYTES = 256 * 1024;

/** Indexes a SOURCE into the directory `out`, under the settings' naming rules. */
export async function writeIndex(
  source: string,
  out: string,
  settings: Settings,
  options: IndexOptions = {}
): Promise<IndexSummary> {
  const engine = createEngine(
    await openSource(source, { endpoint: options.endpoint, readers: settings.readers, cacheBytes: CACHE_BYTES }),
    settings
  );
  const folder = new IndexFolder(out);
  const summary: IndexSummary = { jobs: [], failures: [], warnings: [] };
  const jobs = await jobsToIndex(engine, folder, options);
  await publishRoot(folder);
  for (const job of jobs) {
    try {
      const attempt = () => indexJob(job, { ...options, source: engine.results, namer: engine.namer, folder });
      const shouldRetry = ({ error }: { error: Error }) => error instanceof Overtaken;
      const { warnings, ...counts } = await pRetry(attempt, {
        retries: 20,
        factor: 1,
        minTimeout: 200,
        randomize: true,
        shouldRetry,
      });
      summary.jobs.push(counts);
      summary.warnings.push(...warnings);
      await publishRoot(folder);
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof IndexWriteError) {
        throw error;
      }
      summary.failures.push({ job, message: error.message });
    }
  }
  return summary;
}

/** Jobs that only the index still has are included: their rollups must follow the naming rules too. */
async function jobsToIndex(
  engine: Engine,
  folder: IndexFolder,
  { jobs = [], signal }: IndexOptions
): Promise<string[]> {
  const context = { signal, warn: () => undefined };
  const existing = [...new Set([...(await engine.results.jobs(context)), ...(await indexedJobs(folder))])].sort();
  if (jobs.length === 0) {
    return existing;
  }
  const wanted = await resolveJobs(engine, jobs, context);
  for (const job of wanted.filter(({ sources }) => !sources.some((name) => existing.includes(name)))) {
    await assertJobExists(engine, job, context);
  }
  return existing.filter((name) => wanted.some(({ sources }) => sources.includes(name)));
}

async function indexedJobs({ storage }: IndexFolder): Promise<string[]> {
  const jobs: string[] = [];
  for (const name of (await storage.list(JOBS_FOLDER)).folders) {
    const { files } = await storage.list(`${JOBS_FOLDER}/${name}`);
    const path = `${JOBS_FOLDER}/${name}/manifest.json`;
    if (files.some((file) => file.name === 'manifest.json')) {
      // A folder has its job's name, unless that name was unsafe in a path.
      const job =
        safeName(name) === name ? name : (await readManifest(storage, path, z.object({ job: z.string() })))?.job;
      jobs.push(job ?? name);
    }
  }
  return jobs.sort();
}

/** The root manifest only lists the job folders, so any indexer can make it again, whatever state it is in. */
function publishRoot(folder: IndexFolder): Promise<void> {
  return folder.locked(ROOT_MANIFEST, async () => {
    const current = await readManifest(folder.storage, ROOT_MANIFEST, rootManifestSchema).catch((error: unknown) =>
      error instanceof NewerFormat ? Promise.reject(error) : undefined
    );
    const root: RootManifest = { version: FORMAT_VERSION, jobs: await indexedJobs(folder) };
    if (JSON.stringify(current) !== JSON.stringify(root)) {
      await folder.replace(ROOT_MANIFEST, JSON.stringify(root));
    }
  });
}
