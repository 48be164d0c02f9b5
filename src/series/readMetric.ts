import { groups } from 'd3-array';
import { giveWay, inTurn } from '../model/giveWay';
import { compareText, type Labels } from '../model/labels';
import { LIMITS, MOST_HELD_SERIES } from '../model/limits';
import { UserError } from '../model/problems';
import { isProfile } from '../model/profile';
import type { Run } from '../model/run';
import { seriesKey, type Fold, type SeriesId } from '../model/series';
import type { ReadContext, Rollups } from '../results/results';
import { samplesByTable, setSample, type SampledSeries } from '../results/sampledSeries';
import { StorageError } from '../storage/storage';
import { eachRun } from './eachRun';
import type { Engine } from './engine';
import { fold } from './fold';
import { rollUp, type FoldedValue, type Projection } from './rollUp';
import type { SeriesShape } from './seriesShape';
import { fillSmallFunctions } from './smallFunctions';
import { withSplit } from './splitRuns';

export interface MetricRead {
  metric: string;
  /** Those that have the metric. */
  runs: Run[];
  /** It sees the labels of `split` too. */
  shape: SeriesShape;
  /** Labels that the series get from these runs. */
  split?: Labels;
  /** Called as runs arrive, with a way to see the series so far. */
  onRuns?(count: number, soFar: () => SampledSeries[]): void;
}

/** How folded series fold further. The others (mean, median, p90) need every member, which only raw tables have. */
const FOLD_OF_FOLDS: Partial<Record<Fold, Fold>> = { max: 'max', min: 'min', sum: 'sum', count: 'sum' };

const needsMembers = ({ regroup, across }: SeriesShape) => regroup !== undefined && !FOLD_OF_FOLDS[across];

/** One metric's series over some runs. */
export async function readMetric(engine: Engine, read: MetricRead, context: ReadContext): Promise<SampledSeries[]> {
  const {
    shape: { wants, regroup, across },
    split = {},
    onRuns,
  } = read;
  const labelled = withSplit(split);
  const shape: SeriesShape = {
    across,
    wants: (id) => wants(labelled(id)),
    regroup: regroup && ((id) => regroup(labelled(id))),
  };
  const finish = (all: SampledSeries[]) =>
    regroup ? all : all.map(({ id, samples }) => ({ id: labelled(id), samples }));
  const onArrival: MetricRead['onRuns'] = (count, soFar) => onRuns?.(count, () => finish(soFar()));
  const stored = await readStored(engine, { ...read, shape, onRuns: onArrival }, context);
  if (isProfile(read.metric) && !regroup) {
    await fillSmallFunctions(engine, { ...read, across }, stored, context);
  }
  return finish(stored);
}

/** The runs that reported the metric, and of which this read can learn nothing. Their gaps do not mean that a series was absent. */
export async function lostRuns(
  engine: Engine,
  { metric, runs, shape }: MetricRead,
  context: ReadContext
): Promise<Run[]> {
  const form = needsMembers(shape) || !(await usableRollups(engine, runs, context)) ? 'raw rows' : 'rollups';
  return (await engine.results.rollups?.lostRuns(runs, metric, form, context)) ?? [];
}

/** From rollups where they can answer, and from raw tables otherwise. Neither knows of splits. */
async function readStored(engine: Engine, read: MetricRead, context: ReadContext): Promise<SampledSeries[]> {
  const { metric, runs, shape } = read;
  const { wants, across, regroup } = shape;
  const further = FOLD_OF_FOLDS[across];
  if (regroup && needsMembers(shape)) {
    const project: Projection = (id) => (wants(id) ? regroup(id) : undefined);
    return collect(
      read,
      context,
      (series) => series,
      (run) => foldRun(engine, run, metric, across, context, project)
    );
  }
  const finish = (series: SampledSeries[]) => (regroup && further ? foldTogether(series, regroup, further) : series);
  const rolledUp = await readRollups(engine, read, context);
  if (rolledUp) {
    const series = finish(rolledUp);
    read.onRuns?.(runs.length, () => series);
    return series;
  }
  const foldedOf = async (run: Run) =>
    (await foldRun(engine, run, metric, across, context)).filter(({ id }) => wants(id));
  return collect(read, context, finish, foldedOf);
}

async function readRollups(
  engine: Engine,
  { metric, runs, shape }: MetricRead,
  context: ReadContext
): Promise<SampledSeries[] | undefined> {
  const rollups = await usableRollups(engine, runs, context);
  const wantedIn = async (count: 1 | 2) =>
    (await rollups?.series(runs, metric, context, count))?.filter(shape.wants) ?? [];
  const all = await wantedIn(1);
  const wanted = all.length > LIMITS.series ? withoutStrays(all.length, await wantedIn(2), metric, context) : all;
  try {
    return await rollups?.samples(runs, metric, wanted, shape.across, context);
  } catch (error) {
    // With the host down, trying each run's raw file would only take longer to fail.
    if (!(error instanceof UserError) || (error instanceof StorageError && error.fault !== 'missing')) {
      throw error;
    }
    context.warn({
      code: 'slow-index',
      message: `Raw rows were read in place of a rollup of ${metric}. ${error.message}`,
    });
    return undefined;
  }
}

