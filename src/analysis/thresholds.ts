/**
 * Tests new results against each series' history, so that a quiet pull request rarely fails however many series it has.
 *
 * A series has a baseline, which is the median of its newest runs, and a noise, which is a standard deviation of its
 * logarithms. A few bad runs move neither. The new results are worse if their median is past a threshold, some
 * deviations from the baseline.
 *
 * How many deviations cannot come from a table, since real noise has heavy tails and real series move together. So each
 * base run is scored as a pull request would be: by the largest of its residuals over all series, in deviations. The
 * threshold lies well beyond what nearly all base runs score. This is the max-T correction for multiple tests.
 *
 * Two things make a result past the threshold undecided, and not yet worse. A short history may have missed a spike, so
 * there the result must also stand out from the noise of the job's noisier series. And where the base has had such a
 * spike itself, one new run cannot tell another spike from a regression, though two can.
 *
 * Not being worse means little unless the test has power. A series is the same only if its threshold is within a
 * doubling, or a halving where higher is better. Any other is too noisy.
 */
import { range } from 'd3-array';
import { levelOf } from './baseline';
import { CHECK_TUNING } from './tuning';
import { fitBaseline, residualsOf, type Baseline } from './thresholds/fitBaseline';

/** 1 for up and -1 for down. */
export type Direction = 1 | -1;

export interface SeriesHistory {
  /** For each base run, oldest first, with at least one value. The series of one check share their runs. */
  history: Array<number | null>;
  /** The directions in which it can fail. */
  worse: Direction[];
  /** The smallest change that counts: as a fraction of the baseline, and in the series' unit. */
  minSize: number;
  resolution: number;
  /** The earliest base run that the baseline may rest on. */
  since?: number;
}

export interface SeriesModel extends Baseline, Pick<SeriesHistory, 'worse' | 'minSize' | 'resolution'> {
  /** Nearly all recent base runs have it. One that comes and goes can fail a check, but never leaves it undecided. */
  isRegular: boolean;
  /** The unit in which its moves are scored. It is its noise, or more where that may be low only by chance. */
  deviation: number;
  /** The score, in deviations, that the worst series of nearly every base run stays within. */
  worstScore: number;
  /** The noise of the job's noisier series. */
  jobNoise: number;
}

export type TestVerdict = 'worse' | 'better' | 'same' | 'undecided' | 'too-noisy';

export interface SeriesTest {
  verdict: TestVerdict;
  /** The threshold on the side of the new results, or else on the worse side, in the series' unit. */
  threshold: number;
  /** It is past the threshold, as spikes on the base were. */
  mayBeSpike?: boolean;
  /** So many further new runs, or else base runs, would settle one that is undecided or too noisy. */
  moreRuns?: number;
  moreBaseRuns?: number;
}

export function fitModels(all: SeriesHistory[]): SeriesModel[] {
  const { noiseRuns, badShare, leastNoise, mostBorrowedNoise } = CHECK_TUNING;
  const models = all.map(({ history, since, worse, minSize, resolution }): SeriesModel => {
    const baseline = fitBaseline(history, since);
    const runs = Math.min(noiseRuns, history.length);
    const isRegular = baseline.ages.filter((age) => age < runs).length >= (1 - badShare) * runs;
    return Object.assign(baseline, { worse, minSize, resolution, isRegular, deviation: 0, worstScore: 0, jobNoise: 0 });
  });
  const regular = regularOrAll(models);
  const jobNoise = robustMax(regular.flatMap(({ scale, noise }) => (scale.logarithmic ? noise : [])));
  for (const model of models) {
    // Sizes and counts that repeat exactly have no noise to underestimate.
    const canBorrow = model.scale.logarithmic && model.residuals.some((residual) => residual !== 0);
    const borrowed = Math.max(leastNoise, Math.min(jobNoise, mostBorrowedNoise, model.minSize));
    model.deviation = Math.max(model.noise, canBorrow ? borrowed : 0);
  }
  const worstScore = robustMax(worstScores(regular));
  return models.map((model) => Object.assign(model, { worstScore, jobNoise }));
}

function regularOrAll<T extends { isRegular: boolean }>(all: T[]): T[] {
  return all.some(({ isRegular }) => isRegular) ? all.filter(({ isRegular }) => isRegular) : all;
}

/** The largest value, after leaving out the share that may come from bad runs. */
function robustMax(values: number[]): number {
  return values.sort((a, b) => b - a)[Math.floor(CHECK_TUNING.badShare * values.length)] ?? 0;
}

/** For each recent base run, the highest score that any series has in it. */
function worstScores(models: SeriesModel[]): number[] {
  const scores: number[] = [];
  for (const { residuals, ages, deviation, worse } of models.filter(({ deviation }) => deviation > 0)) {
    residuals.forEach((residual, run) => {
      const score = (worse.length > 1 ? Math.abs(residual) : worse[0] * residual) / deviation;
      scores[ages[run]] = Math.max(scores[ages[run]] ?? 0, score);
    });
  }
  return scores.slice(0, CHECK_TUNING.noiseRuns).filter((score) => score >= 0);
}

/** Nobody would run a test more often than this. */
const MOST_RUNS_ASKED = 10;
/** A change of exactly the smallest size counts. */
const ROUNDING = 1e-9;

