import { UserError, warningsOfRun, type Warning } from '../model/problems';
import type { Run } from '../model/run';
import type { Table } from '../model/table';
import type { Namer } from '../names/namer';
import type { JobPaths, MetricEntry } from '../results/index/format';
import { readVerified } from '../results/index/indexFiles';
import { readParquet, readRawFile } from '../results/index/readParquet';
import type { Results } from '../results/results';
import { encodeRawFile } from './encodeRawFile';
import type { IndexFolder } from './indexFolder';
import { RollupBuilder } from './rollupBuilder';

/** Each run in flight holds its artifact in memory, so there are only enough to hide a bucket's latency. */
const RUNS_AT_ONCE = { remote: 3, local: 1 };

/** What indexing one job needs. */
export interface Indexing {
  source: Results;
  folder: IndexFolder;
  paths: JobPaths;
  namer: Namer;
  signal?: AbortSignal;
  /** Called for each run of a metric that was read from the source. */
  onRead(): void;
}

export interface MetricUpdate {
  name: string;
  /** All of the segment's runs. */
  runs: Run[];
  /** The ones to read from the source, by position, as the source gave them. */
  toRead: Map<number, Run>;
  stored?: MetricEntry;
  /** False where the stored rollups came from other naming rules. */
  sameNaming: boolean;
}

interface Loaded {
  position: number;
  tables: Table[];
  raw: string | null;
  warnings: Warning[];
}

/** Archives what is new of one metric in one segment, and writes its rollups. */
export async function updateMetric(indexing: Indexing, update: MetricUpdate): Promise<MetricEntry> {
  const { name, runs, toRead, stored } = update;
  const carried = update.sameNaming && stored ? await carryRollups(indexing, stored, toRead) : undefined;
  const builder = carried ?? new RollupBuilder(indexing.namer);
  const raw = runs.map((_, position) => stored?.raw[position] ?? null);
  const positions = [...runs.keys()].filter((position) => toRead.has(position) || (!carried && raw[position]));
  const reloaded = new Set(positions.map((position) => runs[position].id));
  const warnings = (stored?.warnings ?? []).filter(({ run = '' }) => !reloaded.has(run));

  const atOnce = indexing.source.address.includes('://') ? RUNS_AT_ONCE.remote : RUNS_AT_ONCE.local;
  for await (const loaded of inOrder(positions, atOnce, (position) => load(indexing, update, position))) {
    indexing.signal?.throwIfAborted();
    builder.add(loaded.position, loaded.tables);
    raw[loaded.position] = loaded.raw;
    warnings.push(...loaded.warnings);
  }
  const rollups = await builder.finish((bytes) => indexing.folder.save(indexing.paths.rollup, bytes));
  return { name, raw, warnings, ...rollups };
}

/** Nothing where a stored rollup is damaged: then all of them are made again from the archive. */
async function carryRollups(
  { folder, paths, namer }: Indexing,
  stored: MetricEntry,
  toRead: Map<number, Run>
): Promise<RollupBuilder | undefined> {
  const builder = new RollupBuilder(namer);
  try {
    for (const files of stored.rollups) {
      for (const kind of ['max', 'folds'] as const) {
        const digest = files[kind];
        if (digest !== undefined) {
          const file = await readParquet(await readVerified(folder.storage, paths.rollup(digest)));
          builder.carry(stored, kind, file, (position) => !toRead.has(position));
        }
      }
    }
    return builder;
  } catch (error) {
    if (error instanceof UserError) {
      return undefined;
    }
    throw error;
  }
}

async function load(indexing: Indexing, update: MetricUpdate, position: number): Promise<Loaded> {
  const { name, runs, toRead, stored } = update;
  const { id } = runs[position];
  const run = toRead.get(position);
  if (!run) {
    return loadArchived(indexing, update, position);
  }
  const warnings: Warning[] = [];
  const read = await indexing.source.tables(run, name, {
    signal: indexing.signal,
    warn: (warning) => warnings.push({ ...warning, run: id }),
  });
  indexing.onRead();
  const tables = read.filter(({ rowCount }) => rowCount > 0);
  // Fewer samples than the archive has mean a failed download or an expired file, and must not replace them.
  const archived = stored?.raw[position] ? await loadArchived(indexing, update, position) : undefined;
  if (archived && archived.tables.length > tables.length) {
    return { ...archived, warnings };
  }
  const pathOf = (digest: string) => indexing.paths.raw(name, id, digest);
  const raw = tables.length > 0 ? await indexing.folder.save(pathOf, encodeRawFile(tables)) : null;
  return { position, tables, raw, warnings };
}

async function loadArchived(
  { folder, paths }: Indexing,
  { name, runs, stored }: MetricUpdate,
  position: number
): Promise<Loaded> {
  const { id } = runs[position];
  const raw = stored?.raw[position] ?? null;
  const file = paths.raw(name, id, raw ?? '');
  const warnings = warningsOfRun(stored?.warnings ?? [], id).filter((warning) => warning.file !== file);
  try {
    return { position, raw, warnings, tables: await readRawFile(folder.storage, file) };
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    warnings.push({ message: `Run ${id}, ${file}: ${error.message}`, run: id, file, transient: true });
    return { position, raw, warnings, tables: [] };
  }
}

/** Loads a few ahead but yields in order, so that the same runs always give the same files. */
async function* inOrder<Item, Result>(
  items: Item[],
  atOnce: number,
  load: (item: Item) => Promise<Result>
): AsyncGenerator<Result> {
  const ahead: Array<Promise<Result>> = [];
  for (const item of items) {
    const loading = load(item);
    // A failure is thrown when its turn comes.
    loading.catch(() => undefined);
    ahead.push(loading);
    yield* ahead.splice(0, ahead.length - atOnce + 1);
  }
  yield* ahead;
}
