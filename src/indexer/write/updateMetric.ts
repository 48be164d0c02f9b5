import { UserError, type Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import type { Table } from '../../model/table';
import type { Namer } from '../../names/namer';
import type { JobPaths, MetricEntry } from '../../results/index/format';
import { readVerified } from '../../results/index/indexFiles';
import { readParquet, readRawFile, type RawFile } from '../../results/index/readParquet';
import type { Results } from '../../results/results';
import { digestIn, type IndexFolder } from '../indexFolder';
import { RawPacker } from './rawPacker';
import { RollupBuilder, type Rollups } from './rollupBuilder';

/** Each run in flight holds its artifact in memory, so there are only enough to hide a bucket's latency. */
const RUNS_AT_ONCE = { remote: 3, local: 1 };

/** What indexing one job needs. */
export interface Indexing {
  /** Absent where the index is only kept in order. */
  source?: Results;
  folder: IndexFolder;
  paths: JobPaths;
  namer: Namer;
  signal?: AbortSignal;
  /** Called for each run of a metric that was read from the source. */
  onRead(): void;
}

/** What is to become of one run's share of a metric. */
export interface RunPlan {
  run: Run;
  /** The sound file that has its raw rows, if any. */
  archived?: string;
  /** The run as the source gave it, where it is to be read from there. */
  read?: Run;
  /** What the source gives stands, even if it is less than the archive has. */
  replaces: boolean;
  /** Its rollups are to be made again from the archive. */
  refold: boolean;
  /** `keep` leaves its raw rows in their file. */
  raw: 'keep' | 'pack' | 'drop';
}

export interface MetricPlan {
  name: string;
  /** All of the segment's runs. */
  runs: RunPlan[];
  /** Without the rollups whose files are gone. */
  stored?: MetricEntry;
  /** For each position in `stored`, the one in `runs`, or -1. */
  moved: number[];
  /** False where the stored rollups can stay as they are. */
  rewriteRollups: boolean;
}

interface Loaded {
  position: number;
  tables: Table[];
  /** No tables then mean that there are none, and not that they were out of reach. */
  whole: boolean;
  /** They came from the archive, which has more than the source gave. */
  outlived?: boolean;
  warnings: Warning[];
}

/** Archives what is new of one metric in one segment, and writes its rollups. `outlived` are positions of runs. */
export async function updateMetric(
  indexing: Indexing,
  plan: MetricPlan
): Promise<{ entry: MetricEntry; outlived: number[] }> {
  const { folder, paths, source, signal } = indexing;
  const { name, runs, stored } = plan;
  const builder = plan.rewriteRollups ? await withCarriedRollups(indexing, plan) : undefined;
  const packer = new RawPacker(name, (bytes) => folder.save((digest) => paths.raw(name, digest), bytes));
  const unread = new Set(runs.flatMap(({ run, read }) => (read ? [] : run.id)));
  const warnings = (stored?.warnings ?? []).filter(({ run = '' }) => unread.has(run));

  const needed = [...runs.keys()].filter((position) => {
    const { read, archived, refold, raw } = runs[position];
    return read || (archived && (refold || raw === 'pack'));
  });
  const load = loader(indexing, plan);
  const atOnce = source?.address.includes('://') ? RUNS_AT_ONCE.remote : RUNS_AT_ONCE.local;
  const outlived: number[] = [];
  for await (const loaded of inOrder(needed, atOnce, load)) {
    const { position, tables, whole } = loaded;
    signal?.throwIfAborted();
    const { run, read, refold, raw } = runs[position];
    warnings.push(...loaded.warnings);
    if (loaded.outlived) {
      outlived.push(position);
    }
    try {
      if ((read || refold) && (whole || tables.length > 0)) {
        builder?.add(position, tables);
      }
    } catch (error) {
      if (!(error instanceof UserError)) {
        throw error;
      }
      warnings.push({ message: `Run ${run.id}, ${name}: ${error.message}`, run: run.id });
      // A refused artifact is not archived, but neither does it cost rows that were.
      if (read && !loaded.outlived) {
        continue;
      }
    }
    if (raw === 'pack' && tables.length > 0) {
      await packer.add(run, tables);
    }
  }
  await packer.flush();

  const rollups: Rollups | undefined = (await builder?.finish((bytes) => folder.save(paths.rollup, bytes))) ?? stored;
  for (const [position, count] of builder?.strays ?? []) {
    const { id } = runs[position].run;
    const message = `Run ${id}, ${name}: ${count} series that few other runs have are left out, or the metric would have too many. A naming rule can join them.`;
    warnings.push({ code: 'unstable-names', message, run: id });
  }
  const { labels = [], quantities = [], series = [], rollups: files = [] } = rollups ?? {};
  const raw = runs.map(
    (each) => packer.digests.get(each.run.id) ?? (each.raw === 'keep' && each.archived ? digestIn(each.archived) : null)
  );
  const distinct = [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
  return { entry: { name, raw, warnings: distinct, labels, quantities, series, rollups: files }, outlived };
}

/** Rows are carried even where the naming rules changed, since a run whose raw rows are gone has nothing else. */
async function withCarriedRollups({ folder, paths, namer }: Indexing, { stored, moved, runs }: MetricPlan) {
  const builder = new RollupBuilder(namer);
  const wanted = moved.map((position) => (runs[position]?.refold && runs[position].archived ? -1 : position));
  for (const files of stored?.rollups ?? []) {
    for (const kind of ['max', 'folds'] as const) {
      const digest = files[kind];
      if (stored && digest !== undefined) {
        builder.carry(
          stored,
          kind,
          await readParquet(await readVerified(folder.storage, paths.rollup(digest))),
          wanted
        );
      }
    }
  }
  return builder;
}

function loader(indexing: Indexing, { name, runs }: MetricPlan): (position: number) => Promise<Loaded> {
  // Neighbouring runs share a file.
  let open: { path: string; file: Promise<RawFile> } | undefined;
  async function fromArchive({ run, archived: path }: RunPlan): Promise<Table[]> {
    if (path === undefined) {
      return [];
    }
    open = open?.path === path ? open : { path, file: readRawFile(indexing.folder.storage, path) };
    return (await open.file).tablesOf(run.id);
  }

  return async (position) => {
    const { run, read, replaces } = runs[position];
    const warnings: Warning[] = [];
    if (!read || !indexing.source) {
      return { position, warnings, whole: false, tables: await fromArchive(runs[position]) };
    }
    const warn = (warning: Warning) => warnings.push({ ...warning, run: run.id });
    const given = await indexing.source.tables(read, name, { signal: indexing.signal, warn });
    indexing.onRead();
    const tables = given.filter(({ rowCount }) => rowCount > 0);
    const whole = replaces && (tables.length > 0 || warnings.length === 0) && !warnings.some(isTransient);
    // Fewer samples than the archive has mean a failed download or an expired file, and must not replace them.
    const archived = whole ? [] : await fromArchive(runs[position]);
    const outlived = archived.length > tables.length;
    return { position, warnings, whole, outlived, tables: outlived ? archived : tables };
  };
}

const isTransient = ({ transient }: Warning) => transient === true;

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
