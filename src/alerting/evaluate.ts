/** Judges the newest runs of every watched job. Results and config alone decide, so a restart changes no verdict. */
import { greatest, median } from 'd3-array';
import { isFiring } from '../incidents/change';
import { analysedRuns, trackMetric, type Tracked } from '../incidents/track';
import { messageOf, UserError, type Warning } from '../model/problems';
import { migrateQuery } from '../model/query';
import { compileSelector, type Selectable } from '../model/selector';
import type { Settings } from '../model/settings';
import { jobPaths } from '../results/index/format';
import { createContext, type QueryContext, type Engine } from '../series/engine';
import { resolveJobs, type Job } from '../series/jobs';
import { linked } from '../series/links';
import { planSeries } from '../series/loadSeries';
import { refOf } from '../series/series';
import { hasSimpleTwin, judgeSlos } from '../series/slos';
import { seriesId } from './exportedLabels';
import { jobStatus } from './jobStatus';
import type { Breach, JobVerdicts, SeriesVerdict, Verdicts } from './verdicts';

/** Values whose median is the usual level. More are steadier, and slower to follow a change. */
const BASELINE_RUNS = 20;

export interface EvaluateOptions {
  /** Names or aliases; none means every job. */
  jobs?: string[];
  signal?: AbortSignal;
}

export async function evaluate(engine: Engine, { jobs: wanted = [], signal }: EvaluateOptions = {}): Promise<Verdicts> {
  const { watches } = engine;
  const context = createContext({ signal });
  const isWanted = ({ sources }: Job) => wanted.length === 0 || sources.some((name) => wanted.includes(name));
  const inScope = (await resolveJobs(engine, [], context)).filter(isWanted);
  // Servers that split the jobs may share a config, so a watch on another's jobs is not idle.
  const applying =
    wanted.length > 0 && inScope.length > 0 ? inScope.flatMap(({ sources }) => watches.over(sources)) : watches.all;
  const idle = new Map(applying.filter(({ ignore }) => !ignore).map((watch) => [watch, compileSelector(watch)]));
  const see = (series: Selectable) => idle.forEach((selects, watch) => selects(series) && idle.delete(watch));
  const jobs: JobVerdicts[] = [];
  for (const job of inScope.filter(({ sources }) => watches.over(sources).length > 0)) {
    jobs.push(await evaluateJob(engine, job, see, context));
  }
  const idleWatches = [...idle.keys()].map((watch) => watches.all.indexOf(watch) + 1).sort((a, b) => a - b);
  return { jobs, idleWatches, warnings: context.warnings() };
}

/** A metric that cannot be read costs only its own verdicts. */
async function evaluateJob(
  engine: Engine,
  job: Job,
  see: (series: Selectable) => void,
  outer: QueryContext
): Promise<JobVerdicts> {
  const verdicts: JobVerdicts = { job: job.name, series: [], breaches: [], failures: [] };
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
  const ofJob = engine.watches.over(job.sources);
  const last = Math.max(analysedRuns(engine), ...ofJob.map(({ sloRuns }) => 2 * sloRuns));
  const query = migrateQuery({ jobs: [job.name], runs: { last } });

  await attempt(async () => {
    const { jobs, plans } = await planSeries(engine, query, context);
    const [{ runs }] = jobs;
    if (runs.length === 0) {
      throw new UserError('The index has no run of it to judge.');
    }
    verdicts.status = jobStatus(job.name, runs, ofJob.find((watch) => watch.silentAfter !== undefined)?.silentAfter);
    for (const plan of plans.filter(({ metric }) => engine.watches.over(job.sources, metric).length > 0)) {
      await attempt(async () => {
        const failed = verdicts.failures.length;
        const tracked = await trackMetric(engine, query, plan, context);
        tracked.forEach(({ series }) => see(series));
        if (verdicts.failures.length === failed) {
          const current = tracked.filter(isCurrent);
          verdicts.series.push(...current.map((each) => verdictOn(each, engine.settings)));
          verdicts.breaches.push(
            ...(hasSimpleTwin(plan.metric, runs) ? [] : breachesIn(tracked, engine.settings, context))
          );
        }
      });
    }
  });
  return verdicts;
}

/** Watched, and measured within the life of an alert. */
function isCurrent({ series: { values }, watch }: Tracked): boolean {
  return watch !== undefined && values.slice(-watch.maxAgeRuns).some((value) => value !== null);
}

function verdictOn({ series, changes }: Tracked, settings: Settings): SeriesVerdict {
  const position = series.values.findLastIndex((value) => value !== null);
  const earlier = series.values.slice(0, position).filter((value) => value !== null);
  const regression = greatest(changes.filter(isFiring), ({ delta }) => Math.abs(delta ?? Infinity));
  return {
    ...refOf(series),
    latest: { run: linked(series.runs[position], settings), value: series.values[position] ?? NaN },
    baseline: regression?.before ?? median(earlier.slice(-BASELINE_RUNS)),
    regression,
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
