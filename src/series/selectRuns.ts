import { min } from 'd3-array';
import { compileFilters, isSet, type Filter } from '../model/filter';
import { fingerprint } from '../model/fingerprint';
import { LIMITS } from '../model/limits';
import { literalPattern } from '../model/pattern';
import { UserError } from '../model/problems';
import type { RunSelection } from '../model/query';
import { isImported, type Run } from '../model/run';
import { EVERY_RUN, runsWithin, type ReadContext, type RunWindow } from '../results/results';
import type { QueryContext, Engine } from './engine';
import { assertJobExists, resolveJobs, type Job } from './jobs';
import { runLabels, unknownRunKeys } from './runLabels';

export interface JobRuns {
  job: Job;
  /** Oldest first. */
  runs: Run[];
  /** The runs just before them, where asked for. */
  history: Run[];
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

/** The least history before the selected runs: enough for a change at their start to have a level to differ from. */
export const LEAD_IN_RUNS = 100;
/** History begins at one of so many further runs, and at the same one for half as long. More cost reads. */
const ANCHOR_RUNS = 100;
/** A job whose newest so many finished runs left no results is not judged by the older ones. */
const BARREN_RUNS = 3;

export const hasResults = (run: Run) => run.metrics.length > 0;

export function metricsOf(runs: Run[]): string[] {
  return [...new Set(runs.flatMap(({ metrics }) => metrics))].sort();
}

/** An entry of `unjudged` where the selected runs say nothing of the job as it is now. */
export function whyJobUnjudged({ job, runs }: JobRuns) {
  const finished = runs.filter((run) => run.result !== 'running' || hasResults(run));
  const barren = finished.length - 1 - finished.findLastIndex(hasResults);
  const reason = barren === 0 ? 'no finished run is selected' : `its last ${barren} runs left no results`;
  const isJudged = barren < Math.min(BARREN_RUNS, finished.length);
  return isJudged ? [] : [{ job: job.name, metric: '', series: '', reason: reason.replace(' 1 runs', ' run') }];
}

/** With a `depth`, history is added until there are at least that many runs in all. */
export async function selectRuns(
  engine: Engine,
  request: RunRequest,
  context: QueryContext,
  depth?: number
): Promise<JobRuns[]> {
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
    const mayHaveHistory = found.length === window.limit || window.from > -Infinity;
    if (runs.length === 0 || depth === undefined || !mayHaveHistory) {
      return { job, runs, history: [] };
    }
    const taken = new Set(found.map(identity));
    const accept = (run: Run) => !taken.has(identity(run)) && window.accept(run);
    const limit = Math.max(LEAD_IN_RUNS, depth - runs.length) + ANCHOR_RUNS;
    const earlier = { ...window, from: -Infinity, to: runs[0].start, limit, accept };
    const history = await runsOf(engine, job, earlier, context);
    return { job, runs, history: history.length < limit ? history : fromAnchor(history) };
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

/**
 * What is found, and when, depends a little on where a series begins. A start that moved with every new run would rename
 * incidents, and so tell of them again. The run with the least digest stays the least for many runs, with no state to keep.
 */
function fromAnchor(history: Run[]): Run[] {
  const digests = history.slice(0, ANCHOR_RUNS).map(({ id }) => fingerprint(id));
  return history.slice(digests.indexOf(min(digests) ?? ''));
}

export async function runsOf({ results }: Engine, job: Job, window: RunWindow, context: ReadContext): Promise<Run[]> {
  const perSource = await Promise.all(job.sources.map((source) => results.runs(source, window, context)));
  // History that was imported under an alias' own name may overlap that of the job's files.
  const ofFiles = new Set(perSource.flat().flatMap((run) => (isImported(run) ? [] : run.id)));
  const runs = perSource.flat().filter((run) => !(isImported(run) && ofFiles.has(run.id)));
  return runsWithin(runs, { ...EVERY_RUN, limit: window.limit });
}

const identity = ({ job, id }: Run) => `${job}/${id}`;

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
    const day = new Date(ever.start).toISOString().slice(0, 10);
    context.warn({
      code: 'no-runs',
      message: `${job.name} has no runs in this time range. Its newest run started on ${day}.`,
    });
  } else {
    context.warn({ code: 'no-runs', message: `${job.name} has no runs.` });
  }
}
