// Holds new results against what is normal for each series. The error rate is that of all the series together.
import { count, range } from 'd3-array';
import { HISTORY_RUNS, leewaysByHistory } from './limits/byHistory';
import { leewaysBySpread } from './limits/bySpread';
import { distanceTo, leastDistance, middle, valueAt, type Direction, type Leeway, type Trial } from './limits/trial';

export type Finding = 'worse' | 'better' | 'same' | 'undecided';

export interface Ruling {
  verdict: Finding;
  basis: Leeway['basis'];
  base: { center: number; n: number };
  new: { center: number; n: number };
  /** Past these values it would be `worse`, for each of the trial's directions. Infinite where nothing would be. */
  limits: number[];
  /** How far it went towards its limit, which is 1. */
  strain: number;
  /** What would settle an undecided one, if the new results hold: on both sides, unless the basis is a history. */
  moreRuns?: number;
}

/** Nobody would run a test more often than this. */
const MOST_RUNS_ASKED = 10;

/** Each trial has a base value and a new one. */
export function ruleOn(trials: Trial[]): Ruling[] {
  const isLong = ({ history }: Trial) => count(history) >= HISTORY_RUNS;
  const [long, short] = [trials.filter(isLong), trials.filter((trial) => !isLong(trial))];
  const leeways = [...leewaysByHistory(long), ...leewaysBySpread(short)];
  const leewayOf = new Map([...long, ...short].map((trial, index) => [trial, leeways[index]]));
  return trials.map((trial) => rulingOf(trial, leewayOf.get(trial) as Leeway));
}

function rulingOf(trial: Trial, leeway: Leeway): Ruling {
  const { basis, level, values } = leeway;
  const center = middle(values);
  const way: Direction = center < level ? -1 : 1;
  const limitOf = (toward: Direction, moreRuns?: number) =>
    Math.max(leeway.limit(toward, moreRuns), leastDistance(trial, leeway, toward));
  // Of two middle values the nearer must be past the limit, and the further one raises a doubt.
  const distances = values.map((value) => distanceTo(value, leeway, way)).sort((a, b) => a - b);
  const [near, far] = [distances[(values.length - 1) >> 1], distances[values.length >> 1]];
  const counts = far > 0 && far >= leastDistance(trial, leeway, way) - ROUNDING;
  const limit = counts ? limitOf(way) : Infinity;
  const isPast = (distance: number, bound: number) => distance > 0 && bound < Infinity && distance >= bound - ROUNDING;
  const isWorseWay = trial.worse.includes(way);
  const isSuspect = isWorseWay && counts && far > leeway.doubt(way);
  const verdict = isPast(near, limit) ? (isWorseWay ? 'worse' : 'better') : isSuspect ? 'undecided' : 'same';
  return {
    verdict,
    basis,
    base: { center: level, n: leeway.count },
    new: { center, n: values.length },
    limits: trial.worse.map((toward) => valueAt(limitOf(toward), leeway, toward)),
    strain: isWorseWay && counts ? Math.min(far / limit, Number.MAX_VALUE) || 0 : 0,
    moreRuns:
      verdict === 'undecided'
        ? range(1, MOST_RUNS_ASKED + 1).find((moreRuns) => isPast(far, limitOf(way, moreRuns)))
        : undefined,
  };
}

/** A change of exactly the smallest size counts. */
const ROUNDING = 1e-12;
