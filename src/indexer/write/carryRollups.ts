/**
 * Takes over the stored rollups of runs that were not folded afresh. Where the naming rules have changed, those runs
 * have no raw rows, so their series are renamed and joined. That cannot be undone, so the rollups that they had are
 * kept as `originals`, and each later change of the rules starts from those.
 */
import { groups, sum } from 'd3-array';
import { seriesKey, type Fold } from '../../model/series';
import { catalogOf, type MetricRollups, type Original } from '../../results/index/format';
import { readRawFile } from '../../results/index/readParquet';
import { fold } from '../../series/fold';
import { renameSeries } from '../../series/renameSeries';
import { createNamer } from '../../names/namer';
import type { Indexing } from '../indexing';
import { areAllPresent, foldedRows, rollupFiles, type FoldedRow } from '../list/foldedRows';
import { isOutdated } from '../list/sourceRuns';
import { rollupsOf } from '../segments';
import type { MetricPlan } from './planMetric';
import type { RollupBuilder } from './rollupBuilder';

/** `folded` are the places of the runs whose rollups are already made. Gives the originals that are still needed. */
export async function carryRollups(
  indexing: Indexing,
  { name, runs, origins }: MetricPlan,
  folded: Set<number>,
  builder: RollupBuilder
): Promise<Original[] | undefined> {
  const { namer } = indexing;
  const needed: Original[] = [];

  async function carry(from: MetricRollups, moved: number[]): Promise<void> {
    for await (const { kind, file } of rollupFiles(indexing, from)) {
      builder.carry(from, kind, file, moved);
    }
  }

  async function rename(original: Original, placed: number[]): Promise<void> {
    const moved = placed.map((place) => (folded.has(place) ? -1 : place));
    const catalog = catalogOf(original);
    const ids = catalog.map(({ id }) => id);
    const renamed =
      original.naming === namer.fingerprint
        ? ids
        : renameSeries(ids, createNamer(original.rules ?? []), namer, await oldestRawRows(indexing, name));
    if (renamed?.every((id, at) => seriesKey(id) === catalog[at].key)) {
      return carry(original, moved);
    }
    // Where the rules now part series, a run that was read again has more than its original.
    const having = original.runs.map((id, at) => ((renamed ? placed : moved)[at] < 0 ? null : id));
    if (having.some((id) => id !== null)) {
      needed.push({ ...original, runs: having, leftOut: !renamed });
    }
    if (renamed) {
      const byKey = new Map(catalog.map(({ key }, at) => [key, renamed[at]]));
      const rows = (await foldedRows(indexing, original, moved)).map((row) => ({
        ...row,
        id: byKey.get(seriesKey(row.id))!,
      }));
      groups(rows, ({ id, run, sample }) => `${run} ${sample} ${seriesKey(id)}`).forEach(([, parts]) =>
        builder.addFolded(joined(parts))
      );
    }
  }

  /** A pruned run that was read again only for new rules has no raw rows either, and its source may yet drop it. */
  function mayNeedOriginal(place: number): boolean {
    const { raw, archived, member } = runs[place];
    const isUnchanged = member.replaces && member.had && !isOutdated(member.had.segment, indexing.source);
    return !folded.has(place) || Boolean(raw === 'drop' && !archived && isUnchanged);
  }

  for (const { segment, entry, moved } of origins) {
    const places = new Map(
      moved.flatMap((place) => (place < 0 || !mayNeedOriginal(place) ? [] : [[runs[place].member.run.id, place]]))
    );
    const { naming, rules } = segment;
    const own: Original = { ...rollupsOf(entry), naming, rules, runs: segment.runs.map(({ id }) => id) };
    const sound = entry.originals?.filter(({ rollups }) => areAllPresent(indexing, rollups)) ?? [];
    // Each run is taken from the first of these that has it.
    for (const original of [...sound, own]) {
      const placed = original.runs.map((id) => places.get(id ?? '') ?? -1);
      original.runs.forEach((id) => places.delete(id ?? ''));
      if (placed.some((place) => place >= 0)) {
        await rename(original, placed);
      }
    }
  }
  return needed.length > 0 ? needed : undefined;
}

/** Of the job's runs that still have them, the one nearest to those that do not. */
async function oldestRawRows({ folder, stored }: Indexing, metric: string) {
  const [oldest] = [...stored.runs.values()]
    .filter(({ raw }) => raw.has(metric))
    .sort((a, b) => a.run.start - b.run.start);
  return oldest ? (await readRawFile(folder.storage, oldest.raw.get(metric)!)).tablesOf(oldest.run.id) : [];
}

/** A median or p90 needs every member, which only parts of one member each still give. */
function joined(parts: FoldedRow[]): FoldedRow {
  if (parts.length === 1) {
    return parts[0];
  }
  const ofParts = (how: Fold) => parts.map(({ folds }) => folds[how]);
  const [total, count] = [sum(ofParts('sum')), sum(ofParts('count'))];
  const [median, p90] = (['median', 'p90'] as const).map((how) =>
    count === parts.length ? fold(ofParts('max'), how) : NaN
  );
  const [max, min] = [fold(ofParts('max'), 'max'), fold(ofParts('min'), 'min')];
  return { ...parts[0], folds: { max, min, sum: total, count, mean: total / count, median, p90 } };
}
