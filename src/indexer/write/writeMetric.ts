import { UserError, type Warning } from '../../model/problems';
import type { Table } from '../../model/table';
import type { MetricEntry } from '../../results/index/format';
import { readRawFile, type RawFile } from '../../results/index/readParquet';
import { digestIn } from '../indexFolder';
import type { Indexing } from '../indexing';
import { foldedRowsOf } from '../list/foldedRows';
import { isRemote } from '../list/sourceRuns';
import { carryRollups } from './carryRollups';
import type { MetricPlan, RunPlan } from './planMetric';
import { RawPacker } from './rawPacker';
import { RollupBuilder } from './rollupBuilder';

/**
 * Runs that are loaded together, and so are in memory at once. Small artifacts cost a tenth less in a batch, where each
 * step runs many times in a row. From a bucket a few come together whatever their size, which hides its latency.
 */
const BATCH = { bytes: 256 * 1024, leastRemoteRuns: 3 };

interface Loaded {
  plan: RunPlan;
  tables: Table[];
  /** No tables then mean that there are none, and not that they were out of reach. */
  whole?: boolean;
  /** The index has more than the source gave, and keeps that. */
  outlived?: boolean;
  warnings: Warning[];
}

/** Archives what is new of one metric in one segment, and writes its rollups. */
export async function writeMetric(indexing: Indexing, metric: MetricPlan): Promise<MetricEntry> {
  const { folder, paths, signal, namer } = indexing;
  const { name, runs, origins, kept } = metric;
  const builder = new RollupBuilder(namer);
  const packer = new RawPacker(name, (bytes) => folder.save((digest) => paths.raw(name, digest), bytes));
  const unread = new Set(runs.flatMap(({ member, read }) => (read ? [] : member.run.id)));
  const warnings = origins.flatMap(({ entry, segment }) =>
    entry.warnings.filter(
      ({ run = '', code }) => unread.has(run) && (code !== 'unstable-names' || segment.naming === namer.fingerprint)
    )
  );

  const needed = runs.filter(({ read, archived, refold, raw }) => read || (archived && (refold || raw === 'pack')));
  const folded = new Set<number>();
  for await (const { plan, tables, whole, outlived, ...loaded } of loadAll(indexing, name, needed)) {
    signal?.throwIfAborted();
    const { member, read, refold, raw } = plan;
    warnings.push(...loaded.warnings);
    member.outlived ||= outlived === true;
    try {
      if ((read || refold) && (whole || tables.length > 0)) {
        const place = runs.indexOf(plan);
        folded.add(place);
        builder.add(place, tables);
      }
    } catch (error) {
      if (!(error instanceof UserError)) {
        throw error;
      }
      warnings.push({ message: `Run ${member.run.id}, ${name}: ${error.message}`, run: member.run.id });
      // A refused artifact is not archived, but neither does it cost rows that were.
      if (read && !outlived) {
        continue;
      }
    }
    if (raw === 'pack' && tables.length > 0) {
      await packer.add(member.run, tables);
    }
  }
  await packer.flush();

  const originals = kept ? kept.originals : await carryRollups(indexing, metric, folded, builder);
  const { labels, quantities, series, rollups } =
    kept ?? (await builder.finish((bytes) => folder.save(paths.rollup, bytes)));
  for (const [place, count] of builder.strays) {
    const { id } = runs[place].member.run;
    const message = `Run ${id}, ${name}: ${count} series that few other runs have are left out, or the metric would have too many. A naming rule can join them.`;
    warnings.push({ code: 'unstable-names', message, run: id });
  }
  const raw = runs.map(
    (each) =>
      packer.digests.get(each.member.run.id) ?? (each.raw === 'keep' && each.archived ? digestIn(each.archived) : null)
  );
  const distinct = [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
  return { name, raw, warnings: distinct, labels, quantities, series, rollups, originals };
}

function loader(indexing: Indexing, metric: string): (plan: RunPlan) => Promise<Loaded> {
  const { folder, source, signal } = indexing;
  // Neighbouring runs share a file.
  let open: { path: string; file: Promise<RawFile> } | undefined;
  async function fromArchive({ member, archived: path }: RunPlan): Promise<Table[]> {
    if (path === undefined) {
      return [];
    }
    open = open?.path === path ? open : { path, file: readRawFile(folder.storage, path) };
    return (await open.file).tablesOf(member.run.id);
  }

  return async (plan) => {
    const { run, had, given, replaces } = plan.member;
    const warnings: Warning[] = [];
    if (!plan.read || !given || !source) {
      return { plan, warnings, tables: await fromArchive(plan) };
    }
    const all = await source.tables(given, metric, { signal, warn: (each) => warnings.push({ ...each, run: run.id }) });
    indexing.onRead();
    const tables = all.filter(({ rowCount }) => rowCount > 0);
    const whole =
      replaces && (tables.length > 0 || warnings.length === 0) && !warnings.some(({ transient }) => transient);
    if (whole || !had) {
      return { plan, warnings, whole, tables };
    }
    // Fewer samples than the index has mean a failed download or an expired file, and must not replace them.
    const archived = await fromArchive(plan);
    const outlived = plan.archived
      ? archived.length > tables.length
      : (await foldedRowsOf(indexing, had, metric)).some(({ sample }) => sample >= tables.length);
    return { plan, warnings, outlived, tables: outlived ? archived : tables };
  };
}

/** Yields in order, so that the same runs always give the same files. */
async function* loadAll(indexing: Indexing, metric: string, plans: RunPlan[]): AsyncGenerator<Loaded> {
  const { source } = indexing;
  const load = loader(indexing, metric);
  const least = source && isRemote(source) ? BATCH.leastRemoteRuns : 1;
  const sizes = plans.map(({ member: { given } }) => (given && source?.sizeOf?.(given, metric)) ?? Infinity);
  for (let start = 0, end = 0; start < plans.length; start = end) {
    for (let bytes = 0; end < plans.length && ((bytes += sizes[end]) <= BATCH.bytes || end < start + least);) {
      end++;
    }
    yield* await Promise.all(plans.slice(start, end).map(load));
  }
}
