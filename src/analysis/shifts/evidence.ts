import { isDrift, levelAt, sizeOf, type Fit, type LevelFitter } from './levelFitter';
import { medianLevels } from './medianLevels';
import { MIN_RUNS, type Signal } from './signal';

/**
 * The squared z-score that a shift needs, besides 2 ln n for the places where it could have been. The newest step
 * needs less: someone is waiting for it, and unlike a level in the middle it has one free edge and not two.
 */
const BAR = { newestStep: 13, other: 33 };
/** In standard deviations of the noise. Real noise wanders, so enough runs make any smaller shift significant. */
const SMALLEST_EFFECT = { step: 1.8, drift: 3 };
/** Runs on each side that count as evidence. */
const REACH = 100;
/** The weight, in runs, of the series' noise beside that of two short levels, and of theirs beside one side's. */
const BORROWED_RUNS = { fromSeries: 20, fromBothSides: 8 };
export const MAX_CORRELATION = 0.9;
/** A run that has gone this share of the way to the other level could be taken for one of its runs. */
const STRAY = 0.8;

interface Residuals {
  n: number;
  squares: number;
  /** The sum of the products of neighbours. */
  products: number;
}

/** How well a fit stands out from the noise around it: 1 is just enough. Its weakest test decides. */
export function strength(signal: Signal, fitter: LevelFitter, fit: Fit, newest: boolean): number {
  const drift = isDrift(fit);
  const near = fitter.near(fit, REACH);
  const bar = (newest && !drift ? BAR.newestStep : BAR.other) + 2 * Math.log(signal.clean.length);
  const { zSquared, effect } = significance(signal, near);
  const { before, after } = medianLevels(signal, fit);
  return Math.min(
    zSquared / bar,
    (effect / (drift ? SMALLEST_EFFECT.drift : SMALLEST_EFFECT.step)) ** 2,
    drift ? Infinity : rarity(signal, near) / bar,
    Math.sign(after - before) === Math.sign(sizeOf(fit)) ? Infinity : 0
  );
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
function rarity({ scaled }: Signal, step: Fit): number {
  const shares = (start: number, end: number, from: number, to: number) =>
    scaled.slice(start, end).map((value) => (value - from) / (to - from));
  const older = shares(step.start, step.from, step.before, step.after);
  const newer = shares(step.from, step.end, step.after, step.before);
  const [longer, shorter] = older.length >= newer.length ? [older, newer] : [newer, older];
  const streak = shorter.filter((share) => share < 0.5).length;
  const strays = longer.filter((share) => share > STRAY).length;
  return streak < MIN_RUNS ? 0 : -2 * streak * Math.log(Math.max(0, strays - 1) / longer.length);
}
