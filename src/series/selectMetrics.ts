import type { Filter } from '../model/filter';
import { UserError } from '../model/problems';
import type { Run } from '../model/run';
import { compileWildcards } from '../model/selector';
import { suggest } from '../model/suggest';
import { resolvePerfDashName } from '../perfdash/metricNames';
import { EVERY_RUN } from '../results/results';
import type { QueryContext, Engine } from './engine';
import { quietly, runsOf, type JobRuns } from './selectRuns';

/** How far back a name is looked for before it counts as mistyped. */
const RECENT_RUNS = 100;

/** A metric and, where it was named as in perf-dash, the part of it that perf-dash's chart shows. */
export interface MetricPick {
  metric: string;
  stats: string[];
  filters: Filter[];
}

export function metricsOf(runs: Run[]): string[] {
  return [...new Set(runs.flatMap(({ metrics }) => metrics))].sort();
}

/** No names means every metric. */
export function pickMetrics(names: string[], runs: Run[]): MetricPick[] {
  const available = metricsOf(runs);
  const whole = (metric: string): MetricPick => ({ metric, stats: [], filters: [] });
  if (names.length === 0) {
    return available.map(whole);
  }
  return names.flatMap((name) => {
    const direct = available.includes(name) ? [name] : available.filter(compileWildcards([name]));
    const chart = direct.length === 0 ? resolvePerfDashName(name, available) : undefined;
    return chart ? chart.metrics.map((metric) => ({ ...chart, metric })) : direct.map(whole);
  });
}

/** A metric that no selected job has is an error. One that only these runs, or only some jobs, lack is a warning. */
export async function checkMetrics(
  engine: Engine,
  names: string[],
  selected: JobRuns[],
  context: QueryContext
): Promise<void> {
  const withRuns = selected.filter(({ runs }) => runs.length > 0);
  for (const name of names) {
    const lacking = withRuns.filter(({ runs }) => pickMetrics([name], runs).length === 0);
    if (lacking.length === withRuns.length) {
      const window = { ...EVERY_RUN, limit: RECENT_RUNS };
      const recent = await Promise.all(selected.map(({ job }) => runsOf(engine, job, window, quietly(context))));
      const seen = [...recent.flat(), ...lacking.flatMap(({ runs }) => runs)];
      if (seen.length > 0 && pickMetrics([name], seen).length === 0) {
        const jobs = selected.map(({ job }) => job.name).join(' or ');
        throw new UserError(`There is no metric "${name}" in ${jobs}. ${suggest(name, metricsOf(seen))}`);
      }
    }
    lacking.forEach(({ job }) => context.warn({ message: `None of the selected runs of ${job.name} has ${name}.` }));
  }
}
