/** What is found in each job. An index stores it, since a window, incidents and decisions are only views of it. */
import { fingerprint } from '../model/fingerprint';
import type { Warning } from '../model/problems';
import type { Query } from '../model/query';
import { compileWildcards } from '../model/selector';
import type { Engine, QueryContext } from '../series/engine';
import { explainSelection } from '../series/explainMistakes';
import { warnIfIdle } from '../series/idleEntries';
import { resolveJobs } from '../series/jobs';
import { planSeries, type MetricPlan } from '../series/loadSeries';
import { whyJobUnjudged, type JobRuns } from '../series/selectRuns';
import { isVisible, refOf, type SeriesRef } from '../series/series';
import { labelFilters } from '../series/seriesShape';
import { isSet } from '../model/filter';
import { positionOf } from './accepted';
import type { Lineup } from './candidates';
import { alertingDirection, type Change } from './change';
import type { Finding } from './finding';
import type { Presence } from './presence';
import { analysedRuns, trackMetric, whyUnjudged, type Tracked, type Unjudged } from './track';

/** Raise it with any change to what is found or how it is stored, so that stored findings are worked out anew. */
const DETECTOR_VERSION = 3;

/** A series with too few values that has been missing for so long is gone. Fewer would overlook one that is only rare. */
const GONE_AFTER_RUNS = 20;

export interface Findings {
  job: string;
  /** In all the runs that were analysed, and not only the selected ones. */
  changes: Change[];
  presences: Presence[];
  unjudged: Unjudged[];
  /** How many series were selected, how many of those were judged, and how many can alert. */
  counts: { selected: number; judged: number; watched: number };
  /** The analysed runs' starts, and whether the job has none before them. Absent where it has no run. */
  span?: { oldest: number; newest: number; isWhole: boolean };
  /** About the settings, for a reader of stored findings. */
  warnings?: Warning[];
  /** What `index --repo` found for the job's incidents. */
  lineups?: Lineup[];
}

/** Stored findings hold for engines with the same key. */
export function findingsKey({ settings, watches, namer }: Engine): string {
  const { aliases, slos, detection, excludedRuns, accepted, splitBy, runUrl, repoUrl } = settings;
  const terms = { aliases, slos, detection, excludedRuns, accepted, splitBy, runUrl, repoUrl };
  return fingerprint([DETECTOR_VERSION, namer.fingerprint, terms, watches.all]);
}

export function noFindings(engine: Engine, selected: JobRuns): Findings {
  const all = [...selected.history, ...selected.runs];
  const span = all.at(0) && {
    oldest: all[0].start,
    newest: all[all.length - 1].start,
    isWhole: all.length < analysedRuns(engine),
  };
  const counts = { selected: 0, judged: 0, watched: 0 };
  return { job: selected.job.name, changes: [], presences: [], unjudged: whyJobUnjudged(selected), counts, span };
}

export function addTracked({ changes, presences, unjudged, counts }: Findings, tracked: Tracked): void {
  changes.push(...tracked.changes);
  presences.push(...tracked.presences);
  const { values } = tracked.series;
  const lacks = whyUnjudged(tracked);
  if (
    isVisible(tracked.series) &&
    (lacks.length === 0 || values.slice(-GONE_AFTER_RUNS).some((value) => value !== null))
  ) {
    unjudged.push(...lacks);
    counts.selected++;
    counts.judged += 1 - lacks.length;
    counts.watched += Number(alertingDirection(tracked.series, tracked.watch) !== undefined);
  }
}

/** For each job of the query: as stored where that answers it, and otherwise worked out. */
export async function findingsFor(engine: Engine, query: Query, context: QueryContext): Promise<Findings[]> {
  const jobs = (await resolveJobs(engine, query.jobs, context)).map(({ name }) => name);
  const isPlain = !isNarrowed(query) && !context.splitBy?.length;
  const stored = isPlain ? await engine.results.findings?.(jobs, findingsKey(engine), context) : [];
  const usable = (stored ?? [])
    .filter((findings) => covers(engine, findings, query, context))
    .map((findings) => ({ ...findings, lineups: findings.lineups ?? [] }));
  usable.forEach(({ warnings }) => warnings?.forEach(context.warn));
  const rest = jobs.filter((job) => !usable.some((findings) => findings.job === job));
  const fresh = rest.length > 0 || jobs.length === 0 ? await workOut(engine, { ...query, jobs: rest }, context) : [];
  return [...usable, ...fresh].sort((a, b) => jobs.indexOf(a.job) - jobs.indexOf(b.job));
}

/** Whether the query leaves out, or judges otherwise, something of the jobs that it selects. */
export function isNarrowed(query: Query): boolean {
  const { metrics, stats, groupBy, across, runs, detection } = query;
  const choices = [metrics, stats, groupBy, runs.exclude, [...labelFilters(query), ...runs.filters].filter(isSet)];
  return across !== 'max' || choices.flat().length > 0 || (detection.sensitivity ?? detection.minSize) !== undefined;
}

/** The window must end at the newest run, and begin well within the analysed ones. */
function covers(
  engine: Engine,
  { span }: Findings,
  { runs }: Query,
  { from = -Infinity, to = Infinity }: QueryContext
): boolean {
  if (!span || to < span.newest || from > span.newest) {
    return false;
  }
  return span.isWhole || (runs.last ?? Infinity) <= analysedRuns(engine) / 2 || from >= (span.oldest + span.newest) / 2;
}

async function workOut(engine: Engine, query: Query, context: QueryContext): Promise<Findings[]> {
  const planned = await planSeries(engine, query, context, analysedRuns(engine));
  const byJob = new Map(planned.jobs.map((selected) => [selected, noFindings(engine, selected)]));
  const seen: SeriesRef[] = [];
  for (const [done, plan] of planned.plans.entries()) {
    context.onProgress?.({ done, total: planned.plans.length });
    for (const tracked of await trackMetric(engine, query, plan, context)) {
      addTracked(byJob.get(plan.whole) as Findings, tracked);
      seen.push(...(isVisible(tracked.series) ? [refOf(tracked.series)] : []));
    }
  }
  await explainSelection(engine, query, seen, planned.plans, context);
  await warnOfIdleAcceptances(engine, planned, context);
  return [...byJob.values()];
}

export async function warnOfIdleAcceptances(
  engine: Engine,
  planned: { jobs: JobRuns[]; plans: MetricPlan[] },
  context: QueryContext
): Promise<void> {
  for (const entry of engine.settings.accepted) {
    const name = `The acceptance of run ${entry.run}`;
    await warnIfIdle(engine, name, entry, planned, context);
    const meant = planned.jobs.filter(({ job }) => [job.name, ...job.sources].some(compileWildcards(entry.jobs)));
    const runs = meant.flatMap(({ history, runs: selected }) => [...history, ...selected]);
    if (runs.length > 0 && positionOf(entry.run, runs) < 0) {
      context.warn({ code: 'matches-nothing', message: `${name} matches no run.` });
    }
  }
}

/** A window shows what was confirmed, grew or recovered in it, and what still alerts or climbs at its end. */
export function compileWindow({ runs: { last = Infinity } }: Query, { from = -Infinity }: Pick<QueryContext, 'from'>) {
  return ({ settled }: Finding) => !settled || (settled.runsAgo < last && settled.time >= from);
}
