import { group, least } from 'd3-array';
import * as z from 'zod';
import { fittedLevels } from '../incidents/fittedLevels';
import { findingsFor } from '../incidents/storedFindings';
import { isChange } from '../model/finding';
import { isoTime } from '../model/formatTime';
import { CENTERS, type Query } from '../model/query';
import type { Run } from '../model/run';
import { fullKey, type SeriesRef } from '../model/series';
import { churnIn } from '../series/churnIn';
import {
  createContext,
  type Answer,
  type Engine,
  type Progress,
  type QueryContext,
  type QueryScope,
} from '../series/engine';
import { linked } from '../series/links';
import { loadSeries, planSeries, unfold } from '../series/loadSeries';
import { samplesAt } from '../series/measurements';
import { groupPoints, PERIODS, runPoint, type Point } from '../series/points';
import { unknownRunKeys } from '../series/runLabels';
import { refOf, type Series } from '../series/series';
import { compileSlos, type SloLimit } from '../series/slos';
import { quantityColumn, seriesColumns } from './columns';
import { defineKind, type Column, type Sheet } from './kind';
import { flag, queryOf, requiredJob, requiredMetric, seriesOptions } from './options';

/** A shorter interval shows progress better, but spends more of the wait on drawing. */
const PARTIAL_EVERY_MS = 700;

export interface TrendSeries extends SeriesRef {
  /** Oldest first: one for each run that has the metric, or for each group of runs. */
  points: Point[];
  /** With the `slo` overlay, where an SLO covers the series. */
  slo?: SloLimit;
}

export interface TrendAnswer extends Answer {
  series: TrendSeries[];
}

export interface TrendScope extends QueryScope {
  /** Points are made anew whenever they are asked for, so that a million are not held at once. */
  isStreamed?: boolean;
  /** Called now and then while a slow answer is still arriving. */
  onPartial?(answer: TrendAnswer, progress: Progress): void;
}

export const trendKind = defineKind({
  usage: 'query <source>',
  description: "print a metric's series, a point for each run",
  options: {
    ...seriesOptions,
    ...requiredJob,
    ...requiredMetric,
    groupRuns: flag(
      '<key>',
      'a point for each day, week, commit, version, release, result or metadata value',
      z.string().optional()
    ),
    center: flag('<center>', 'what stands for a group of runs (default: median)', z.enum(CENTERS).optional()),
  },
  async reply({ groupRuns = '', center = 'median', ...options }, { engine, scope }) {
    const { series, warnings } = await trend(
      engine,
      { ...queryOf(options), runGrouping: { by: groupRuns, center } },
      { ...scope, isStreamed: true }
    );
    const lazily = (each: TrendSeries) => ({
      ...refOf(each),
      get points() {
        return each.points.map(pointJson);
      },
    });
    const result = { series: series.map(lazily) };
    return { result, sheet: pointsSheet(series, groupRuns), eachRow: () => rowsOf(series), warnings };
  },
});

