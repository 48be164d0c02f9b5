import { sum } from 'd3-array';
import pLimit from 'p-limit';
import * as z from 'zod';
import { ExpressionTimeout } from '../../formats/expression';
import { UnknownShape } from '../../formats/readArtifact';
import { compileReader, readWithReaders, type UserReader } from '../../formats/userReaders';
import { fingerprint } from '../../model/fingerprint';
import { inTurn } from '../../model/giveWay';
import { LIMITS } from '../../model/limits';
import type { ReaderSetting } from '../../model/readerSetting';
import { bytesOfTable } from '../../model/table';
import { joinPath, type Storage } from '../../storage/storage';
import { Cache } from '../cache';
import { labelsSchema, tableSchema } from '../schemas';
import type { Store } from '../store';
import { pathOf, troubleFrom, type ResultFile } from './resultFile';

/** Raise it when the same files start to give other tables or other runs, so that browsers and indexes read them again. */
const READER_VERSION = 2;

/** Keeps a transport's queue full. More would hold more files in memory while they wait to be parsed. */
const FILES_AT_ONCE = 24;

const readingSchema = z.object({
  /** None where the file could not be read, or is no result. Only users' readers find several. */
  metrics: z.array(z.object({ metric: z.string(), tables: z.array(tableSchema) })),
  run: z
    .object({
      id: z.string(),
      start: z.number(),
      end: z.number(),
      passed: z.boolean(),
      isWhole: z.boolean(),
      version: z.string(),
      commit: z.string(),
      metadata: labelsSchema,
    })
    .partial()
    .optional(),
  problems: z.array(z.string()),
  /** The file is sound, but in no known format. */
  foreign: z.boolean().optional(),
  /** How such a file could be read, if it may hold results. */
  advice: z.string().optional(),
  transient: z.boolean().optional(),
  undelivered: z.boolean().optional(),
});
/** What came of reading one file. */
export type FileReading = z.output<typeof readingSchema>;

export interface ArtifactReader {
  /** Changes with `READER_VERSION` and the user's readers. */
  fingerprint: string;
  hasReader(file: ResultFile): boolean;
  /** Never rejects for a fault of the file or its download: those come back as `problems`. */
  read(file: ResultFile, signal?: AbortSignal): Promise<FileReading>;
}

export function artifactReader(
  storage: Storage,
  settings: ReaderSetting[],
  maxBytes: number,
  store?: Store
): ArtifactReader {
  const readers = settings.map(compileReader);
  const readersOf = (file: ResultFile) =>
    readers.filter((reader) => reader.matches(joinPath(storage.address, pathOf(file))));
  const version = fingerprint([READER_VERSION, settings.map(({ files, metric, jsonata }) => [files, metric, jsonata])]);
  const limit = pLimit(FILES_AT_ONCE);
  const cache = new Cache<FileReading>({
    maxBytes,
    bytesOf: ({ metrics }) => sum(metrics, ({ tables }) => sum(tables, bytesOfTable)),
    keep: ({ transient }) => !transient,
    lasting: store && { store, schema: readingSchema },
  });
  return {
    fingerprint: version,
    hasReader: (file) => readersOf(file).length > 0,
    read(file, signal) {
      const key = JSON.stringify(['artifact', version, storage.address, pathOf(file), file.size, file.modified]);
      return cache.get(key, (shared) => limit(download, storage, file, readersOf(file), shared), signal);
    },
  };
}

async function download(
  storage: Storage,
  file: ResultFile,
  readers: UserReader[],
  signal: AbortSignal
): Promise<FileReading> {
  if ((file.size ?? 0) > LIMITS.artifactBytes) {
    return { metrics: [], problems: [`The file has ${file.size} bytes; the limit is ${LIMITS.artifactBytes}.`] };
  }
  let bytes: Uint8Array | undefined;
  try {
    const arrived = (bytes = await storage.read(pathOf(file), signal));
    const artifacts = await inTurn(() => readWithReaders(arrived, file.name, readers));
    return {
      metrics: artifacts.map(({ metric, tables }) => ({ metric, tables })),
      run: artifacts.at(0)?.run,
      problems: artifacts.flatMap(({ problems }) => problems),
    };
  } catch (error) {
    if (error instanceof UnknownShape) {
      return { metrics: [], problems: [error.message], foreign: true, advice: error.advice };
    }
    const trouble = troubleFrom(error, file, bytes);
    return { metrics: [], ...trouble, ...(error instanceof ExpressionTimeout && { transient: true }) };
  }
}
