import { compileSelector, compileWildcards, pickMetrics, type Selectable } from '../model/selector';
import type { Selector } from '../model/settings';
import { listSome } from '../model/suggest';
import { convert } from '../model/units';
import type { Engine, QueryContext } from './engine';
import { resolveJobs, type Job } from './jobs';
import type { MetricPlan } from './loadSeries';
import { seriesIn } from './readMetric';
import { metricsOf, quietly, type JobRuns } from './selectRuns';
import type { SloInForce } from './slos';

/**
 * Warns of an SLO, an acceptance or the like that selects nothing: a mistyped name must not pass for health.
 * It is given the benefit of the doubt where it is for jobs or metrics that the query does not read.
 */
export async function warnIfIdle(
  engine: Engine,
  name: string,
  entry: Selector & Partial<Pick<SloInForce, 'unit' | 'covers'>>,
  { jobs, plans }: { jobs: JobRuns[]; plans: MetricPlan[] },
  context: QueryContext
): Promise<void> {
  const isJob = compileWildcards(entry.jobs);
  const isMeant = (job: Job) => [job.name, ...job.sources].some(isJob);
  const meant = jobs.filter(({ job }) => isMeant(job));
  if (meant.length === 0 && !(await resolveJobs(engine, [], context)).some(isMeant)) {
    context.warn({ code: 'matches-nothing', message: `${name} matches no job.` });
  }
  const selects = entry.covers ?? compileSelector(entry);
  const covers = (series: Selectable & { unit: string }) =>
    selects(series) && convert(1, entry.unit ?? series.unit, series.unit) !== undefined;
  for (const { job, runs } of meant) {
    for (const { metric } of pickMetrics(entry.metrics, metricsOf(runs))) {
      const own = plans.filter((each) => each.job === job && each.metric === metric);
      const ids = (await Promise.all(own.map((plan) => seriesIn(engine, plan, quietly(context))))).flat();
      if (own.length === 0 || ids.some((id) => covers({ ...id, metric, job: job.name, sourceJobs: job.sources }))) {
        return;
      }
    }
  }
  const judged = meant.flatMap(({ job, runs }) => (runs.length > 0 ? job.name : []));
  if (judged.length > 0) {
    const inUnit = entry.unit === undefined ? '' : ` that can be measured in ${entry.unit}`;
    context.warn({ code: 'matches-nothing', message: `${name} matches no series of ${listSome(judged)}${inUnit}.` });
  }
}
