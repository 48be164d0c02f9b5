import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { compileWildcards } from '../model/selector';
import type { Settings } from '../model/settings';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import { linked } from '../series/links';
import { loadSeries } from '../series/loadSeries';
import { metricsOf } from '../series/selectMetrics';
import type { JobRuns } from '../series/selectRuns';
import { refOf, type Series, type SeriesRef } from '../series/series';
import { compileStats } from '../series/seriesShape';
import { compileSlos, slosInForce, type SloLimit } from '../series/slos';

const SLOW_CALLS = 'SlowCount';

/** `forgiven` is over the limit, but within the allowance of slow calls. */
export type SloStatus = 'breached' | 'forgiven' | 'met';

export interface SloRow extends SeriesRef {
  slo: SloLimit;
  /** The newest run that has a value; `value`, `status` and `headroom` are about it. */
  run: Run;
  /** How many newer runs have the metric but not this series. */
  runsSince: number;
  value: number;
  status: SloStatus;
  /** The share of the limit that is left; negative past it. */
  headroom: number;
  /** How many of the selected runs have a value, and how many of those breach the limit. */
  runs: number;
  breaches: number;
  /** Breaches in a row, up to `run`. */
  streak: number;
  lastBreach?: Run;
}

export interface SloAnswer extends Answer {
  /** Breaches first, then the least headroom. */
  rows: SloRow[];
}

export async function checkSlos(engine: Engine, query: Query, scope: QueryScope): Promise<SloAnswer> {
  const context = createContext(scope);
  const hasSlo = slosInForce(engine.settings.slos).map(({ metrics }) => compileWildcards(metrics));
  const onlyMetric = (metric: string, selected: JobRuns) =>
    hasSlo.some((covers) => covers(metric)) && (query.metrics.length > 0 || !hasSimpleTwin(metric, selected));
  // Every stat, because the allowance needs `SlowCount` beside the latency.
  const loaded = await loadSeries(engine, { ...query, stats: [] }, context, { onlyMetric });

  const sloOf = compileSlos(engine.settings.slos);
  const isStat = compileStats(query.stats);
  const slowCalls = new Map(
    loaded.filter(({ stat }) => stat === SLOW_CALLS).map((series) => [itemKey(series), series.values])
  );
  const rows = loaded.flatMap((series) => {
    const slo = isStat(series.stat) ? sloOf(series) : undefined;
    return slo ? [judge(series, slo, slowCalls.get(itemKey(series)) ?? [], engine.settings)] : [];
  });
  if (rows.length === 0 && context.warnings().length === 0) {
    context.warn({
      message:
        'No SLO covers these results. The official ones are for API call latency and pod startup; the settings can add others.',
    });
  }
  const isBreached = ({ status }: SloRow) => Number(status === 'breached');
  rows.sort((a, b) => isBreached(b) - isBreached(a) || a.headroom - b.headroom);
  return { rows, warnings: context.warnings() };
}

const itemKey = ({ job, metric, labels }: Series) => JSON.stringify([job, metric, labels]);

/** Where a test takes both measurements of API latency, ClusterLoader2 enforces only the `_simple` one. */
function hasSimpleTwin(metric: string, { runs }: JobRuns): boolean {
  const twin = metric
    .replace(/^APIResponsivenessPrometheus_/, '$&simple_')
    .replace(/Responsiveness_Prometheus$/, '$&Simple');
  return twin !== metric && metricsOf(runs).includes(twin);
}

function judge(series: Series, slo: SloLimit, slowCalls: Array<number | null>, settings: Settings): SloRow {
  const judged = series.values.flatMap((value, position) => {
    if (value === null) {
      return [];
    }
    const margin = slo.bound === 'max' ? slo.limit - value : value - slo.limit;
    const forgiven = slo.allowedSlowCalls > 0 && (slowCalls[position] ?? Infinity) <= slo.allowedSlowCalls;
    const status: SloStatus = margin >= 0 ? 'met' : forgiven ? 'forgiven' : 'breached';
    return { position, value, status, headroom: margin / (Math.abs(slo.limit) || 1) };
  });
  const breaches = judged.filter(({ status }) => status === 'breached');
  const { position, ...newest } = judged[judged.length - 1];
  const lastBreach = breaches.at(-1);
  return {
    ...refOf(series),
    slo,
    ...newest,
    run: linked(series.runs[position], settings),
    runsSince: series.runs.length - 1 - position,
    runs: judged.length,
    breaches: breaches.length,
    streak: judged.length - 1 - judged.findLastIndex(({ status }) => status !== 'breached'),
    lastBreach: lastBreach && linked(series.runs[lastBreach.position], settings),
  };
}
