/** Decides what each series of a check is: one to rule on, one that is missing, or one that cannot be judged. */
import { count, group, max } from 'd3-array';
import { withoutBrokenZeros } from '../analysis/brokenZeros';
import { HISTORY_RUNS } from '../analysis/limits/byHistory';
import type { Direction, Trial } from '../analysis/limits/trial';
import { positionOf } from '../incidents/accepted';
import { alertingDirection } from '../incidents/change';
import { floorsOf } from '../incidents/prepare';
import { compileSelector } from '../model/selector';
import type { Accepted, Detection } from '../model/settings';
import { dimensionOf } from '../model/units';
import type { Engine } from '../series/engine';
import type { Pair } from './loadPairs';

/** Unless a `minSize` is set. Less would stop pull requests for what nobody would mend. */
export const DEFAULT_MIN_SIZE = 0.05;
/** A series is expected where the newest `runs` have it, and `share` of all since it began. Lower asks for more reruns. */
const ALWAYS = { runs: 5, share: 0.99, since: 20 };
/** A metric is expected where half of the newest so many runs have it. */
const RECENT_RUNS = 10;
/** Beside a long history, a series with fewer runs than this may be a rare one that has only just come by. */
const YOUNG_RUNS = 4;

export type Standing = { trial: Trial } | { missing: string } | { unjudged: string };

export interface Entry extends Pair {
  standing: Standing;
  /** It accepts what a new run measured. */
  acceptance?: Accepted;
}

/** Leaves out what the watches ignore, and what the job has stopped reporting. */
export function entriesOf(pairs: Pair[], { watches, settings }: Engine, detection: Detection): Entry[] {
  const lost = lostMetrics(pairs);
  const acceptances = settings.accepted.map((entry) => ({ entry, covers: compileSelector(entry) }));
  return pairs.flatMap((pair): Entry | [] => {
    const { base, next, members } = pair;
    const watch = members.map(watches.of).find(Boolean);
    if (!watch) {
      return [];
    }
    const counted = base.values.map((value, run) => (watch.excludedRuns.includes(base.runs[run].id) ? null : value));
    const history = withoutBrokenZeros(counted);
    const direction = alertingDirection(base, watch);
    const worse = direction === undefined ? [] : direction === 0 ? [1, -1] : [direction];
    const newSamples = next.samples.filter((_, run) => !isBrokenZero(next.values[run], counted, pair));
    const accepting = acceptances.filter(({ covers }) => members.every(covers)).map(({ entry }) => entry);
    const acceptance = accepting.find(({ run }) => next.runs.some(({ id }) => id === run));
    if (newSamples.length === 0) {
      const reason = next.runs.length > 0 ? 'reported as 0, as by a broken run' : 'missing from the new results';
      // Where zero is the worst that can happen, earlier broken runs do not excuse it.
      const isWorst = next.runs.length > 0 && worse.includes(-1);
      const isExpected = isWorst || (lost.has(base.metric) ? isRecent(history) : isAlwaysThere(history));
      const standing = isExpected ? { missing: reason } : { unjudged: 'missing as in some base runs' };
      return isExpected || history.slice(-ALWAYS.runs).some((value) => value !== null) ? { ...pair, standing } : [];
    }
    const unjudged = worse.length === 0 ? 'no better direction' : whyTooLittleHistory(history);
    const floors = floorsOf(base);
    const trial: Trial = {
      history,
      newSamples,
      worse: worse as Direction[],
      resolution: floors.resolution,
      baseSamples: base.samples.map((ofRun, run) => (history[run] === null ? [] : ofRun)),
      minSize: detection.minSize ?? watch.minSize ?? settings.detection.minSize ?? (floors.minSize && DEFAULT_MIN_SIZE),
      since: max([0, ...accepting.map(({ run }) => positionOf(run, base.runs))]),
    };
    return { acceptance, standing: unjudged ? { unjudged } : { trial }, ...pair };
  });
}

/** Nothing takes no time, and a zero like those that broken runs have left before is no measurement either. */
function isBrokenZero(value: number | null, history: Array<number | null>, { base }: Pair): boolean {
  if (value !== 0 || count(history) === 0) {
    return false;
  }
  const isNeverZero = history.every((earlier) => earlier !== 0);
  return isNeverZero ? dimensionOf(base.unit) === 'time' : withoutBrokenZeros([...history, 0]).at(-1) === null;
}

function isRecent(history: Array<number | null>): boolean {
  const recent = history.slice(-RECENT_RUNS);
  return recent.length > 0 && 2 * count(recent) >= recent.length;
}

function isAlwaysThere(history: Array<number | null>): boolean {
  const began = history.findIndex((value) => value !== null);
  const since = history.slice(Math.max(0, Math.min(began, history.length - ALWAYS.since)));
  return began >= 0 && !history.slice(-ALWAYS.runs).includes(null) && count(since) >= ALWAYS.share * since.length;
}

/** Those that lack most of their usual series. No flakiness of single series excuses that. */
function lostMetrics(pairs: Pair[]): Set<string> {
  const usual = group(
    pairs.filter(({ base }) => isRecent(base.values)),
    ({ base }) => base.metric
  );
  const isLacking = ({ base, next }: Pair) => next.values.every((value) => value === 0 && base.values.at(-1) !== 0);
  return new Set([...usual].flatMap(([metric, own]) => (2 * own.filter(isLacking).length > own.length ? metric : [])));
}

function whyTooLittleHistory(history: Array<number | null>): string | undefined {
  const runs = count(history);
  if (runs === 0) {
    return 'new since the base';
  }
  const isYoung = runs >= YOUNG_RUNS && !history.slice(-runs).includes(null);
  return history.length >= 2 * HISTORY_RUNS && runs < HISTORY_RUNS && !isYoung ? 'in too few base runs' : undefined;
}
