import { detectShifts, fittedLevels } from '../analysis/detectShifts';
import type { Query } from '../model/query';
import { churnIn } from '../series/churnIn';
import { createContext, type Answer, type QueryScope, type Engine, type Progress } from '../series/engine';
import { detectionFor, HISTORY_RUNS } from './changes';
import { linked } from '../series/links';
import { loadSeries } from '../series/loadSeries';
import { groupPoints, PERIODS, runPoint, type Point } from '../series/points';
import { unknownRunKeys } from '../series/runLabels';
import { refOf, type Series, type SeriesRef } from '../series/series';
import { compileSlos, type SloLimit } from '../series/slos';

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
  /** Called now and then while a slow answer is still arriving. */
  onPartial?(answer: TrendAnswer, progress: Progress): void;
}

export async function trend(engine: Engine, query: Query, scope: TrendScope): Promise<TrendAnswer> {
  const context = createContext(scope);
  const withLevels = query.overlays.includes('levels');
  const sloOf = query.overlays.includes('slo') ? compileSlos(engine.settings.slos) : undefined;

  function draw(series: Series, levels?: Array<number | null>): TrendSeries {
    const { runs, values, samples, visibleFrom } = series;
    const points = runs
      .map((run, position) => ({
        ...runPoint(linked(run, engine.settings), values[position], samples[position]),
        level: levels?.[position],
      }))
      .slice(visibleFrom);
    const grouped = query.runGrouping.by === '' ? points : groupPoints(points, query.runGrouping);
    return { ...refOf(series), points: grouped, slo: sloOf?.(series) };
  }

  let shownAt = performance.now();
  const loaded = await loadSeries(engine, query, context, {
    historyRuns: withLevels ? HISTORY_RUNS : 0,
    onArrival(soFar, progress) {
      if (scope.onPartial && performance.now() - shownAt > PARTIAL_EVERY_MS) {
        scope.onPartial({ series: soFar().map((series) => draw(series)), warnings: context.warnings() }, progress);
        shownAt = performance.now();
      }
    },
  });

  for (const { label, values, metric } of churnIn(loaded)) {
    context.warn({
      message: `In ${metric}, the values of ${label} (such as ${values[0]}) do not recur from run to run, which breaks their trends. A "names" query proposes a rule.`,
    });
  }
  if (query.runGrouping.by !== '' && loaded.length > 0) {
    const runs = [...new Set(loaded.map((series) => series.runs))].flat();
    unknownRunKeys([query.runGrouping.by], runs, PERIODS).forEach((message) => context.warn({ message }));
  }
  const detection = detectionFor(engine, query);
  const series = loaded.map((each) =>
    draw(each, withLevels ? fittedLevels(each.values, detectShifts(each.values, detection)) : undefined)
  );
  return { series, warnings: context.warnings() };
}
