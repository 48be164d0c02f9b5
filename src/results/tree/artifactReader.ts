import { group, sum } from 'd3-array';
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
import { MIB } from '../../model/units';
import { joinPath, type Storage } from '../../storage/storage';
import { Cache, type CachePolicy } from '../cache';
import { labelsSchema, tableSchema } from '../schemas';
import type { Store } from '../store';
import { pathOf, stateOf, troubleFrom, type ResultFile } from './resultFile';
import { partOf } from './runMarks';

/** Raise it when the same files start to give other tables or other runs, so that browsers and indexes read them again. */
const READER_VERSION = 6;

/** Keeps a transport's queue full. More would hold more files in memory while they wait to be parsed. */
const FILES_AT_ONCE = 24;

/** Bounds the files of many runs that are kept parsed. Each of their runs asks for them again. */
const HISTORIES_BYTES = 96 * MIB;

const cluesSchema = z
  .object({
    id: z.string(),
    start: z.number(),
    end: z.number(),
    passed: z.boolean(),
    isWhole: z.boolean(),
    version: z.string(),
    commit: z.string(),
    repo: z.string(),
    metadata: labelsSchema,
    steps: labelsSchema,
  })
  .partial();

const readingSchema = z.object({
  /** None where the file could not be read, or is no result. `part` is there if the file has several runs. */
  contents: z.array(
    z.object({
      metric: z.string(),
      tables: z.array(tableSchema),
      run: cluesSchema.optional(),
      part: z.string().optional(),
    })
  ),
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

type History = FileReading & { byPart: Map<string | undefined, FileReading['contents']> };

export interface ArtifactReader {
  /** Changes with `READER_VERSION` and the user's readers. */
  fingerprint: string;
  hasReader(file: ResultFile): boolean;
  /** Never rejects for a fault of the file or its download: those come back as `problems`. */
  read(file: ResultFile, signal?: AbortSignal): Promise<FileReading>;
  /** The same, for a caller that will not ask again. */
  readOnce(file: ResultFile, signal?: AbortSignal): Promise<FileReading>;
  /** The same, for some of a file's many runs. Such a file is kept however little else is. */
  readParts(file: ResultFile, parts: string[], signal?: AbortSignal): Promise<FileReading>;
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
  const policy: Omit<CachePolicy<FileReading>, 'lasting'> = {
    maxBytes,
    bytesOf: ({ contents }) => sum(contents, ({ tables }) => sum(tables, bytesOfTable)),
    keep: ({ transient }) => !transient,
  };
  const cache = new Cache({ ...policy, lasting: store && { store, schema: readingSchema } });
  const histories = new Cache<History>({ ...policy, maxBytes: HISTORIES_BYTES });
  const keyOf = (file: ResultFile) => ['artifact', version, storage.address, pathOf(file), stateOf(file)].join('\0');
  const load = (file: ResultFile, signal?: AbortSignal) => limit(download, storage, file, readersOf(file), signal);
  const read: ArtifactReader['read'] = (file, signal) => cache.get(keyOf(file), (shared) => load(file, shared), signal);
  return {
    fingerprint: version,
    hasReader: (file) => readersOf(file).length > 0,
    read,
    readOnce: async (file, signal) => cache.peek(keyOf(file)) ?? load(file, signal),
    async readParts(file, parts, signal) {
      const withParts = (reading: FileReading) => ({ ...reading, byPart: group(reading.contents, ({ part }) => part) });
      const { byPart, ...whole } = await histories.get(
        keyOf(file),
        (shared) => read(file, shared).then(withParts),
        signal
      );
      return { ...whole, contents: parts.flatMap((part) => byPart.get(part) ?? []) };
    },
  };
}

async function download(
  storage: Storage,
  file: ResultFile,
  readers: UserReader[],
  signal?: AbortSignal
): Promise<FileReading> {
  if ((file.size ?? 0) > LIMITS.artifactBytes) {
    return { contents: [], problems: [`The file has ${file.size} bytes; the limit is ${LIMITS.artifactBytes}.`] };
  }
  let bytes: Uint8Array | undefined;
  try {
    const arrived = (bytes = await storage.read(pathOf(file), signal));
    const { contents, problems } = await inTurn(() => readWithReaders(arrived, file.name, readers));
    const parts = contents.map(({ run }) => partOf(run));
    const hasSeveral = new Set(parts.filter(Boolean)).size > 1;
    return { contents: hasSeveral ? contents.map((each, at) => ({ ...each, part: parts[at] })) : contents, problems };
  } catch (error) {
    if (error instanceof UnknownShape) {
      return { contents: [], problems: [error.message], foreign: true, advice: error.advice };
    }
    const trouble = troubleFrom(error, file, bytes);
    return { contents: [], ...trouble, ...(error instanceof ExpressionTimeout && { transient: true }) };
  }
}
