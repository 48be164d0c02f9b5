/** Judges the newest runs of every watched job. Results and config alone decide, so a restart changes no verdict. */
import { median } from 'd3-array';
import { activeEpisode } from '../analysis/alertEpisodes';
import { giveWay } from '../model/giveWay';
import { messageOf, UserError, type Warning } from '../model/problems';
import { migrateQuery } from '../model/query';
import type { Settings } from '../model/settings';
import { toChange } from '../incidents/change';
import { createContext, type QueryContext, type Engine } from '../series/engine';
import { resolveJobs, type Job } from '../series/jobs';
import { linked } from '../series/links';
import { selectRuns } from '../series/selectRuns';
import { refOf } from '../series/series';
import { jobPaths } from '../results/index/format';
import type { Config, Watch } from './config';
import { findBreaches } from './findBreaches';
import { jobStatus } from './jobStatus';
import type { JobVerdicts, SeriesVerdict, Verdicts } from './verdicts';
import { CONTEXT_RUNS, planWatched, type WatchedSeries } from './watchedSeries';
import { compileWatches, type Watches } from './watches';

const BASELINE_RUNS = 20;
const FEWEST_JUDGED_RUNS = 100;

export interface EvaluateOptions {
  /** Names or aliases; none means every job. */
  jobs?: string[];
  signal?: AbortSignal;
}

export async function evaluate(engine: Engine, config: Config, options: EvaluateOptions = {}): Promise<Verdicts> {
  const { jobs: wanted = [], signal } = options;
  const context = createContext({ signal });
  const watches = compileWatches(config.alerts.watches);
  const isWanted = ({ sources }: Job) => wanted.length === 0 || sources.some((name) => wanted.includes(name));
  const inScope = (await resolveJobs(engine, [], context)).filter(isWanted);
  const jobs: JobVerdicts[] = [];
  for (const job of inScope.filter((each) => watches.over(each).length > 0)) {
    jobs.push(await evaluateJob(engine, watches, job, context));
  }
  // Servers that split the jobs may share a config, so a watch on another's jobs is not idle.
  const applying = wanted.length > 0 && inScope.length > 0 ? inScope.flatMap((job) => watches.over(job)) : undefined;
  const idleWatches = config.alerts.watches.flatMap((watch, position) =>
    watch.ignore || watches.hasSelected(watch) || applying?.includes(watch) === false ? [] : position + 1
  );
  return { jobs, idleWatches, warnings: context.warnings() };
}

/** A metric that cannot be read costs only its own verdicts. */
async function evaluateJob(engine: Engine, watches: Watches, job: Job, outer: QueryContext): Promise<JobVerdicts> {
  const verdicts: JobVerdicts = { job: job.name, series: [], failures: [] };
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
  const ofJob = watches.over(job);
  const query = migrateQuery({ jobs: [job.name], runs: { last: judgedRuns(ofJob) } });

  await attempt(async () => {
    const [{ runs, history }] = await selectRuns(engine, query, context, CONTEXT_RUNS);
    if (runs.length === 0) {
      throw new UserError('The index has no run of it to judge.');
    }
    const silentAfter = ofJob.find((watch) => watch.silentAfter !== undefined)?.silentAfter;
    verdicts.status = jobStatus(job.name, [...history, ...runs], silentAfter);
    for (const read of await planWatched(engine, watches, query, context)) {
      await attempt(async () => {
        const failed = verdicts.failures.length;
        const all = await read();
        for (const watched of verdicts.failures.length === failed ? all : []) {
          await giveWay();
          context.signal?.throwIfAborted();
          verdicts.series.push(...judge(watched, engine.settings));
        }
      });
    }
    verdicts.breaches = await findBreaches(engine, watches, job, query, verdicts.series, context);
  });
  return verdicts;
}

/** Enough that an alert which is still firing began among them, even where half of the runs left no results. */
function judgedRuns(watches: Watch[]): number {
  return Math.max(FEWEST_JUDGED_RUNS, ...watches.map(({ maxAgeRuns, sloRuns }) => 2 * Math.max(maxAgeRuns, sloRuns)));
}

/** Nothing for a series that has not been measured for as long as an alert lasts. */
function judge({ series, watch, options }: WatchedSeries, settings: Settings): SeriesVerdict[] {
  const { values, runs } = series;
  const measured = values.flatMap((value, position) => (value === null ? [] : { position, value }));
  const last = measured.pop();
  if (!last || runs.length - last.position > watch.maxAgeRuns) {
    return [];
  }
  const episode = options && activeEpisode(values, options);
  const regression = episode && toChange(series, episode.shift, settings);
  return [
    {
      ...refOf(series),
      latest: { run: linked(runs[last.position], settings), value: last.value },
      baseline: regression?.before ?? median(measured.slice(-BASELINE_RUNS), ({ value }) => value),
      regression,
    },
  ];
}
