import { alertEpisodes, type Episode } from '../analysis/alertEpisodes';
import { giveWay } from '../model/giveWay';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { toChange, type Change } from '../incidents/change';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import type { Watch } from './config';
import { planWatched } from './watchedSeries';
import { compileWatches } from './watches';

export interface ReplayedAlert extends Change {
  firedRun: Run;
  /** Absent while it is firing. */
  resolvedRun?: Run;
  reason?: Episode['reason'];
}

export interface ReplayAnswer extends Answer {
  /** In the order that they fired. */
  alerts: ReplayedAlert[];
  /** How many series were watched. */
  seriesCount: number;
}

/** The regression alerts that `serve` would have had firing at some run of the query. The query's detection wins. */
export async function replayAlerts(
  engine: Engine,
  watches: Watch[],
  query: Query,
  scope: QueryScope
): Promise<ReplayAnswer> {
  const context = createContext(scope);
  const alerts: ReplayedAlert[] = [];
  let seriesCount = 0;
  const plans = await planWatched(engine, compileWatches(watches), query, context);
  for (const [done, read] of plans.entries()) {
    scope.onProgress?.({ done, total: plans.length });
    for (const { series, options } of await read()) {
      await giveWay();
      scope.signal?.throwIfAborted();
      seriesCount += options ? 1 : 0;
      for (const { shift, fired, resolved, reason } of options ? alertEpisodes(series.values, options) : []) {
        if ((resolved ?? Infinity) >= series.visibleFrom) {
          const resolvedRun = resolved === undefined ? undefined : series.runs[resolved];
          alerts.push({
            ...toChange(series, shift, engine.settings),
            firedRun: series.runs[fired],
            resolvedRun,
            reason,
          });
        }
      }
    }
  }
  if (seriesCount === 0) {
    context.warn({ message: 'No series is both selected here and watched in a known direction.' });
  }
  return {
    alerts: alerts.sort((a, b) => a.firedRun.start - b.firedRun.start),
    seriesCount,
    warnings: context.warnings(),
  };
}
