/** Who is behind a change of a series that has several members. It reads the raw rows of a few runs on each side. */
import { EXPLAIN_TUNING } from '../analysis/tuning';
import { memberSpread, type MemberSpread } from '../analysis/memberSpread';
import { distanceOf } from '../analysis/stayedFlat';
import type { Change, Finding } from '../model/finding';
import { formatLabels } from '../model/labels';
import { orderOf, type Run } from '../model/run';
import type { SeriesId } from '../model/series';
import type { LabelColumn, Table } from '../model/table';
import { convert } from '../model/units';
import type { Namer } from '../names/namer';
import type { ReadContext } from '../results/results';
import { samplesByTable } from '../results/sampledSeries';
import type { Engine } from './engine';
import type { MetricPlan } from './loadSeries';
import { readMetric } from './readMetric';
import { membersOf, type Members } from './rollUp';
import { withSplit } from './splitRuns';

export interface Sides<T> {
  before: T[];
  after: T[];
}

/** One row of a run. `labels` are its table's columns of the producer's own, and `group` those that naming gave it. */
export interface RawMember {
  value: number;
  row: number;
  labels: LabelColumn[];
  group: SeriesId['labels'];
}

export interface MembersMoved extends MemberSpread {
  /** The members of each run that was read. */
  runs: Sides<RawMember[]>;
}

/** Of runs in order, at most so many that are surely before a finding, and as many that surely show it. */
export function runsAround(runs: Run[], { suspects, recovery }: Finding, most: number): Sides<Run> {
  const end = recovery ? orderOf(recovery.firstRun) : Infinity;
  return {
    before: runs.filter((run) => orderOf(run) <= orderOf(suspects.good)).slice(-most),
    after: runs.filter((run) => orderOf(run) >= orderOf(suspects.bad) && orderOf(run) < end).slice(0, most),
  };
}

const named = new WeakMap<Table, { namer: Namer; members: Members[] }>();

/** The stats of one item change together, and each asks for the same tables. */
function namedOnce(table: Table, namer: Namer): Members[] {
  const known = named.get(table);
  const members = known?.namer === namer ? known.members : membersOf(table, namer);
  named.set(table, { namer, members });
  return members;
}

function isSeriesOf({ labels, stat, unit }: Change): (id: SeriesId) => boolean {
  const text = formatLabels(labels);
  return (id) => id.stat === stat && convert(1, id.unit, unit) !== undefined && formatLabels(id.labels) === text;
}

/** How many moved, where they are few. Mostly the median member went along, which rollups tell without a raw row. */
export async function fewMembersMoved(
  engine: Engine,
  change: Change,
  plan: MetricPlan,
  context: ReadContext
): Promise<Change['few']> {
  const { before, after } = runsAround(plan.runs, change, 1);
  const isOwn = isSeriesOf(change);
  const { wants, regroup = (id: SeriesId) => id } = plan.shape;
  const shape = { ...plan.shape, across: 'median' as const, wants: (id: SeriesId) => wants(id) && isOwn(regroup(id)) };
  const medians = await readMetric(engine, { ...plan, runs: [...before, ...after], shape }, context);
  const [old = NaN, now = NaN] = medians.length > 0 ? [0, 1].map((run) => samplesByTable(medians[0], run).at(0)) : [];
  if (2 * distanceOf(old, now) > distanceOf(change.before, change.after)) {
    return undefined;
  }
  const spread = await membersMoved(engine, change, plan, context);
  return spread?.isFew ? { moved: spread.moved, of: spread.of } : undefined;
}

/** Undefined where the series has one member, or the raw rows of a side are gone. */
export async function membersMoved(
  engine: Engine,
  change: Change,
  plan: MetricPlan,
  context: ReadContext
): Promise<MembersMoved | undefined> {
  const { before, after } = runsAround(plan.runs, change, EXPLAIN_TUNING.memberRuns);
  const isOwn = isSeriesOf(change);
  // An index has the counts in its rollups, so most series cost no raw file.
  const counting = { ...plan, runs: after.slice(0, 1), shape: { ...plan.shape, across: 'count' as const } };
  const counts = after.length > 0 ? await readMetric(engine, counting, context) : [];
  if (!counts.some((series) => isOwn(series.id) && samplesByTable(series, 0).some((count) => count > 1))) {
    return undefined;
  }
  const { wants, regroup = (id: SeriesId) => id } = plan.shape;
  const labelled = withSplit(plan.split ?? {});

  async function membersIn(run: Run): Promise<RawMember[]> {
    const perSample = (await engine.results.tables(run, plan.metric, context)).map((table) =>
      namedOnce(table, engine.namer)
        .filter(({ id }) => wants(labelled(id)) && isOwn(regroup(labelled(id))))
        .flatMap(({ id, rows, column }) =>
          rows
            .filter((row) => !Number.isNaN(column[row]))
            .map((row): RawMember => ({
              value: convert(column[row], id.unit, change.unit) ?? NaN,
              row,
              labels: table.labels,
              group: id.labels,
            }))
        )
    );
    return perSample.find(({ length }) => length > 0) ?? [];
  }

  /** One run at a time, since each holds all of its rows while it is read. */
  async function read(side: Run[]): Promise<RawMember[][]> {
    const perRun: RawMember[][] = [];
    for (const run of side) {
      perRun.push(await membersIn(run));
    }
    return perRun.filter(({ length }) => length > 0);
  }
  const runs = { before: await read(before), after: await read(after) };
  const valuesOf = (side: RawMember[][]) => side.map((members) => members.map(({ value }) => value));
  return runs.before.length > 0 && runs.after.length > 0
    ? { ...memberSpread(valuesOf(runs.before), valuesOf(runs.after), change.after > change.before), runs }
    : undefined;
}