/** The series that have a number in any of the runs. An index knows them without reading data. */
export async function seriesIn(
  engine: Engine,
  { metric, runs, split = {} }: Pick<MetricRead, 'metric' | 'runs' | 'split'>,
  context: ReadContext
): Promise<SeriesId[]> {
  const shape: SeriesShape = { wants: () => true, across: 'max' };
  const ids =
    (await (await usableRollups(engine, runs, context))?.series(runs, metric, context)) ??
    (await readStored(engine, { metric, runs, shape }, context)).map(({ id }) => id);
  return ids.map(withSplit(split));
}

async function usableRollups(
  { results, namer }: Engine,
  runs: Run[],
  context: ReadContext
): Promise<Rollups | undefined> {
  if ((await results.rollups?.match(runs, namer.fingerprint, context)) === false) {
    context.warn({
      code: 'slow-index',
      message:
        'The index was built with other naming rules, so its raw rows were read, which is slower. Index again with these rules.',
    });
    return undefined;
  }
  return results.rollups;
}

async function foldRun(
  engine: Engine,
  run: Run,
  metric: string,
  across: Fold,
  context: ReadContext,
  project?: Projection
): Promise<FoldedValue[]> {
  const key = JSON.stringify([run.job, run.id, run.revision, metric, across]);
  const remembered = project ? undefined : engine.folded.get(key);
  await giveWay();
  if (remembered) {
    return remembered;
  }
  let warned = false;
  const tables = await engine.results.tables(run, metric, {
    signal: context.signal,
    warn(warning) {
      warned = true;
      context.warn(warning);
    },
  });
  const values = await inTurn(() => rollUp(tables, engine.namer, [across], project)).catch((error: unknown) => {
    if (!(error instanceof UserError)) {
      throw error;
    }
    warned = true;
    context.warn({ message: `Run ${run.id}, ${metric}: ${error.message}`, run: run.id });
    return [];
  });
  // A run with warnings is folded anew each time, so that they are given each time.
  if (!project && !warned) {
    engine.folded.set(key, values);
  }
  return values;
}

async function collect(
  { metric, runs, onRuns }: MetricRead,
  context: ReadContext,
  finish: (series: SampledSeries[]) => SampledSeries[],
  foldedOf: (run: Run) => Promise<FoldedValue[]>
): Promise<SampledSeries[]> {
  const bySeries = new Map<string, SampledSeries>();
  const soFar = () => finish([...bySeries.values()]);
  await eachRun(runs, context.signal, async (run, position) => {
    for (const { id, sample, folds } of await foldedOf(run)) {
      const key = seriesKey(id);
      const series = bySeries.get(key) ?? { id, samples: [] };
      setSample(series, position, sample, folds[0]);
      bySeries.set(key, series);
    }
    if (bySeries.size > MOST_HELD_SERIES) {
      throw tooManySeries(metric);
    }
    onRuns?.(1, soFar);
  });
  const lasting = () => [...bySeries.values()].filter(({ samples }) => Object.keys(samples).length > 1);
  return bySeries.size > LIMITS.series ? finish(withoutStrays(bySeries.size, lasting(), metric, context)) : soFar();
}

function foldTogether(series: SampledSeries[], regroup: (id: SeriesId) => SeriesId, how: Fold): SampledSeries[] {
  // A sum's last digit depends on its order, which must not follow the order of downloads.
  const ordered = series.toSorted((a, b) => compareText(seriesKey(a.id), seriesKey(b.id)));
  return groups(ordered, ({ id }) => seriesKey(regroup(id))).map(([, members]) => {
    const gathered: number[][][] = [];
    for (const member of members) {
      member.samples.forEach((_, run) =>
        samplesByTable(member, run).forEach((value, table) => ((gathered[run] ??= [])[table] ??= []).push(value))
      );
    }
    // `map` keeps the holes.
    return { id: regroup(members[0].id), samples: gathered.map((ofRun) => ofRun.map((values) => fold(values, how))) };
  });
}

/** Past the limit, the series that only one run has give way, so that one wild run does not cost a metric its alerts. */
function withoutStrays<T>(count: number, lasting: T[], metric: string, context: ReadContext): T[] {
  if (lasting.length === 0 || lasting.length > LIMITS.series) {
    throw tooManySeries(metric);
  }
  context.warn({
    code: 'unstable-names',
    message: `${metric} has too many series here, so the ${count - lasting.length} that only one run has are left out. A naming rule can join them.`,
  });
  return lasting;
}

function tooManySeries(metric: string): UserError {
  return new UserError(`${metric} has more than ${LIMITS.series} series here. Add a filter or a naming rule.`);
}
