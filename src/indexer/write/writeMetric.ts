import { UserError, type Warning } from '../../model/problems';
import type { Table } from '../../model/table';
import type { MetricEntry } from '../../results/index/format';
import { readRawFile, type RawFile } from '../../results/index/readParquet';
import { digestIn } from '../indexFolder';
import type { Indexing } from '../indexing';
import { foldedRowsOf } from '../list/foldedRows';
import { isRemote } from '../list/sourceRuns';
import { rollupsOf } from '../segments';
import { carryRollups } from './carryRollups';
import { inBatches } from './inBatches';
import type { MetricPlan, RunPlan } from './planMetric';
import { RawPacker } from './rawPacker';
import { RollupBuilder } from './rollupBuilder';

/** Each run on its way holds its artifact in memory, so there are only enough to hide a bucket's latency. */
const REMOTE_RUNS_AHEAD = 2;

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
  const { folder, paths, source, signal, namer } = indexing;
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
  const bytesOf = ({ read, member }: RunPlan) => (read ? source?.sizeOf?.(member.given!, name) : undefined) ?? Infinity;
  const loads = inBatches(needed, bytesOf, loader(indexing, name), source && isRemote(source) ? REMOTE_RUNS_AHEAD : 0);
  const folded = new Set<number>();
  for await (const { plan, tables, whole, outlived, ...loaded } of loads) {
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
  const rolledUp = kept ?? (await builder.finish((bytes) => folder.save(paths.rollup, bytes)));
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
  return { name, raw, warnings: distinct, ...rollupsOf(rolledUp), originals };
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
