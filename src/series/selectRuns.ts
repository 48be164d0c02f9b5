import { compileFilters, isSet, type Filter } from '../model/filter';
import { dayOf } from '../model/formatTime';
import { LIMITS } from '../model/limits';
import { literalPattern } from '../model/pattern';
import { UserError } from '../model/problems';
import { isProfile } from '../model/profile';
import type { RunSelection } from '../model/query';
import { isImported, type Run } from '../model/run';
import { EVERY_RUN, runsWithin, type ReadContext, type RunWindow } from '../results/results';
import type { Engine, QueryContext } from './engine';
import { assertJobExists, resolveJobs, type Job } from './jobs';
import { runLabels, unknownRunKeys } from './runLabels';

export interface JobRuns {
  job: Job;
  /** Oldest first. */
  runs: Run[];
}

export interface RunRequest {
  jobs: string[];
  metrics?: string[];
  runs: RunSelection & { skip?: number };
}

/** For looking around, where what is wrong with other runs is none of the answer's business. */
export function quietly({ signal }: ReadContext): ReadContext {
  return { signal, warn: () => undefined };
}

/** A test that broke off may still have left profiles. */
export const hasResults = (run: Run) => !run.metrics.every(isProfile);

export function metricsOf(runs: Run[]): string[] {
  return [...new Set(runs.flatMap(({ metrics }) => metrics))].sort();
}

export async function selectRuns(engine: Engine, request: RunRequest, context: QueryContext): Promise<JobRuns[]> {
  const { last, skip = 0 } = request.runs;
  const window: RunWindow = {
    from: context.from ?? -Infinity,
    to: context.to ?? Infinity,
    limit: Math.min((last ?? Infinity) + skip, LIMITS.runs + 1),
    metrics: request.metrics,
    accept: compileRunTest(request.runs, engine.settings.excludedRuns),
  };

  async function select(job: Job): Promise<JobRuns> {
    const found = await runsOf(engine, job, window, context);
    if (found.length > LIMITS.runs) {
      throw new UserError(
        `A query may read ${LIMITS.runs} runs of a job, and ${job.name} has more. Shorten the time range.`
      );
    }
    const runs = found.slice(0, Math.max(0, found.length - skip));
    if (runs.length === 0) {
      await explainNoRuns(engine, job, request.runs, window, context);
    }
    return { job, runs };
  }

  const jobs = await resolveJobs(engine, request.jobs, context);
  const mostJobs = context.isLight && engine.results.rollups ? LIMITS.indexedJobs : LIMITS.jobs;
  if (jobs.length > mostJobs) {
    throw new UserError(`A query may read ${mostJobs} jobs, and this one has ${jobs.length}. Choose a job.`);
  }
  if (jobs.length === 0) {
    context.warn({ code: 'no-runs', message: `${engine.results.address} holds no results in a known format.` });
  }
  return Promise.all(jobs.map(select));
}

export async function runsOf({ results }: Engine, job: Job, window: RunWindow, context: ReadContext): Promise<Run[]> {
  const perSource = await Promise.all(job.sources.map((source) => results.runs(source, window, context)));
  // History that was imported under an alias' own name may overlap that of the job's files.
  const ofFiles = new Set(perSource.flat().flatMap((run) => (isImported(run) ? [] : run.id)));
  const runs = perSource.flat().filter((run) => !(isImported(run) && ofFiles.has(run.id)));
  return runsWithin(runs, { ...EVERY_RUN, limit: window.limit });
}

/** The last `limit` runs of the selection that started before `run`, whatever the time range. */
export function runsBefore(
  engine: Engine,
  job: Job,
  selection: RunSelection,
  run: Run,
  limit: number,
  context: ReadContext
): Promise<Run[]> {
  const accept = compileRunTest(selection, engine.settings.excludedRuns);
  return runsOf(engine, job, { ...EVERY_RUN, to: run.start - 1, limit, accept }, quietly(context));
}

function compileRunTest({ filters, exclude }: RunSelection, excludedEverywhere: string[]): (run: Run) => boolean {
  const excluded = new Set([...exclude, ...excludedEverywhere]);
  const matches = filters.some(isSet) ? compileFilters(filters.map(lenientRunFilter)) : undefined;
  return (run) => !excluded.has(run.id) && (matches?.(runLabels(run)) ?? true);
}

/** Commits are typed short, and results in Prow's capitals. */
function lenientRunFilter(filter: Filter): Filter {
  const { label, operator, values } = filter;
  if (label === 'commit' && !operator.endsWith('~') && !values.includes('')) {
    const prefixes = values.map((commit) => `${literalPattern(commit)}.*`);
    return { label, operator: operator === '=' ? '=~' : '!~', values: prefixes };
  }
  return label === 'result' && !operator.endsWith('~')
    ? { ...filter, values: values.map((result) => result.toLowerCase()) }
    : filter;
}

async function explainNoRuns(
  engine: Engine,
  job: Job,
  { filters }: RunSelection,
  window: RunWindow,
  context: QueryContext
): Promise<void> {
  await assertJobExists(engine, job, context);
  const newest = async (within: RunWindow) =>
    (await runsOf(engine, job, { ...within, limit: 1, accept: () => true }, quietly(context))).at(0);
  const inRange = await newest(window);
  const ever = inRange ?? (await newest(EVERY_RUN));
  if (inRange) {
    const keys = filters.filter(isSet).map(({ label }) => label);
    const cause = `No run of ${job.name} is left after the run filters and exclusions.`;
    context.warn({ code: 'no-runs', message: [cause, ...unknownRunKeys(keys, [inRange])].join(' ') });
  } else if (ever) {
    const day = dayOf(ever.start);
    context.warn({
      code: 'no-runs',
      message: `${job.name} has no runs in this time range. Its newest run started on ${day}.`,
    });
  } else {
    context.warn({ code: 'no-runs', message: `${job.name} has no runs.` });
  }
}
