import { sum } from 'd3-array';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../alerting/config';
import { evaluate } from '../alerting/evaluate';
import { keepUnjudged } from '../alerting/verdicts';
import { messageOf } from '../model/problems';
import { createEngine, type Engine } from '../series/engine';
import { indexResults } from '../results/index/indexResults';
import { isIndex } from '../results/openResults';
import { directoryStorage } from '../node/directoryStorage';
import { writeIndex, type IndexOptions } from '../indexer/writeIndex';
import type { ServerState } from './serverState';

/** A start waits this long for its refresh, then judges the old index. Longer delays alerts; shorter judges twice. */
const PATIENCE_MS = 3_000;
/** New problems logged in one cycle. More would bury the rest of the log. */
const MOST_LINES = 20;

export type Log = (message: string) => void;

export interface MonitorOptions extends Pick<IndexOptions, 'endpoint' | 'jobs'> {
  source: string;
  index: string;
  config: Config;
  intervalSeconds: number;
  log: Log;
}

/** With no memory of earlier manifests. */
export function indexEngine({ index, config }: Pick<MonitorOptions, 'index' | 'config'>): Engine {
  return createEngine(indexResults(directoryStorage(index)), config);
}

/** Refreshes and evaluates, again and again, and posts the outcome on `state`. Only `signal` ends it. */
export async function monitor(options: MonitorOptions, state: ServerState, signal: AbortSignal): Promise<void> {
  const { source, index, config, jobs, endpoint, log } = options;
  const logRefresh = logOnce(log);
  const logEvaluation = logOnce(log);

  async function refresh(): Promise<void> {
    const start = performance.now();
    const post = (complete: boolean, warnings: number) =>
      state.postRefresh({ complete, warnings, seconds: (performance.now() - start) / 1000 });
    try {
      const summary = await writeIndex(source, index, config, { endpoint, jobs, signal });
      const { failures, warnings } = summary;
      post(failures.length === 0 && !warnings.some(({ undelivered }) => undelivered), warnings.length);
      const added = sum(summary.jobs, (job) => job.added);
      if (added > 0) {
        log(`Indexed ${added} new ${added === 1 ? 'run' : 'runs'}.`);
      }
      logRefresh([
        ...failures.map(({ job, message }) => `${job} was not refreshed: ${message}`),
        ...warnings.map(({ message }) => message),
      ]);
    } catch (error) {
      post(false, 0);
      logRefresh(signal.aborted ? [] : [`The index was not refreshed: ${messageOf(error)}`]);
    }
  }

  async function judge(): Promise<void> {
    const start = performance.now();
    try {
      const verdicts = keepUnjudged(await evaluate(indexEngine(options), { jobs, signal }), state.verdicts);
      const dropped = await state.postVerdicts(verdicts, (performance.now() - start) / 1000);
      logEvaluation([
        ...verdicts.jobs.flatMap(({ job, failures }) => failures.map((why) => `${job} was not fully judged: ${why}`)),
        // Those about a run were logged when it was indexed.
        ...verdicts.warnings.flatMap(({ run, message }) => (run === undefined ? message : [])),
        ...verdicts.idleWatches.map((position) => `Watch ${position} selects no series.`),
        ...(dropped > 0 ? [`alerts.maxSeries keeps ${dropped} series out of /metrics.`] : []),
      ]);
    } catch (error) {
      state.postFailure();
      logEvaluation(signal.aborted ? [] : [`The index was not judged: ${messageOf(error)}`]);
    }
  }

  const pause = (ms: number) => sleep(ms, undefined, { signal }).catch(() => undefined);
  // Half of a first index would look like silent jobs and old regressions, so only an earlier one is judged early.
  const hasIndex = await isIndex(directoryStorage(index)).catch(() => false);
  const first = refresh();
  if (hasIndex && (await Promise.race([first.then(() => false), pause(PATIENCE_MS).then(() => true)]))) {
    await judge();
  }
  await first;
  while (!signal.aborted) {
    await judge();
    await pause(options.intervalSeconds * 1000);
    if (!signal.aborted) {
      await refresh();
    }
  }
}

/** Logs the problems of a repeated task: each when it appears, and not again while it lasts. */
function logOnce(log: Log): (problems: string[]) => void {
  let known = new Set<string>();
  return (problems) => {
    const news = problems.filter((problem) => !known.has(problem));
    news.slice(0, MOST_LINES).forEach((problem) => log(problem));
    if (news.length > MOST_LINES) {
      log(`And ${news.length - MOST_LINES} more.`);
    }
    known = new Set(problems);
  };
}
