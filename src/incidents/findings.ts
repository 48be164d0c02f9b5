/** The one place where a job's findings are put together, for a query, an index and `serve` alike. */
import { extent, group } from 'd3-array';
import { MIN_VALUES } from '../analysis/detectShifts';
import { TUNING } from '../analysis/tuning';
import { FINDINGS_VERSION, isChange, type Finding, type JobFindings } from '../model/finding';
import { giveWay } from '../model/giveWay';
import { findRun, orderOf, type Run } from '../model/run';
import { fullKey } from '../model/series';
import type { Detection } from '../model/settings';
import type { Engine, QueryContext } from '../series/engine';
import type { MetricPlan } from '../series/loadSeries';
import { countValues } from '../series/measurements';
import { fewMembersMoved } from '../series/membersMoved';
import { quietly } from '../series/selectRuns';
import { compileSlos } from '../series/slos';
import { activityOf, noteSeries } from './health/activity';
import { differingSettings, judgedBy } from './judgedBy';
import { loadMetric, type JobHistory, type LoadedSeries } from './load';
import { measurementChanges } from './measurement';
import { alertingDirection } from './track/context';
import { trackSeries } from './track/track';
import { unjudgedSeries, whyJobUnjudged, whySeriesUnjudged } from './unjudged';

export interface FindOptions {
  detection?: Detection;
  /** The job's findings so far, as an index stored them. */
  earlier?: JobFindings;
  /** In place of `loadMetric`, for a caller that wants to see the series too, or to outlive a metric that fails. */
  load?(plan: MetricPlan): Promise<LoadedSeries[]>;
}

/** Loads and tracks one metric at a time, so that memory holds one. */
export async function findingsOf(
  engine: Engine,
  history: JobHistory,
  context: QueryContext,
  { detection = {}, earlier, load = (plan) => loadMetric(engine, plan, context) }: FindOptions = {}
): Promise<JobFindings> {
  const { settings } = engine;
  const { job, runs, plans, lateRuns } = history;
  const [oldest, newest] = extent(runs, ({ start }) => start);
  const activity = activityOf(engine, history);
  const findings: JobFindings = {
    version: FINDINGS_VERSION,
    job: job.name,
    sourceJobs: job.sources,
    judgedBy: judgedBy(engine),
    found: [],
    unjudged: whyJobUnjudged(history),
    counts: { selected: 0, judged: 0, watched: 0 },
    span: oldest === undefined ? undefined : { oldest, newest },
    activity,
    lateRuns,
    acceptedRuns: { ...earlier?.acceptedRuns, ...placesOf(settings.accepted, runs) },
  };
  const told = group(stillTold(engine, earlier, runs), fullKey);
  const tracking = { settings, detection, jobRuns: runs, sloOf: compileSlos(settings.slos, quietly(context)) };
  for (const plan of plans) {
    const all = await load(plan);
    if (activity) {
      noteSeries(activity, all, settings);
    }
    const reasons = whySeriesUnjudged(all);
    for (const [index, series] of all.entries()) {
      await giveWay();
      context.signal?.throwIfAborted();
      const earlierOwn = told.get(fullKey(series)) ?? [];
      for (const finding of trackSeries(series, tracking, earlierOwn)) {
        findings.found.push(await withFewMembers(engine, finding, earlierOwn, plan, context));
      }
      tally(findings, series, reasons[index]);
    }
  }
  const marked = new Set(measurementChanges(findings.found));
  const found = findings.found.map((each): Finding => (marked.has(each) ? { ...each, verdict: 'measurement' } : each));
  return { ...findings, found };
}

/** Notes where only a few members moved. That may read raw rows, so it is worked out only once for each change. */
async function withFewMembers(
  engine: Engine,
  finding: Finding,
  told: Finding[],
  plan: MetricPlan,
  context: QueryContext
): Promise<Finding> {
  if (!isChange(finding) || finding.isReturn) {
    return finding;
  }
  const earlier = told.filter(isChange).find(({ id }) => id === finding.id);
  const few = earlier ? earlier.few : await fewMembersMoved(engine, finding, plan, quietly(context));
  return few ? { ...finding, few } : finding;
}

/** The earlier findings that still hold. Under new settings, those are only the ones whose runs have been pruned. */
function stillTold(engine: Engine, earlier: JobFindings | undefined, [oldest]: Run[]): Finding[] {
  const isReplay = earlier && differingSettings(engine, earlier.judgedBy).length > 0;
  const isPruned = ({ previousRun }: Finding) => orderOf(previousRun) < orderOf(oldest);
  return (oldest && earlier?.found.filter((finding) => !isReplay || isPruned(finding))) ?? [];
}

function tally({ counts, unjudged }: JobFindings, series: LoadedSeries, whyUnjudged?: string): void {
  const isCurrent = countValues(series.values) >= MIN_VALUES && countValues(series.values, TUNING.evidenceRuns) > 0;
  if (whyUnjudged) {
    unjudged.push(unjudgedSeries(series, whyUnjudged));
  }
  if (whyUnjudged || isCurrent) {
    counts.selected++;
    counts.judged += Number(!whyUnjudged);
    counts.watched += Number(alertingDirection(series, series.watch) !== undefined);
  }
}

function placesOf(named: Array<{ run: string }>, runs: Run[]): JobFindings['acceptedRuns'] {
  const found = named.map(({ run: id }) => [id, findRun(id, runs)] as const);
  return Object.fromEntries(found.flatMap(([id, run]) => (run ? [[id, orderOf(run)]] : [])));
}
