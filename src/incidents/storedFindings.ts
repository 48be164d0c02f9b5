/** The findings of a query's jobs: as an index stored them where that answers the query, and otherwise worked out. */
import { sort, sum } from 'd3-array';
import { isSet } from '../model/filter';
import type { JobFindings } from '../model/finding';
import type { Query } from '../model/query';
import { findRun } from '../model/run';
import { compileWildcards } from '../model/selector';
import type { SeriesRef } from '../model/series';
import type { Engine, QueryContext } from '../series/engine';
import { explainSelection } from '../series/explainMistakes';
import { warnIfIdle } from '../series/idleEntries';
import { resolveJobs } from '../series/jobs';
import type { MetricPlan } from '../series/loadSeries';
import { refOf } from '../series/series';
import { labelFilters } from '../series/seriesShape';
import { differingSettings, withPublishedWatches } from './judgedBy';
import { loadHistories, loadMetric, storedOrderOf, type JobHistory } from './load';

export async function findingsFor(given: Engine, query: Query, context: QueryContext): Promise<JobFindings[]> {
  const jobs = await resolveJobs(given, query.jobs, context);
  const names = jobs.map(({ name }) => name);
  const engine = await withPublishedWatches(given, names, context);
  const stored = (await engine.results.findings?.([...new Set(jobs.flatMap(({ sources }) => sources))], context)) ?? [];
  const isCurrent = (findings: JobFindings) =>
    differingSettings(engine, findings.judgedBy).length === 0 &&
    (findings.span?.newest ?? Infinity) <= (context.to ?? Infinity) &&
    !overridesSettings(query, context);
  const current = stored.filter((findings) => names.includes(findings.job) && isCurrent(findings));
  const whole = selectsSeries(query) ? [] : current.filter(({ lateRuns }) => lateRuns || !engine.repository);
  whole.forEach(({ warnings }) => warnings?.forEach(context.warn));
  const rest = names.filter((name) => !whole.some(({ job }) => job === name));
  const fresh =
    rest.length > 0 || names.length === 0
      ? await computeFindings(engine, { ...query, jobs: rest }, context, stored, current)
      : [];
  return sort([...whole, ...fresh], ({ job }) => names.indexOf(job));
}

/** Whether the query leaves out some series of the jobs that it selects. */
export function selectsSeries(query: Query): boolean {
  return [query.metrics, query.stats, labelFilters(query).filter(isSet)].flat().length > 0;
}

/** Whether the query gives a series other values, or other thresholds, than the settings do. */
export function overridesSettings(
  { groupBy, across, runs, detection }: Query,
  { splitBy = [] }: QueryContext
): boolean {
  const choices = [groupBy, splitBy, runs.exclude, runs.filters.filter(isSet)];
  return across !== 'max' || choices.flat().length > 0 || (detection.sensitivity ?? detection.minSize) !== undefined;
}

/** The `stored` findings still give the order of runs and the candidates. The `current` ones also give their ids. */
async function computeFindings(
  engine: Engine,
  query: Query,
  context: QueryContext,
  stored: JobFindings[],
  current: JobFindings[]
): Promise<JobFindings[]> {
  const histories = await loadHistories(engine, query, context, storedOrderOf(stored));
  const seen: SeriesRef[] = [];
  const progress = { done: 0, total: sum(histories, ({ plans }) => plans.length) };
  async function load(plan: MetricPlan) {
    context.onProgress?.({ ...progress, done: progress.done++ });
    const all = await loadMetric(engine, plan, context);
    all.forEach((series) => seen.push(refOf(series)));
    return all;
  }
  const all: JobFindings[] = [];
  for (const history of histories) {
    const { name, sources } = history.job;
    const earlier = current.find(({ job }) => job === name);
    // A page that reads an index's findings need not load the code that finds them.
    const { findingsOf } = await import(/* webpackChunkName: "findings" */ './findings');
    const findings = await findingsOf(engine, history, context, { detection: query.detection, earlier, load });
    const candidates = stored.flatMap((each) => (sources.includes(each.job) && each.candidates) || []);
    all.push({ ...findings, candidates });
  }
  const plans = histories.flatMap((history) => history.plans);
  await explainSelection(engine, query, seen, plans, context);
  await warnOfIdleAcceptances(engine, histories, context);
  return all;
}

export async function warnOfIdleAcceptances(engine: Engine, jobs: JobHistory[], context: QueryContext): Promise<void> {
  for (const entry of engine.settings.accepted) {
    const name = `The acceptance of run ${entry.run}`;
    await warnIfIdle(engine, name, entry, { jobs, plans: jobs.flatMap(({ plans }) => plans) }, context);
    const runs = jobs.flatMap(({ job, runs: own }) => (job.sources.some(compileWildcards(entry.jobs)) ? own : []));
    if (runs.length > 0 && !findRun(entry.run, runs)) {
      context.warn({ code: 'matches-nothing', message: `${name} matches no run.` });
    }
  }
}
