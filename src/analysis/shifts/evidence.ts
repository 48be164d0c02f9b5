import { median, medianIndex, range } from 'd3-array';
import type { Sensitivity } from '../../model/settings';
import { isDrift, levelAt, sizeOf, type Fit, type LevelFitter } from './levelFitter';
import { MIN_RUNS, type Measured, type Signal } from './signal';

/**
 * The squared z-score that a shift needs, besides 2 ln n for the places where it could have been. The newest change
 * needs less, having one free edge and not two; and least while it is fresh, when someone is waiting for it.
 */
const BAR = { fresh: 13, newest: 23, older: 33 };
/** Runs over which a step's bar rises from fresh to newest. A real step gains evidence faster than that. */
const FRESH_RUNS = 15;
/** A short series cannot show how its runs are correlated, so it is held to the bar of one this long. */
const SHORTEST_FOR_BAR = 50;
/** Scales the bar and the square of the smallest effect. */
const CAUTION: Record<Sensitivity, number> = { low: 1.5, normal: 1, high: 0.7 };
/** In standard deviations of the noise. Real noise wanders, so enough runs make any smaller shift significant. */
const SMALLEST_EFFECT = { step: 1.8, drift: 2.5 };
/** A shift of this size, on this much evidence, needs only this share of that effect. Less lets in more wander. */
const PLAIN = { size: Math.log(1.08), bars: 1.5, effect: 0.6 };
/** Runs on each side that count as evidence. */
const REACH = 100;
/** The weight, in runs, of the series' noise beside that of two short levels, and of theirs beside one side's. */
const BORROWED_RUNS = { fromSeries: 20, fromBothSides: 8 };
export const MAX_CORRELATION = 0.9;
/** The share of the way to the other level that makes a run a stray. Outliers vary in size, so less is asked of them. */
const STRAY = { ordinary: 0.8, outlier: 0.3 };

/** As a share of the step, how near a value is to one of its levels to be that very value. */
const ON_LEVEL = 0.12;
/** The share of its evidence that a streak keeps in a series of two values. More alerts on those that flip at random. */
const TWO_VALUED_WEIGHT = 0.7;

interface Residuals {
  n: number;
  squares: number;
  /** The sum of the products of neighbours. */
  products: number;
}

/** How well a fit stands out from the noise around it: 1 is just enough. Its weakest test decides. */
export type Judge = (fit: Fit, newest: boolean) => number;

export function createJudge(signal: Signal, fitter: LevelFitter, sensitivity: Sensitivity): Judge {
  const caution = CAUTION[sensitivity];
  const places = 2 * Math.log(Math.max(SHORTEST_FOR_BAR, signal.clean.length));
  return (fit, newest) => {
    const near = fitter.near(fit, REACH);
    const bar = caution * (barFor(fit, newest) + places);
    const { zSquared, effect } = significance(signal, near);
    const isPlain = signal.logarithmic && Math.abs(sizeOf(near)) >= PLAIN.size && zSquared >= PLAIN.bars * bar;
    const smallest = (isDrift(fit) ? SMALLEST_EFFECT.drift : SMALLEST_EFFECT.step) * (isPlain ? PLAIN.effect : 1);
    const strength = Math.min(zSquared / bar, (effect / smallest) ** 2 / caution);
    if (strength < 1) {
      return strength;
    }
    const { before, after } = medianLevels(signal, fit);
    const mediansAgree = Math.sign(after - before) === Math.sign(sizeOf(fit));
    return mediansAgree ? Math.min(strength, isDrift(fit) ? Infinity : rarity(signal, near) / bar) : 0;
  };
}

function barFor(fit: Fit, newest: boolean): number {
  if (!newest) {
    return BAR.older;
  }
  const staleness = isDrift(fit) ? 1 : Math.min(1, (fit.end - fit.from - MIN_RUNS) / FRESH_RUNS);
  return BAR.fresh + (BAR.newest - BAR.fresh) * staleness;
}

/** The variance of a mean of `n` runs with this lag-1 correlation, relative to that of independent runs. */
export function inflation(correlation: number, n: number): number {
  const r = correlation;
  return (1 + r) / (1 - r) - (2 * r * (1 - r ** n)) / (n * (1 - r) ** 2);
}

