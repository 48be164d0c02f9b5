import { pairs, quantile, sort } from 'd3-array';
import type { Run, RunResult } from '../model/run';
import { DAY_MS } from '../model/units';
import { hasResults } from '../series/selectRuns';

const CADENCE_RUNS = 50;
/** A job is silent after this many of its longer pauses. */
const MISSED_RUNS = 3;
const SHORTEST_SILENCE_SECONDS = 3_600;
/** For a job too young to have a cadence. */
const DEFAULT_SILENCE_SECONDS = 7 * 86_400;

/** Times are epoch milliseconds. Rules compare them with the present. */
export interface JobStatus {
  job: string;
  /** The newest that has finished. */
  lastRun?: { end: number; result: RunResult };
  /** When a run last left results or, if none has, when the first began. */
  silentSince: number;
  allowedSilenceSeconds: number;
}

/** There is at least one run. */
export function jobStatus(job: string, all: Run[], silentAfter: number | undefined): JobStatus {
  // A run that is dated ahead by mistake would hide a silence until that day.
  const past = all.filter(({ start }) => start <= Date.now() + DAY_MS);
  const runs = sort(past.length > 0 ? past : all, ({ start }) => start);
  const last = runs.findLast(({ result }) => result !== 'running');
  const fruitful = runs.filter(hasResults);
  return {
    job,
    lastRun: last && { end: endOf(last), result: last.result },
    silentSince: fruitful.length > 0 ? Math.max(...fruitful.map(endOf)) : runs[0].start,
    allowedSilenceSeconds: silentAfter ?? silenceByCadence(fruitful),
  };
}

const endOf = ({ start, end }: Run) => end ?? start;

function silenceByCadence(runs: Run[]): number {
  const pauses = pairs(runs.slice(-CADENCE_RUNS), (a, b) => (b.start - a.start) / 1000);
  const longer = pauses.length >= MISSED_RUNS ? quantile(pauses, 0.9) : undefined;
  return longer === undefined ? DEFAULT_SILENCE_SECONDS : Math.max(SHORTEST_SILENCE_SECONDS, MISSED_RUNS * longer);
}
