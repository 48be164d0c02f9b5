import { sum } from 'd3-array';
import * as z from 'zod';
import { readArtifact, UnknownShape } from '../../formats/readArtifact';
import { LIMITS } from '../../model/limits';
import { messageOf, UserError, type Warning } from '../../model/problems';
import { bytesOfTable } from '../../model/table';
import { joinPath, StorageError, type Storage } from '../../storage/storage';
import { Cache } from '../cache';
import { labelsSchema, tableSchema } from '../schemas';
import type { Store } from '../store';

/** Raise it when a reader gives other tables for the same bytes, so that browsers drop what they have kept. */
export const READER_VERSION = 1;

export const resultFileSchema = z.object({
  folder: z.string(),
  name: z.string(),
  size: z.number().optional(),
  modified: z.number().optional(),
});
export type ResultFile = z.output<typeof resultFileSchema>;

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

export function pathOf({ folder, name }: ResultFile): string {
  return joinPath(folder, name);
}

export function warningsAbout(
  file: ResultFile,
  run: string,
  { problems, transient }: Pick<Content, 'problems' | 'transient'>
): Warning[] {
  const path = pathOf(file);
  return problems.map((cause) => ({ message: `Run ${run}, ${path}: ${cause}`, run, file: path, transient }));
}

async function download(storage: Storage, file: ResultFile, signal: AbortSignal): Promise<Content> {
  if ((file.size ?? 0) > LIMITS.artifactBytes) {
    return { tables: [], problems: [`The file has ${file.size} bytes; the limit is ${LIMITS.artifactBytes}.`] };
  }
  let bytes: Uint8Array | undefined;
  try {
    bytes = await storage.read(pathOf(file), signal);
    return readArtifact(bytes, file.name);
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    const foreign = error instanceof UnknownShape;
    const tooLarge = error instanceof StorageError && error.fault === 'too-large';
    // Bytes of the listed size are the file itself. Others may be a cut download or a proxy's error page.
    const arrivedWhole = bytes !== undefined && bytes.length === file.size;
    return { tables: [], problems: [messageOf(error)], foreign, transient: !(foreign || tooLarge || arrivedWhole) };
  }
}
