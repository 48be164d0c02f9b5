import { groups } from 'd3-array';
import { detectShifts } from '../analysis/detectShifts';
import { giveWay } from '../model/giveWay';
import type { Query } from '../model/query';
import type { Detection } from '../model/settings';
import { compileBaselines } from '../incidents/baseline';
import { toChange, type Change, type ChangeVerdict } from '../incidents/change';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import { loadSeries } from '../series/loadSeries';

/** Runs read from before the range, so that a change near its start has a level to differ from. */
export const HISTORY_RUNS = 50;

export interface ChangeRow extends Change {
  /** The settings accept it as the new baseline. */
  accepted: boolean;
  /** Changes that began in the same run of a job share this number, counted from 1, and probably a cause. */
  group: number;
}

export interface ChangesAnswer extends Answer {
  /** The worst group first, and the worst change first within a group. */
  changes: ChangeRow[];
  /** How many series were examined. */
  seriesCount: number;
}

/** A query's own sensitivity and minimum size win over the settings'. */
export function detectionFor({ settings }: Engine, { detection }: Pick<Query, 'detection'>): Detection {
  return {
    sensitivity: detection.sensitivity ?? settings.detection.sensitivity,
    minSize: detection.minSize ?? settings.detection.minSize,
  };
}

export async function findChanges(engine: Engine, query: Query, scope: QueryScope): Promise<ChangesAnswer> {
  const context = createContext(scope);
  const loaded = await loadSeries(engine, query, context, { historyRuns: HISTORY_RUNS });
  const detection = detectionFor(engine, query);
  const baselineOf = compileBaselines(engine.settings.accepted);
  const found: Array<Omit<ChangeRow, 'group'>> = [];
  for (const series of loaded) {
    await giveWay();
    scope.signal?.throwIfAborted();
    for (const shift of detectShifts(series.values, detection)) {
      if (shift.confirmed >= series.visibleFrom) {
        const baseline = baselineOf(series);
        found.push({
          ...toChange(series, shift, engine.settings),
          accepted: baseline > 0 && shift.earliest <= baseline,
        });
      }
    }
  }
  const together = groups(found.sort(worstFirst), ({ job, firstRun }) => JSON.stringify([job, firstRun.id]));
  const changes = together.flatMap(([, members], index) => members.map((change) => ({ ...change, group: index + 1 })));
  return { changes, seriesCount: loaded.length, warnings: context.warnings() };
}

const URGENCY: Record<ChangeVerdict, number> = { regression: 2, change: 1, improvement: 0 };

/** Halving is as large a change as doubling. So is leaving zero, which has no ratio and is often tiny. */
function magnitude({ before, after }: Change): number {
  return before * after > 0 ? Math.abs(Math.log(after / before)) : Math.LN2;
}

function worstFirst(a: Omit<ChangeRow, 'group'>, b: Omit<ChangeRow, 'group'>): number {
  return (
    Number(a.accepted) - Number(b.accepted) || URGENCY[b.verdict] - URGENCY[a.verdict] || magnitude(b) - magnitude(a)
  );
}
