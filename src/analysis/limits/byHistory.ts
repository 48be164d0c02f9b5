// Each base run plays a pull request against the others. The worst score in each tells how high a quiet pull request
// scores, whatever the number of series, their tails and the ties between them.
import { median, rollup, sort, sum } from 'd3-array';
import { discounted, scaleOf, sortOf, tailOf, undiscounted, type Kin, type Tail } from './tail';
import { middle, type Direction, type Leeway, type Trial } from './trial';
import { LEVEL_RUNS, usualOf } from './usual';

/** Fewer runs say too little of a tail. */
export const HISTORY_RUNS = 12;
/** The share of quiet pull requests that a bar is set to fail. */
const FALSE_FAILURES = 0.011;
/** In scales. Less fails a job of one or two series more often than its few runs can show. */
const LOWEST_LIMIT = 2.5;
/** Limits widen by the square of this over the number of runs, since a short history flatters itself. */
const SHORT_RUNS = 7;
/** A level that has only just moved may be off by this many deviations. More lets a lost improvement pass. */
const FRESH_LEVEL_SLACK = 3;
/** Limits narrow with this power of the number of new runs. Independent runs would allow 0.3, and real ones are not. */
const NARROWING = 0.22;
/** However many the new runs are, most must be this far past what main has done by itself. */
const PAST_RECORD = 1.1;
/** A move this many times the next excuses one new run, and not two. Lower leaves more quiet ones undecided. */
const LONE_RECORD = 3;

export function leewaysByHistory(trials: Trial[]): Leeway[] {
  const usuals = trials.map(({ history, since }) => usualOf(history, since));
  const gated = trials.map((trial, index) => trial.worse.map((way) => tailOf(trial, usuals[index], way)));
  const sorts = rollup(gated.flat(), calibrate, sortOf);
  return trials.map((trial, index) => {
    const usual = usuals[index];
    const { level, logarithmic, count, runs } = usual;
    function limit(way: Direction, moreRuns = 0): number {
      const tail = gated[index][trial.worse.indexOf(way)] ?? tailOf(trial, usual, way);
      const { kin, bar, leftZeroOnce } = sorts.get(sortOf(tail)) ?? calibrate([tail]);
      const newRuns = trial.newSamples.length + moreRuns;
      const widening = 1 + (SHORT_RUNS / runs.length) ** 2;
      if (scaleOf(tail, kin) === 0) {
        // Good and Turing: what has been seen once tells how often something is seen for the first time.
        return leftZeroOnce * (3 / runs.length) ** newRuns > FALSE_FAILURES ? Infinity : 0;
      }
      const limitIn = (scale: number) =>
        Math.max(undiscounted(tail, bar * widening * scale), LOWEST_LIMIT * widening * scale);
      const forOneRun = limitIn(scaleOf(tail, kin));
      const [highest, second] = tail.records;
      const isLone = highest > LONE_RECORD * second;
      const forSeveral = limitIn((isLone && scaleOf(tail, kin, highest)) || scaleOf(tail, kin)) / newRuns ** NARROWING;
      const record = PAST_RECORD * tail.records[Number(isLone) + Number(newRuns >= 5)];
      const slack = FRESH_LEVEL_SLACK * tail.deviation * (1 - count / Math.min(LEVEL_RUNS, runs.length));
      return slack + (newRuns === 1 ? forOneRun : Math.min(forOneRun, Math.max(forSeveral, record)));
    }
    // Suspect is what one more run like it would fail, and a first step away from zero.
    const doubt = (way: Direction) => (limit(way) === Infinity ? 0 : limit(way, 1));
    return { basis: 'history', level, logarithmic, count, values: trial.newSamples.map(middle), limit, doubt };
  });
}

/** The share of series that have not made their kin's record. Higher makes all as spiky as the spikiest. */
const LUCKY_SHARE = 0.3;

function calibrate(tails: Tail[]) {
  const spread = tails.filter(({ deviation }) => deviation > 0);
  const records = sort(spread.map((tail) => tail.records[0] / tail.deviation));
  const kin: Kin = {
    record: records.length > 1 ? records[Math.floor(LUCKY_SHARE * records.length)] : 0,
    deviation: (sortOf(tails[0]) === 'noisy' && median(spread, ({ deviation }) => deviation)) || 0,
  };
  const leftZeroOnce = tails.filter((tail) => tail.records[0] > 0 && scaleOf(tail, kin, tail.records[0]) === 0).length;
  return { kin, leftZeroOnce, bar: barOver(worstScores(tails, kin)) };
}

/** In deviations: a move that is odd, and one that is main's own bad spell where a neighbour made half of it. */
const ODD = { move: 3, spell: 6 };
/** In a shorter history these cannot be told from noise. */
const RUNS_TO_TELL_ODD = 50;

/** For each base run. A run that is odd in far more series than others was a bad run, and scores nothing. */
function worstScores(tails: Tail[], kin: Kin): number[] {
  const runs: Array<{ worst: number; odd: number }> = [];
  for (const tail of tails) {
    const { moves, usual, deviation, least } = tail;
    const canTell = usual.logarithmic && moves.length >= RUNS_TO_TELL_ODD;
    moves.forEach((move, index) => {
      const run = (runs[usual.runs[index]] ??= { worst: 0, odd: 0 });
      const scale = move > 0 && move >= least ? scaleOf(tail, kin, move) : 0;
      if (scale > 0) {
        const neighbour = Math.max(moves[index - 1] ?? 0, moves[index + 1] ?? 0);
        const isSpell = canTell && move > ODD.spell * deviation && neighbour > move / 2;
        run.odd += Number(canTell && move > ODD.move * deviation);
        run.worst = isSpell ? run.worst : Math.max(run.worst, discounted(tail, move) / scale);
      }
    });
  }
  const seen = runs.filter(Boolean);
  const usualOdd = median(seen, ({ odd }) => odd) ?? 0;
  return seen.map(({ worst, odd }) => (odd > usualOdd + 3 * Math.sqrt(usualOdd + 1) ? 0 : worst));
}

/**
 * The tail is fitted to the highest `runs` scores, none taken as under `lowest`. The top `trimmed` share count as the
 * next one, as some were real faults. `prior` is their mean excess in logarithms, and weighs as `priorRuns` more.
 */
const FIT = { runs: 20, lowest: 0.6, trimmed: 0.15, prior: 0.25, priorRuns: 5 };

/** The score that a further run would pass `FALSE_FAILURES` of the time: a Pareto tail whose index is itself unsure. */
function barOver(scores: number[]): number {
  const logs = scores.map((score) => Math.log(Math.max(FIT.lowest, score))).sort((a, b) => b - a);
  const top = Math.min(FIT.runs, logs.length >> 1);
  const trimmed = Math.floor(FIT.trimmed * top);
  const excess = sum(logs.slice(0, top), (log) => Math.min(log, logs[trimmed]) - logs[top]);
  const rarity = top / (logs.length * FALSE_FAILURES);
  const reach = rarity ** (1 / (top - trimmed + FIT.priorRuns)) - 1;
  return Math.exp(logs[top] + (excess + FIT.prior * FIT.priorRuns) * reach);
}