export async function trend(engine: Engine, query: Query, scope: TrendScope): Promise<TrendAnswer> {
  const context = createContext(scope);

  /** A metric's series share their runs. */
  const linkedOnce = new Map<Run[], Run[]>();
  function linkedRuns(runs: Run[]): Run[] {
    const done = linkedOnce.get(runs) ?? runs.map((run) => linked(run, engine.settings));
    linkedOnce.set(runs, done);
    return done;
  }

  function draw(series: Series, { levels, slo }: Overlay = {}): TrendSeries {
    const drawn = {
      ...refOf(series),
      get points() {
        const points = linkedRuns(series.runs).map((run, position) =>
          runPoint(run, series.values[position], samplesAt(series, position), levels?.[position])
        );
        return query.runGrouping.by === '' ? points : groupPoints(points, query.runGrouping);
      },
      slo,
    };
    return scope.isStreamed ? drawn : { ...drawn };
  }

  let shownAt = performance.now();
  const loaded = await loadSeries(engine, query, context, (soFar, progress) => {
    if (scope.onPartial && performance.now() - shownAt > PARTIAL_EVERY_MS) {
      scope.onPartial({ series: soFar().map((series) => draw(series)), warnings: context.warnings() }, progress);
      shownAt = performance.now();
    }
  });
  for (const { label, values, metric } of churnIn(loaded)) {
    context.warn({
      code: 'unstable-names',
      message: `In ${metric}, the values of ${label} (such as ${values[0]}) do not recur from run to run, which breaks their trends. A "names" query proposes a rule.`,
    });
  }
  if (query.runGrouping.by !== '' && loaded.length > 0) {
    const runs = [...new Set(loaded.map((series) => series.runs))].flat();
    unknownRunKeys([query.runGrouping.by], runs, PERIODS).forEach((message) =>
      context.warn({ code: 'matches-nothing', message })
    );
  }
  if (query.overlays.includes('levels')) {
    // Levels need the runs before the range too, and the lines need not wait for those.
    scope.onPartial?.(
      { series: loaded.map((series) => draw(series)), warnings: context.warnings() },
      { done: 1, total: 2 }
    );
  }
  const overlays = query.overlays.length > 0 ? await findOverlays(engine, query, loaded, context) : undefined;
  return { series: loaded.map((series) => draw(series, overlays?.get(series))), warnings: context.warnings() };
}

interface Overlay {
  /** For each of the series' runs. */
  levels?: Array<number | null>;
  slo?: SloLimit;
}

/** The levels are those of the changes that tables list. A group of series gets the tightest SLO among its members. */
async function findOverlays(engine: Engine, query: Query, loaded: Series[], context: QueryContext) {
  const found = query.overlays.includes('levels') ? await findingsFor(engine, query, context) : undefined;
  const changesOf = group(found?.flatMap((job) => job.found.filter(isChange)) ?? [], fullKey);
  const sloOf = query.overlays.includes('slo') ? compileSlos(engine.settings.slos, context) : () => undefined;
  const overlays = new Map<Series, Overlay>();
  for (const plan of (await planSeries(engine, query, context)).plans) {
    const membersOf = await unfold(engine, plan, context);
    const ids = new Set(plan.runs.map(({ id }) => id));
    const isOfPlan = ({ job, metric, runs }: Series) =>
      job === plan.job.name && metric === plan.metric && ids.has(runs[0].id);
    for (const series of loaded.filter(isOfPlan)) {
      const limits = membersOf(series).flatMap((member) => sloOf(member) ?? []);
      const slo = least(limits, ({ bound, limit }) => (bound === 'max' ? limit : -limit));
      overlays.set(series, { levels: found && fittedLevels(series, changesOf.get(fullKey(series)) ?? []), slo });
    }
  }
  return overlays;
}

function pointJson({ run, time, value, group, low, high, count }: Point) {
  const spread = group === undefined && count < 2 ? {} : { group, low, high, count };
  return { run: run.id, time: isoTime(time), value, ...spread };
}

function* rowsOf(series: TrendSeries[]): Generator<SeriesRef & Point> {
  for (const each of series) {
    for (const point of each.points) {
      yield Object.assign(refOf(each), point);
    }
  }
}

function pointsSheet(series: TrendSeries[], groupedBy: string): Sheet<SeriesRef & Point> {
  const quantity = (key: 'value' | 'low' | 'high') => quantityColumn<SeriesRef & Point>(key, (row) => row[key] ?? null);
  const own: Array<Column<SeriesRef & Point>> = groupedBy
    ? [
        { title: groupedBy, header: groupedBy, value: ({ group }) => group },
        ...(['value', 'low', 'high'] as const).map(quantity),
        { title: 'runs', type: 'count', value: ({ count }) => count },
      ]
    : [
        { title: 'run', value: ({ run }) => run.id },
        { title: 'time', type: 'time', value: ({ time }) => time },
        { title: 'result', value: ({ run }) => run.result },
        quantity('value'),
      ];
  return {
    get rows() {
      return [...rowsOf(series)];
    },
    columns: [...seriesColumns<SeriesRef>(series), ...own],
  };
}
