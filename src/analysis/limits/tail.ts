// One series' moves in one direction, and the score that makes them comparable with those of other series.
import { leastDistance, type Direction, type Trial } from './trial';
import type { Usual } from './usual';

/** No series is taken to be steadier than this share of its level. */
const STEADIEST = 0.01;
/** A scale is no less than the largest move over the first, or the next over the second. Higher forgets them sooner. */
const RECORD_IN_SCALES = [2.1, 1.9];
/** A share of runs, and the standard normal value below which it lies. */
const SHOULDER = { share: 0.88, normal: 1.17 };
/** The upper quartile of |x| for a standard normal value. */
const QUARTILE = 1.15;
/**
 * A move under `large` scores less, and so does one of a series whose deviation is over `noisy`: such moves come by
 * themselves most often, and would raise the bar for all. Lower values treat all moves more alike.
 */
const DISCOUNT = { large: 0.4, noisy: 0.1 };

export interface Tail {
  usual: Usual;
  /** How far each run went this way. */
  moves: number[];
  /** The three largest. */
  records: number[];
  /** Standard deviations, as the body of the moves suggests: this way, and either way. */
  shoulder: number;
  deviation: number;
  /** A smaller move does not count. */
  least: number;
}

export function tailOf(trial: Trial, usual: Usual, way: Direction): Tail {
  const moves = usual.residuals.map((residual) => way * residual);
  const sorted = new Float64Array(moves).sort();
  const sizes = sorted.map(Math.abs).sort();
  return {
    usual,
    moves,
    least: leastDistance(trial, usual, way),
    records: [1, 2, 3].map((rank) => sorted[sorted.length - rank]),
    shoulder: sorted[Math.floor(SHOULDER.share * (sorted.length - 1))] / SHOULDER.normal,
    deviation: sizes[Math.floor(0.75 * (sizes.length - 1))] / QUARTILE,
  };
}

/** Series of each sort are held to a bar of their own, so that the jumps of one sort do not blind the others. */
export function sortOf({ usual, records, deviation }: Tail) {
  return !usual.logarithmic ? 'around zero' : Math.max(records[1], deviation) <= STEADIEST ? 'flat' : 'noisy';
}

/** What a series borrows from the others of its sort. */
export interface Kin {
  /** The largest move, in deviations, that most of them have made. This one may only have been lucky so far. */
  record: number;
  /** Their usual deviation, on the logarithmic scale. */
  deviation: number;
}

/** At this many runs a series is taken to be as noisy as its kin, and at twice as many a quarter as noisy. */
const BORROWING_RUNS = 10;

/** What its moves are measured in. Zero for a series that has never left zero. `without` leaves one move out. */
export function scaleOf({ usual, records, shoulder, deviation }: Tail, kin: Kin, without = -Infinity): number {
  const first = without >= records[0] ? records[1] : records[0];
  const second = without >= records[1] ? records[2] : records[1];
  return Math.max(
    shoulder,
    STEADIEST * (usual.logarithmic ? 1 : Math.abs(usual.level)),
    Math.max(first, deviation * kin.record) / RECORD_IN_SCALES[0],
    second / RECORD_IN_SCALES[1],
    kin.deviation * Math.min(1, BORROWING_RUNS / usual.runs.length) ** 2
  );
}

const noiseOf = ({ deviation }: Tail) => Math.sqrt(Math.max(1, deviation / DISCOUNT.noisy));

/** Over the scale, this is a move's score. */
export function discounted(tail: Tail, move: number): number {
  return tail.usual.logarithmic ? (move * Math.sqrt(Math.min(1, move / DISCOUNT.large))) / noiseOf(tail) : move;
}

/** The inverse of `discounted`. */
export function undiscounted(tail: Tail, worth: number): number {
  const move = worth * noiseOf(tail);
  return tail.usual.logarithmic ? Math.max(move, Math.cbrt(move * move * DISCOUNT.large)) : worth;
}
