/**
 * Whether a fitted shift is real. It must pass four tests, each of which guards against another kind of noise:
 * significance against chance, effect against wander that enough runs make significant, rarity against streaks of
 * spikes, and agreement of the medians against skew and rounding.
 */
import { median, range } from 'd3-array';
import type { Sensitivity } from '../../model/settings';
import { TUNING } from '../tuning';
import { isDrift, levelAt, sizeOf, type Fit, type LevelFitter } from './levelFitter';
import { MIN_RUNS, type Measured, type Signal } from './signal';

/** Each sensitivity scales the squared z-score that a shift needs, and the square of the smallest effect. */
export const CAUTION: Record<Sensitivity, number> = { low: 1.5, normal: 1, high: 0.7 };

interface Residuals {
  n: number;
  squares: number;
  /** The sum of the products of neighbours. */
  products: number;
}

/** How well a fit stands out from the noise around it: 1 is just enough. Its weakest test decides. */
export type Strength = (fit: Fit, newest: boolean) => number;

export function strengthTest(signal: Signal, fitter: LevelFitter, sensitivity: Sensitivity): Strength {
  const caution = CAUTION[sensitivity];
  const places = 2 * Math.log(signal.clean.length);
  return (fit, newest) => {
    const near = fitter.near(fit, TUNING.evidenceRuns);
    const isLarge = !signal.logarithmic || Math.abs(sizeOf(near)) >= Math.log1p(TUNING.largeChange);
    const bar = caution * (barFor(fit, newest && isLarge) + places);
    const { zSquared, effect } = significance(signal, near);
    // Values so far apart that their squares overflow give NaN.
    const strength = Math.min(zSquared / bar, (effect / TUNING.smallestEffect) ** 2 / caution) || 0;
    if (strength < 1) {
      return strength;
    }
    const { before, after } = medianLevels(signal, fit);
    const mediansAgree = Math.sign(after - before) === Math.sign(sizeOf(fit));
    return mediansAgree ? Math.min(strength, isDrift(fit) ? Infinity : rarity(signal, near) / bar) : 0;
  };
}

/** The newest large step has the lowest bar while it is fresh. */
function barFor(fit: Fit, isUrgent: boolean): number {
  const age = isUrgent && !isDrift(fit) ? (fit.end - fit.from - MIN_RUNS) / TUNING.freshBarRuns : 1;
  return TUNING.freshBar + (TUNING.bar - TUNING.freshBar) * Math.min(1, age);
}

/** The variance of a mean of `n` runs with this lag-1 correlation, relative to that of independent runs. */
export function inflation(correlation: number, n: number): number {
  const r = correlation;
  return (1 + r) / (1 - r) - (2 * r * (1 - r ** n)) / (n * (1 - r) ** 2);
}

/** Student's t for a step and the slope's t for a drift, widened for correlated runs, as a likelihood ratio. */
function significance(signal: Signal, fit: Fit): { zSquared: number; effect: number } {
  const middle = (fit.from + fit.to) >> 1;
  const older = residuals(signal, fit, fit.start, middle);
  const newer = residuals(signal, fit, middle, fit.end);
  const n = fit.end - fit.start;
  // Only the runs outside the fit tell anything new about the noise.
  const borrowed = Math.min(TUNING.seriesNoiseWeight, 1 + (signal.clean.length - n) / 2);
  const freedom = n - 2 + borrowed;
  const variance = (older.squares + newer.squares + borrowed * signal.noise ** 2) / freedom;
  const correlation = correlationOf(older, newer);
  const varianceOfMean = (side: Residuals) => (variance * inflation(correlation, side.n)) / side.n;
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

/** The autocorrelation at lag 1, corrected for the bias that comes of fitting two levels to the same runs. */
function correlationOf(older: Residuals, newer: Residuals): number {
  const squares = older.squares + newer.squares;
  const seen = squares > 0 ? (older.products + newer.products) / squares : 0;
  return Math.max(0, Math.min(TUNING.largestCorrelation, seen + (2 + 3 * seen) / (older.n + newer.n)));
}

/**
 * How unlikely it is, as -2 ln p, that a step's shorter side is a streak of the stray runs seen on its longer side.
 * This is what holds where noise is far from Gaussian: spiky, two-valued or mostly zero.
 */
function rarity({ scaled }: Signal, step: Fit): number {
  const older = { runs: range(step.start, step.from), level: step.before };
  const newer = { runs: range(step.from, step.end), level: step.after };
  const [longer, shorter] = older.runs.length >= newer.runs.length ? [older, newer] : [newer, older];
  const share = (i: number) => (scaled[i] - longer.level) / (shorter.level - longer.level);
  const streak = shorter.runs.filter((i) => share(i) > 0.5).length;
  const strays = longer.runs.filter((i) => share(i) > TUNING.strayShare).length;
  if (streak < MIN_RUNS) {
    return 0;
  }
  return strays === 0 ? Infinity : -2 * streak * Math.log(strays / longer.runs.length);
}

/** The levels on each side of a fit, in the values' own unit. */
export function medianLevels({ values }: Measured, fit: Fit): { before: number; after: number } {
  const atLeast = isDrift(fit) ? TUNING.driftEndRuns : 0;
  return {
    before: median(values.slice(fit.start, Math.max(fit.from, fit.start + atLeast))) ?? NaN,
    after: median(values.slice(Math.min(fit.to, fit.end - atLeast), fit.end)) ?? NaN,
  };
}
