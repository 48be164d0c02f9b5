/** Judges the newest runs of every watched job. Results, config and decisions alone decide, so a restart changes no verdict. */
import { lineupsOf } from '../incidents/candidates';
import { runRef } from '../incidents/finding';
import { addTracked, noFindings, warnOfIdleAcceptances } from '../incidents/findings';
import { judgeFindings } from '../incidents/incident';
import { decisionsOf, warnOfIdleDecisions } from '../incidents/judge';
import { analysedRuns, trackMetric, type Tracked } from '../incidents/track';
import { messageOf, UserError, type Warning } from '../model/problems';
import { migrateQuery } from '../model/query';
import { compileSelector } from '../model/selector';
import type { Settings } from '../model/settings';
import { jobPaths } from '../results/index/format';
import { createContext, type QueryContext, type Engine } from '../series/engine';
import { fold } from '../series/fold';
import { resolveJobs, type Job } from '../series/jobs';
import { planSeries } from '../series/loadSeries';
import { LEAD_IN_RUNS } from '../series/selectRuns';
import { hasSimpleTwin, judgeSlos } from '../series/slos';
import { seriesId } from './exportedLabels';
import { jobStatus } from './jobStatus';
import { conclude, keepUnjudged, type Breach, type JobVerdicts, type SeriesVerdict, type Verdicts } from './verdicts';

/** Values whose median is the usual level. More are steadier, and slower to follow a change. */
const BASELINE_RUNS = 20;

export interface EvaluateOptions {
  /** Names or aliases; none means every job. */
  jobs?: string[];
  signal?: AbortSignal;
  /** What cannot be judged this time keeps its verdict from these. */
  earlier?: Verdicts;
  /** In place of `evaluateJob`, for a caller that has stored verdicts. */
  verdictsOf?(job: Job, context: QueryContext): Promise<JobVerdicts>;
}

export async function evaluate(engine: Engine, options: EvaluateOptions = {}): Promise<Verdicts> {
  const {
    jobs: wanted = [],
    signal,
    earlier,
    verdictsOf = (job, context) => evaluateJob(engine, job, context),
  } = options;
  const { watches } = engine;
  const context = createContext({ signal });
  const isWanted = ({ sources }: Job) => wanted.length === 0 || sources.some((name) => wanted.includes(name));
  const inScope = (await resolveJobs(engine, [], context)).filter(isWanted);
  const jobs: JobVerdicts[] = [];
  for (const job of inScope.filter(({ sources }) => watches.over(sources).length > 0)) {
    jobs.push(
      keepUnjudged(
        await verdictsOf(job, context),
        earlier?.jobs.find((before) => before.job === job.name)
      )
    );
  }
  // Servers that split the jobs may share a config, so a watch on another's jobs is not idle.
  const applying =
    wanted.length > 0 && inScope.length > 0 ? inScope.flatMap(({ sources }) => watches.over(sources)) : watches.all;
  const used = new Set(jobs.flatMap(({ usedWatches }) => usedWatches));
  const idleWatches = watches.all.flatMap((watch, position) =>
    watch.ignore || used.has(position) || !applying.includes(watch) ? [] : position + 1
  );
  const { unmatched, ...concluded } = conclude(engine, jobs, await decisionsOf(engine, context));
  const whole = jobs.flatMap(({ findings, failures }) => (failures.length === 0 && findings) || []);
  await warnOfIdleDecisions(engine, unmatched, whole, context);
  return { ...concluded, idleWatches, warnings: context.warnings() };
}

/** A metric that cannot be read costs only its own verdicts. With `engine.repository`, the findings get their lineups. */
export async function evaluateJob(engine: Engine, job: Job, outer: QueryContext): Promise<JobVerdicts> {
  const { settings, watches, repository } = engine;
  const verdicts: JobVerdicts = { job: job.name, series: [], breaches: [], usedWatches: [], failures: [] };
  // A lost file of the index leaves gaps that could pass for a recovery. A bad artifact is only that run's loss.
  const isLoss = ({ file = '' }: Warning) =>
    job.sources.some((name) => file.startsWith(`${jobPaths(name).folder}/raw/`));
  const context: QueryContext = {
    ...outer,
    warn: (warning) => (isLoss(warning) ? verdicts.failures.push(warning.message) : outer.warn(warning)),
  };
  const attempt = (work: () => Promise<void>) =>
    work().catch((error: unknown) => {
      context.signal?.throwIfAborted();
      verdicts.failures.push(messageOf(error));
    });
  const ofJob = watches.over(job.sources);
  const last = Math.max(analysedRuns(engine) - LEAD_IN_RUNS, ...ofJob.map(({ sloRuns }) => 2 * sloRuns));
  const query = migrateQuery({ jobs: [job.name], runs: { last } });
  const selectors = watches.all.map(compileSelector);

  await attempt(async () => {
    const planned = await planSeries(engine, query, context, analysedRuns(engine));
    const [selected] = planned.jobs;
    if (selected.runs.length === 0) {
      throw new UserError('The index has no run of it to judge.');
    }
    verdicts.status = jobStatus(
      job.name,
      selected.runs,
      ofJob.find((watch) => watch.silentAfter !== undefined)?.silentAfter
    );
    const findings = (verdicts.findings = noFindings(engine, selected));
    for (const plan of planned.plans) {
      await attempt(async () => {
        const failed = verdicts.failures.length;
        const tracked = await trackMetric(engine, query, plan, context);
        const used = selectors.flatMap((selects, position) =>
          tracked.some(({ series }) => selects(series)) ? position : []
        );
        verdicts.usedWatches = [...new Set([...verdicts.usedWatches, ...used])];
        if (verdicts.failures.length === failed) {
          tracked.forEach((each) => addTracked(findings, each));
          tracked.filter(isCurrent).forEach((each) => verdicts.series.push(verdictOn(each, settings)));
          verdicts.breaches.push(
            ...(hasSimpleTwin(plan.metric, selected.runs) ? [] : breachesIn(tracked, settings, context))
          );
        }
      });
    }
    const own = createContext(context);
    await warnOfIdleAcceptances(engine, planned, own);
    findings.warnings = own.warnings();
    findings.lineups =
      repository && (await lineupsOf(judgeFindings([findings], [], settings).incidents, repository, settings, context));
  });
  return verdicts;
}

/** Watched, and measured within the life of an alert. */
function isCurrent({ series: { values }, watch }: Tracked): boolean {
  return watch !== undefined && values.slice(-watch.maxAgeRuns).some((value) => value !== null);
}

function verdictOn({ series }: Tracked, settings: Settings): SeriesVerdict {
  const position = series.values.findLastIndex((value) => value !== null);
  const earlier = series.values.slice(0, position).filter((value) => value !== null);
  const { job, metric, labels, stat, unit, better } = series;
  return {
    job,
    metric,
    labels,
    stat,
    unit,
    better,
    latest: { run: runRef(series.runs[position], settings), value: series.values[position] ?? NaN },
    baseline: earlier.length > 0 ? fold(earlier.slice(-BASELINE_RUNS), 'median') : undefined,
  };
}

function breachesIn(tracked: Tracked[], settings: Settings, context: QueryContext): Breach[] {
  const rows = judgeSlos(
    tracked.map(({ series }) => series),
    settings,
    context
  ).filter(({ status }) => status === 'breached');
  const watches = new Map(
    (rows.length > 0 ? tracked : []).filter(isCurrent).map(({ series, watch }) => [seriesId(series), watch])
  );
  return rows.flatMap((row) => {
    const watch = watches.get(seriesId(row));
    return watch ? { ...row, lasting: row.streak >= watch.sloRuns } : [];
  });
}