/** `values` has one for each new run, and is not empty. */
export function testSeries(model: SeriesModel, values: number[]): SeriesTest {
  const { scale, level, worse } = model;
  const [baseRuns, newRuns] = [model.values.length, values.length];
  const side = worse.length > 1 && levelOf(values) < level ? -1 : worse[0];
  const moves = values.map((value) => side * (scale.to(value) - scale.to(level))).sort((a, b) => a - b);
  // An even number of runs has two middle values. Both must be past the threshold to fail, and neither to pass.
  const [near, far] = [moves[(newRuns - 1) >> 1], moves[newRuns >> 1]];
  const now = thresholdsOf(model, side, baseRuns, newRuns);
  const threshold = scale.from(scale.to(level) + side * now.threshold);
  if (isPast(-far, thresholdsOf(model, side === 1 ? -1 : 1, baseRuns, newRuns).threshold)) {
    return { verdict: 'better', threshold };
  }
  const mayBeSpike = newRuns === 1 && isPast(near, now.threshold) && hasHadSpike(model, side, near);
  const isWorse = (move: number, at: Thresholds) => at.canFail && isPast(move, at.threshold);
  const isSame = (at: Thresholds) => at.hasPower && !isPast(far, at.suspect);
  if (isWorse(near, now) && !mayBeSpike) {
    return { verdict: 'worse', threshold };
  }
  if (isSame(now)) {
    return { verdict: 'same', threshold };
  }

  const isSettled = (at: Thresholds) => isWorse(far, at) || isSame(at);
  const moreRuns = range(1, MOST_RUNS_ASKED + 1).find((more) =>
    isSettled(thresholdsOf(model, side, baseRuns, newRuns + more))
  );
  const moreBaseRuns = range(1, isWorse(far, now) ? 1 : CHECK_TUNING.noiseRuns - baseRuns + 1).find((more) =>
    isSettled(thresholdsOf(model, side, baseRuns + more, newRuns))
  );
  const canTell = isSteady(model) || now.hasPower || (isPast(far, Math.LN2) && isSteadyBetweenSpikes(model));
  const verdict = model.isRegular && canTell ? 'undecided' : 'too-noisy';
  return { verdict, threshold, mayBeSpike, moreRuns, moreBaseRuns };
}

const isPast = (move: number, distance: number) => move > 0 && move >= distance - ROUNDING;

/** Distances from the baseline, on the series' scale. */
interface Thresholds {
  /** A result past this cannot pass. It is the threshold without the allowance for a short history. */
  suspect: number;
  threshold: number;
  hasPower: boolean;
  canFail: boolean;
}

function thresholdsOf(model: SeriesModel, direction: Direction, baseRuns: number, newRuns: number): Thresholds {
  const { thresholdDeviations, worstScoreMargin, widening, shortHistoryRuns, narrowing } = CHECK_TUNING;
  const { scale, level, deviation, worstScore, jobNoise } = model;
  const distanceOf = (change: number) => Math.abs(scale.to(level + direction * change) - scale.to(level));
  const least = distanceOf(Math.max(model.minSize * Math.abs(level), model.resolution));
  const doubling = distanceOf(Math.abs(level) / (direction * level < 0 ? 2 : 1));
  const narrower = newRuns ** narrowing;

  const deviations = Math.max(thresholdDeviations, worstScoreMargin * worstScore) * (1 + widening / baseRuns);
  const byNoise = (deviations * deviation) / narrower;
  const suspect = Math.max(least, isSteady(model) ? Math.min(byNoise, doubling) : byNoise);
  const unseenSpikes = scale.logarithmic ? (jobNoise * (shortHistoryRuns / (baseRuns + 1)) ** 2) / narrower : 0;
  const threshold = Math.max(suspect, unseenSpikes);
  return {
    suspect,
    threshold,
    hasPower: threshold <= Math.max(least, doubling),
    // Near zero, the job's other series cannot say what a short history has missed.
    canFail: scale.logarithmic || baseRuns + newRuns > shortHistoryRuns,
  };
}

/** A doubling stands out from its noise, and from what the base runs score. */
function isSteady({ scale, deviation, worstScore }: SeriesModel): boolean {
  return scale.logarithmic && deviation < CHECK_TUNING.steadyNoise && worstScore * deviation < Math.LN2;
}

/** Its spikes spoil any estimate of its noise, but most runs are calm. Counts that hop between a few values are not that. */
function isSteadyBetweenSpikes({ scale, values, level }: SeriesModel): boolean {
  const { noiseRuns, calmShare, calmDistance, repeatDistance } = CHECK_TUNING;
  const distances = values.slice(-noiseRuns).map((value) => Math.abs(scale.to(value) - scale.to(level)));
  const calm = distances.filter((distance) => distance < calmDistance);
  return scale.logarithmic && calm.length >= calmShare * distances.length && levelOf(distances) >= repeatDistance;
}

/** Spikes that double a series are rare, so older ones count too. One alone was a bad run, and is forgotten. */
function hasHadSpike({ scale, values, residuals }: SeriesModel, direction: Direction, move: number): boolean {
  const isAsLarge = (residual: number) => CHECK_TUNING.spikeMargin * direction * residual > move;
  const isDoubled = scale.logarithmic && isPast(move, Math.LN2);
  return residuals.some(isAsLarge) || (isDoubled && residualsOf(values.map(scale.to)).filter(isAsLarge).length > 1);
}

/** A check in which most series are too noisy has too little power to pass. */
export function areMostTooNoisy(all: Array<{ isRegular: boolean; verdict: TestVerdict }>): boolean {
  const regular = regularOrAll(all);
  return 2 * regular.filter(({ verdict }) => verdict === 'too-noisy').length > regular.length;
}

/** Whether new results that lack the series are incomplete. One that began lately may be one that comes and goes. */
export function isExpected(history: Array<number | null>): boolean {
  const began = history.findIndex((value) => value !== null);
  const since = history.slice(Math.max(0, Math.min(began, history.length - CHECK_TUNING.noiseRuns)));
  const present = since.filter((value) => value !== null).length;
  return began >= 0 && since.at(-1) !== null && present >= CHECK_TUNING.expectedShare * since.length;
}
