/** What `serve` needs of one job: its findings, the newest values of its series, and its breaches of SLOs. */
import { levelOf } from '../analysis/baseline';
import { findingsOf } from '../incidents/findings';
import { loadHistories, loadMetric, type LoadedSeries } from '../incidents/load';
import { warnOfIdleAcceptances } from '../incidents/storedFindings';
import { candidatesToStore } from '../incidents/suspects/candidates';
import type { JobFindings } from '../model/finding';
import { messageOf, UserError, type Warning } from '../model/problems';
import { isProfile } from '../model/profile';
import { migrateQuery } from '../model/query';
import { compileSelector } from '../model/selector';
import { fullKey } from '../model/series';
import type { Settings } from '../model/settings';
import { jobPaths } from '../results/index/format';
import { createContext, type Engine, type QueryContext } from '../series/engine';
import type { Job } from '../series/jobs';
import { runRef } from '../series/links';
import type { MetricPlan } from '../series/loadSeries';
import { countValues } from '../series/measurements';
import { refOf } from '../series/series';
import { hasSimpleTwin, sloRows } from '../series/slos';
import type { Breach, JobVerdicts, SeriesVerdict } from './verdicts';

/** Values whose median is the usual level. More are steadier, and slower to follow a change. */
const BASELINE_RUNS = 20;

/** A metric that cannot be read costs only its own verdicts. `earlier` are the job's findings so far. */
export async function evaluateJob(
  engine: Engine,
  job: Job,
  outer: QueryContext,
  earlier?: JobFindings
): Promise<JobVerdicts> {
  const { settings, watches, repository } = engine;
  const verdicts: JobVerdicts = { job: job.name, series: [], breaches: [], usedWatches: [], failures: [] };
  // A lost file of the index leaves gaps that could pass for a recovery. A bad artifact is only that run's loss.
  const isLoss = ({ file = '' }: Warning) =>
    job.sources.some((name) => file.startsWith(`${jobPaths(name).folder}/raw/`));
  const context: QueryContext = {
    ...outer,
    warn: (warning) => (isLoss(warning) ? verdicts.failures.push(warning.message) : outer.warn(warning)),
  };
  function fail(error: unknown): never[] {
    context.signal?.throwIfAborted();
    verdicts.failures.push(messageOf(error));
    return [];
  }
  const selectors = watches.all.map(compileSelector);

  async function load(plan: MetricPlan): Promise<LoadedSeries[]> {
    const failed = verdicts.failures.length;
    const all = await loadMetric(engine, plan, context).catch(fail);
    const used = selectors.flatMap((selects, position) => (all.some(selects) ? position : []));
    verdicts.usedWatches = [...new Set([...verdicts.usedWatches, ...used])];
    if (verdicts.failures.length > failed) {
      return [];
    }
    all.filter(isCurrent).forEach((series) => verdicts.series.push(newestOf(series, settings)));
    verdicts.breaches.push(...(hasSimpleTwin(plan.metric, plan.whole.runs) ? [] : breachesIn(all, settings, context)));
    return all;
  }

  try {
    const [history] = await loadHistories(engine, migrateQuery({ jobs: [job.name] }), context, () => earlier?.lateRuns);
    if (history.runs.length === 0) {
      throw new UserError('The index has no run of it to judge.');
    }
    const findings = await findingsOf(engine, history, context, { earlier, load });
    const own = createContext(context);
    await warnOfIdleAcceptances(engine, [history], own);
    const hasProfiles = history.runs.some(({ metrics }) => metrics.some(isProfile));
    const candidates = repository
      ? await candidatesToStore(findings, repository, settings, context, hasProfiles)
      : earlier?.candidates;
    verdicts.findings = { ...findings, warnings: own.warnings(), candidates };
  } catch (error) {
    fail(error);
  }
  return verdicts;
}

/** Watched, and measured within the life of an alert. */
function isCurrent({ values, watch }: LoadedSeries): boolean {
  return watch !== undefined && countValues(values, watch.maxAgeRuns) > 0;
}

function newestOf(series: LoadedSeries, settings: Settings): SeriesVerdict {
  const { values } = series;
  const position = values.findLastIndex((value) => value !== null);
  const earlier: number[] = [];
  for (let at = position - 1; at >= 0 && earlier.length < BASELINE_RUNS; at--) {
    const value = values[at];
    if (value !== null) {
      earlier.push(value);
    }
  }
  return Object.assign(refOf(series), {
    latest: { run: runRef(series.runs[position], settings), value: values[position] ?? NaN },
    baseline: earlier.length > 0 ? levelOf(earlier) : undefined,
  });
}

function breachesIn(all: LoadedSeries[], settings: Settings, context: QueryContext): Breach[] {
  const rows = sloRows(all, settings, context).filter(({ status }) => status === 'breached');
  const watches = new Map((rows.length > 0 ? all : []).filter(isCurrent).map((each) => [fullKey(each), each.watch]));
  return rows.flatMap((row) => {
    const watch = watches.get(fullKey(row));
    return watch ? { ...row, lasting: row.streak >= watch.sloRuns } : [];
  });
}
