/** What an index holds beside its results: each job's findings, and people's decisions. */
import { range } from 'd3-array';
import type * as z from 'zod';
import { triageSchema } from '../../incidents/decisions';
import type { Findings } from '../../incidents/findings';
import { MIB } from '../../model/units';
import type { Published } from '../../series/engine';
import { StorageError, type Storage } from '../../storage/storage';
import { Cache, FRESH_FOR_MS } from '../cache';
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

  async function readFleet(signal: AbortSignal): Promise<FleetFile[]> {
    const { version, shards = 1 } = await rootOf(signal);
    const parts = range(version === 1 ? 0 : shards).map((shard) => readIfThere(fleetPath(shard, shards), signal));
    return (await Promise.all(parts)).flatMap((bytes) => decodeLines(bytes, fleetHeaderSchema) ?? []);
  }

  async function readDecisions(signal: AbortSignal) {
    const bytes = (await rootOf(signal)).version === 1 ? undefined : await readIfThere(DECISIONS_FILE, signal);
    return bytes ? parseIndexFile(bytes, DECISIONS_FILE, triageSchema) : { decisions: [] };
  }

  async function ownLine(job: string, key: string, signal?: AbortSignal): Promise<string | undefined> {
    const file = decodeLines(await readIfThere(summaryPath(job), signal), summaryHeaderSchema);
    return file?.header.key === key ? file.lines()?.[0] : undefined;
  }

  return {
    async findings(jobs, key, { signal }) {
      const wanted = new Set(jobs);
      const lines = (await fleets.get('', readFleet, signal)).flatMap(({ header, lines: all }) =>
        header.summaries.map((summary, position) => {
          const line = (key ?? summary.key) === summary.key && wanted.has(summary.job) ? all()?.[position] : undefined;
          return line === '' ? ownLine(summary.job, summary.key, signal) : line;
        })
      );
      return (await Promise.all(lines)).flatMap((line) =>
        line ? fromLine<{ findings: Findings }>(line).findings : []
      );
    },

    decisions: async ({ signal }) => (await triages.get('', readDecisions, signal)).decisions,

    shardedJobs: async (signal) =>
      (await rootOf(signal)).shards
        ? (await fleets.get('', readFleet, signal)).flatMap(({ header }) => header.jobs)
        : [],
  };
}