/** Welch's t for a step and the slope's t for a drift, widened for correlated runs, as a likelihood ratio. */
function significance(signal: Signal, fit: Fit): { zSquared: number; effect: number } {
  const middle = (fit.from + fit.to) >> 1;
  const older = residuals(signal, fit, fit.start, middle);
  const newer = residuals(signal, fit, middle, fit.end);
  const n = fit.end - fit.start;
  // Only the runs outside the fit tell anything new about the noise.
  const borrowed = Math.min(BORROWED_RUNS.fromSeries, 1 + (signal.clean.length - n) / 2);
  const freedom = n - 2 + borrowed;
  const variance = (older.squares + newer.squares + borrowed * signal.noise[fit.from] ** 2) / freedom;
  const correlation = correlationOf(older, newer);
  const varianceOfMean = (side: Residuals) => {
    const own = (side.squares + BORROWED_RUNS.fromBothSides * variance) / (side.n - 1 + BORROWED_RUNS.fromBothSides);
    return (own * inflation(correlation, side.n)) / side.n;
  };
  const tSquared = isDrift(fit)
    ? fit.gain / (variance * inflation(correlation, n))
    : sizeOf(fit) ** 2 / (varianceOfMean(older) + varianceOfMean(newer));
  return { zSquared: freedom * Math.log1p(tSquared / freedom), effect: Math.abs(sizeOf(fit)) / Math.sqrt(variance) };
}

function residuals({ clean }: Signal, fit: Fit, start: number, end: number): Residuals {
  let squares = 0;
  let products = 0;
  for (let i = start, previous = 0; i < end; i++) {
    const residual = clean[i] - levelAt(fit, i);
    squares += residual * residual;
    products += residual * previous;
    previous = residual;
  }
  return { n: end - start, squares, products };
}

/** At lag 1, corrected for the bias that comes of fitting two levels to the same runs. */
function correlationOf(older: Residuals, newer: Residuals): number {
  const squares = older.squares + newer.squares;
  const seen = squares > 0 ? (older.products + newer.products) / squares : 0;
  return Math.max(0, Math.min(MAX_CORRELATION, seen + (2 + 3 * seen) / (older.n + newer.n)));
}

/**
 * How unlikely it is, as -2 ln p, that a step's shorter side is a streak of the stray runs seen on its longer side.
 * This is what holds where noise is far from Gaussian: spiky, two-valued or mostly zero. One stray is forgiven.
 */
function rarity({ scaled, clean }: Signal, step: Fit): number {
  const older = { runs: range(step.start, step.from), level: step.before };
  const newer = { runs: range(step.from, step.end), level: step.after };
  const [longer, shorter] = older.runs.length >= newer.runs.length ? [older, newer] : [newer, older];
  const share = (i: number) => (scaled[i] - longer.level) / (shorter.level - longer.level);
  const streak = shorter.runs.filter((i) => share(i) > 0.5).length;
  const strays = longer.runs.filter((i) => share(i) > (clean[i] === scaled[i] ? STRAY.ordinary : STRAY.outlier)).length;
  if (streak < MIN_RUNS) {
    return 0;
  }
  // Values that are only ever one thing or the other make streaks of exactly the new level, so more is asked of them.
  const offLevel = (i: number) =>
    Math.min(Math.abs(scaled[i] - scaled[usualRun]), Math.abs(scaled[i] - scaled[strayRun]));
  const [usualRun, strayRun] = [longer, shorter].map(({ runs }) => medianIndex(runs, (i) => scaled[i]) + runs[0]);
  const isTwoValued = longer.runs.every((i) => offLevel(i) <= ON_LEVEL * Math.abs(sizeOf(step)));
  if (strays <= (isTwoValued ? 0 : 1)) {
    return Infinity;
  }
  const [hits, usual] = [streak / shorter.runs.length, strays / longer.runs.length];
  const misses = isTwoValued && hits < 1 ? (shorter.runs.length - streak) * Math.log((1 - hits) / (1 - usual)) : 0;
  return isTwoValued
    ? TWO_VALUED_WEIGHT * 2 * (streak * Math.log(hits / usual) + misses)
    : -2 * streak * Math.log(usual);
}

/** A drift may run up to the end of its stretch; its level there is taken from this many runs. */
const DRIFT_END_RUNS = 5;

/** The levels on each side of a fit, in the values' own unit. */
export function medianLevels({ values }: Measured, fit: Fit): { before: number; after: number } {
  const atLeast = isDrift(fit) ? DRIFT_END_RUNS : 0;
  return {
    before: median(values.slice(fit.start, Math.max(fit.from, fit.start + atLeast))) ?? NaN,
    after: median(values.slice(Math.min(fit.to, fit.end - atLeast), fit.end)) ?? NaN,
  };
}
