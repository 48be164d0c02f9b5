// What one series cannot see. A run that is odd in many series at once is a bad run, and many weak shifts at one run are
// a strong one. All series here are over the same runs.
import { mean, median, range } from 'd3-array';
import type { Sensitivity } from '../model/settings';
import { detectShifts, type Shift } from './detectShifts';
import { midhinge } from './shifts/signal';

type Values = ReadonlyArray<number | null>;

/** Runs that a series' usual level and spread remember. Fewer follow a change sooner, and so see less of it. */
const MEMORY = 60;
/** Fewer values say too little about what is usual. */
const WARM_UP = 12;
/** No run counts for more than this many deviations, in what is usual or in a sum. */
const CAP = 3;
/** A run is bad where this share of the series, and so many, are past the cap. Lower hides more small changes' first runs. */
const ODD = { share: 0.25, series: 5 };
/** A shift is looked for this many runs back. */
const WINDOWS = [6, 14];
/** A series leans where its sum over a window has this z-score, as about one in 200 quiet series does. */
const LEAN = { z: 2.8, chance: 0.005 };
/** A series' part in a shared shift is at least this fraction. One that is both faint and small is of no interest. */
const SMALLEST_PART = 0.03;
/** The average of the leaning series is judged over this many runs. */
const POOLED_RUNS = 100;

/** How far each value is from what was usual before it, in deviations, up to the cap; 0 for a gap. */
export function surprisesOf(values: Values): Float32Array {
  const surprises = new Float32Array(values.length);
  let [count, level, variance] = [0, 0, 0];
  for (let run = 0; run < values.length; run++) {
    const value = values[run];
    if (value !== null) {
      const limit = count >= WARM_UP && variance > 0 ? CAP * Math.sqrt(variance) : Infinity;
      const residual = Math.max(-limit, Math.min(limit, value - level));
      surprises[run] = limit === Infinity ? 0 : (CAP * residual) / limit;
      const weight = 1 / Math.min(++count, MEMORY);
      level += weight * residual;
      variance = (1 - weight) * (variance + weight * residual * residual);
    }
  }
  return surprises;
}

/** Spells of one or two odd runs. The newest run counts as bad until its spell has lasted longer, and is a change. */
export function badRuns(surprises: Float32Array[]): Set<number> {
  const length = surprises[0]?.length ?? 0;
  const [odd, judged] = [new Uint32Array(length), new Uint32Array(length)];
  for (const series of surprises) {
    for (let run = 0; run < length; run++) {
      judged[run] += Number(series[run] !== 0);
      odd[run] += Number(Math.abs(series[run]) >= CAP);
    }
  }
  const isOdd = (run: number) => odd[run] >= Math.max(ODD.series, ODD.share * judged[run]);
  // Beside a run that too few series can judge, nothing says that the spell is short.
  const isCalm = (other: number, run: number) =>
    other >= length || (judged[other] > judged[run] / 2 && odd[other] <= odd[run] / 3);
  const endOf = (run: number, step: number) => [1, 2].find((distance) => isCalm(run + step * distance, run));
  return new Set(range(length).filter((run) => isOdd(run) && (endOf(run, -1) ?? 3) + (endOf(run, 1) ?? 3) <= 3));
}

/**
 * For each series, the steps that its neighbours vouch for, as of their `confirmed` runs. More items must lean one way
 * than chance explains, and their average must pass the detector, which allows for noise that they share.
 * `items` tells which series are stats of one thing, and so count once.
 */
export function sharedShifts(
  all: Values[],
  surprises: Float32Array[],
  items: string[],
  sensitivity?: Sensitivity
): Shift[][] {
  const vouched = all.map((): Shift[] => []);
  const expected = LEAN.chance * new Set(items).size;
  const enough = expected + 4 * Math.sqrt(expected) + 3;
  for (const window of WINDOWS) {
    for (const [now, leaning] of leaningAt(surprises, window)) {
      const direction = Math.sign(now);
      const run = Math.abs(now);
      const isNew = (index: number) => !vouched[index].some(({ first }) => first > run - 4 * window);
      if (new Set(leaning.filter(isNew).map((index) => items[index])).size < enough) {
        continue;
      }
      const start = Math.max(0, run + 1 - POOLED_RUNS);
      const pooled = average(leaning.map((index) => all[index].slice(start, run + 1)));
      const shift = detectShifts(pooled, { sensitivity }).at(-1);
      if (
        shift?.shape === 'step' &&
        Math.sign(shift.after - shift.before) === direction &&
        start + shift.first > run - 2 * window
      ) {
        leaning.forEach((index) => vouched[index].push(...ownPart(all[index], shift, start, run)));
      }
    }
  }
  return vouched;
}

/** The series that lean at each run, oldest first. The run is negative for those that lean down. */
function leaningAt(surprises: Float32Array[], window: number): Array<[signedRun: number, series: number[]]> {
  const leaning = new Map<number, number[]>();
  const bar = LEAN.z * Math.sqrt(window);
  surprises.forEach((series, index) => {
    for (let run = 0, sum = 0; run < series.length; run++) {
      sum += series[run] - (run < window ? 0 : series[run - window]);
      // One outlier is no lean, nor is a level that has already been left.
      if (Math.abs(sum) > bar && sum * series[run] > 0) {
        const key = run * Math.sign(sum);
        (leaning.get(key) ?? leaning.set(key, []).get(key))?.push(index);
      }
    }
  });
  return [...leaning].sort(([a], [b]) => Math.abs(a) - Math.abs(b));
}

/** Each in its own deviations, so that none outweighs the rest. */
function average(all: Values[]): Array<number | null> {
  const scaled = all.map((values) => {
    const level = median(values) ?? 0;
    const spread = mean(values, (value) => (value === null ? null : Math.abs(value - level))) || 1;
    return values.map((value) => (value === null ? null : (value - level) / spread));
  });
  return scaled[0].map((_, run) => mean(scaled, (values) => values[run]) ?? null);
}

function ownPart(values: Values, pooled: Shift, start: number, confirmed: number): Shift[] {
  const [first, earliest, latest] = [start + pooled.first, start + pooled.earliest, start + pooled.latest];
  const sides = [values.slice(Math.max(0, first - MEMORY / 2), first), values.slice(first, confirmed + 1)];
  const [before, after] = sides.map((side) => midhinge(side.filter((value) => value !== null)));
  const matters = (after - before) * Math.sign(pooled.after - pooled.before) > SMALLEST_PART * Math.abs(before);
  return matters ? [{ ...pooled, previous: first - 1, first, earliest, latest, confirmed, before, after }] : [];
}
