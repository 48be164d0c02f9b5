/** What an index holds beside its results: each job's findings, and people's decisions. */
import { range } from 'd3-array';
import type * as z from 'zod';
import { triageSchema, type Decision } from '../../model/decision';
import { FINDINGS_VERSION, type JobFindings } from '../../model/finding';
import { MIB } from '../../model/units';
import { StorageError, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
import type { ReadContext } from '../results';
import type { RootManifest } from './format';
import { parseIndexFile } from './indexFiles';
import {
  DECISIONS_FILE,
  decodeLines,
  fleetHeaderSchema,
  fleetPath,
  fromLine,
  summaryHeaderSchema,
  summaryPath,
  type LinesFile,
} from './summaryFile';

type FleetFile = LinesFile<z.output<typeof fleetHeaderSchema>>;

interface Listed {
  job: string;
  line(): string | undefined;
}

export interface Published {
  /** For those of the jobs that have some, under whatever settings. */
  findings?(jobs: string[], context: ReadContext): Promise<JobFindings[]>;
  /** The settings that one of these jobs was judged by, or else any job. */
  judgedBy?(jobs: string[], context: ReadContext): Promise<JobFindings['judgedBy'] | undefined>;
  decisions?(context: ReadContext): Promise<Decision[]>;
}

export interface PublishedIndex extends Required<Published> {
  /** Those of every shard, of which a root manifest may name only one's. */
  shardedJobs(signal?: AbortSignal): Promise<string[]>;
}

export function published(storage: Storage, rootOf: (signal?: AbortSignal) => Promise<RootManifest>): PublishedIndex {
  const policy = { maxBytes: MIB, bytesOf: () => 1, lifeMs: FRESH_FOR_MS };
  const fleets = new Cache<FleetFile[]>(policy);
  const triages = new Cache<z.output<typeof triageSchema>>(policy);

  /** Some hosts deny what does not exist. */
  const readIfThere = (path: string, signal?: AbortSignal) =>
    storage.read(path, signal).catch((error: unknown) => {
      const isAbsent = error instanceof StorageError && ['missing', 'denied'].includes(error.fault);
      return isAbsent ? undefined : Promise.reject(error);
    });

  async function readFleet(signal?: AbortSignal): Promise<FleetFile[]> {
    const { version, shards = 1 } = await rootOf(signal);
    const parts = range(version === 1 ? 0 : shards).map((shard) => readIfThere(fleetPath(shard, shards), signal));
    return (await Promise.all(parts)).flatMap((bytes) => decodeLines(bytes, fleetHeaderSchema) ?? []);
  }

  async function readDecisions(signal?: AbortSignal) {
    const bytes = (await rootOf(signal)).version === 1 ? undefined : await readIfThere(DECISIONS_FILE, signal);
    return bytes ? parseIndexFile(bytes, DECISIONS_FILE, triageSchema) : { decisions: [] };
  }

  /** A line that was too long for the fleet's file is in the job's own. */
  async function findingsIn({ job, line }: Listed, signal?: AbortSignal): Promise<JobFindings[]> {
    const own = async () => decodeLines(await readIfThere(summaryPath(job), signal), summaryHeaderSchema)?.lines()?.[0];
    const text = line() === '' ? await own() : line();
    const { findings } = fromLine<{ findings?: JobFindings }>(text ?? '{}');
    return findings?.version === FINDINGS_VERSION ? [findings] : [];
  }

  async function listed(signal?: AbortSignal): Promise<Listed[]> {
    return (await fleets.get('', readFleet, signal)).flatMap(({ header, lines }) =>
      header.summaries.map(({ job }, position) => ({ job, line: () => lines()?.[position] }))
    );
  }

  return {
    async findings(jobs, { signal }) {
      const wanted = (await listed(signal)).filter(({ job }) => jobs.includes(job));
      return (await Promise.all(wanted.map((each) => findingsIn(each, signal)))).flat();
    },

    async judgedBy(jobs, { signal }) {
      const all = await listed(signal);
      const chosen = all.find(({ job }) => jobs.includes(job)) ?? all.at(0);
      return chosen && (await findingsIn(chosen, signal)).at(0)?.judgedBy;
    },

    decisions: async ({ signal }) => (await triages.get('', readDecisions, signal)).decisions,

    shardedJobs: async (signal) =>
      (await rootOf(signal)).shards
        ? (await fleets.get('', readFleet, signal)).flatMap(({ header }) => header.jobs)
        : [],
  };
}
