import { sum } from 'd3-array';
import * as z from 'zod';
import { readArtifact, UnknownShape } from '../../formats/readArtifact';
import { inTurn } from '../../model/giveWay';
import { LIMITS } from '../../model/limits';
import { bytesOfTable } from '../../model/table';
import type { Storage } from '../../storage/storage';
import { Cache } from '../cache';
import { labelsSchema, tableSchema } from '../schemas';
import type { Store } from '../store';
import { pathOf, troubleFrom, type ResultFile } from './resultFile';

/** Raise it when a reader gives other tables for the same bytes, so that browsers drop what they have kept. */
export const READER_VERSION = 1;

const contentSchema = z.object({
  /** Absent when the file could not be read, or is no result. */
  metric: z.string().optional(),
  tables: z.array(tableSchema),
  run: z
    .object({
      id: z.string(),
      start: z.number(),
      end: z.number(),
      passed: z.boolean(),
      version: z.string(),
      commit: z.string(),
      metadata: labelsSchema,
    })
    .partial()
    .optional(),
  problems: z.array(z.string()),
  /** The file is sound, but in no known format. */
  foreign: z.boolean().optional(),
  transient: z.boolean().optional(),
  undelivered: z.boolean().optional(),
});
export type Content = z.output<typeof contentSchema>;

/** Never rejects for a fault of the file or its download: those come back as `problems`. */
export type ArtifactReader = (file: ResultFile, signal?: AbortSignal) => Promise<Content>;

export function artifactReader(storage: Storage, maxBytes: number, store?: Store): ArtifactReader {
  const cache = new Cache<Content>({
    maxBytes,
    bytesOf: ({ tables }) => sum(tables, bytesOfTable),
    keep: ({ transient }) => !transient,
    lasting: store && { store, schema: contentSchema },
  });
  return (file, signal) => {
    const key = JSON.stringify(['artifact', READER_VERSION, storage.address, pathOf(file), file.size, file.modified]);
    return cache.get(key, (shared) => download(storage, file, shared), signal);
  };
}

async function download(storage: Storage, file: ResultFile, signal: AbortSignal): Promise<Content> {
  if ((file.size ?? 0) > LIMITS.artifactBytes) {
    return { tables: [], problems: [`The file has ${file.size} bytes; the limit is ${LIMITS.artifactBytes}.`] };
  }
  let bytes: Uint8Array | undefined;
  try {
    const arrived = (bytes = await storage.read(pathOf(file), signal));
    return await inTurn(() => readArtifact(arrived, file.name));
  } catch (error) {
    return error instanceof UnknownShape
      ? { tables: [], problems: [error.message], foreign: true }
      : { tables: [], ...troubleFrom(error, file, bytes) };
  }
}
