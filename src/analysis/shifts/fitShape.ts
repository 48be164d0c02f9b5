import { inflation, MAX_CORRELATION } from './evidence';
import { isDrift, levelAt, MIN_DRIFT_RUNS, sizeOf, type Fit, type LevelFitter } from './levelFitter';
import { MIN_RUNS, type Signal } from './signal';

/** Variances of squared error that a shape must save: a ramp over a step, and two changes over one ramp. */
const MUST_SAVE = { ramp: 8, secondChange: 12 };
/** A jump inside a ramp is measured on this many runs a side, and needs this squared z-score. */
const JUMP = { runs: 10, zSquared: 10 };

/** The one change that describes [start, end) best. In doubt it is a step, which names a commit. */
export function fitShape(signal: Signal, fitter: LevelFitter, start: number, end: number): Fit {
  const step = fitter.bestStep(start, end);
  const ramp = fitter.bestRamp(start, end);
  if (!ramp) {
    return step;
  }
  const variance = varianceAround(signal, ramp);
  // Noise that wanders differs less from run to run than from its level, and any ramp fits it a little better.
  const correlation = Math.min(MAX_CORRELATION, 1 - signal.noise[ramp.from] ** 2 / variance);
  const fitsBetter = step.error - ramp.error > MUST_SAVE.ramp * variance * inflation(correlation, end - start);
  return fitsBetter && !jumpsWithin(ramp, fitter.near(step, JUMP.runs), variance) ? ramp : step;
}

/** Whether two neighbouring changes are parts of one drift. */
export function areOneDrift(signal: Signal, fitter: LevelFitter, older: Fit, newer: Fit): boolean {
  const ramp = sizeOf(older) * sizeOf(newer) > 0 && fitter.bestRamp(older.start, newer.end);
  if (!ramp) {
    return false;
  }
  let errorApart = older.error;
  for (let i = newer.from; i < newer.end; i++) {
    errorApart += (signal.clean[i] - levelAt(newer, i)) ** 2;
  }
  const mustSave = MUST_SAVE.secondChange + (isDrift(older) && isDrift(newer) ? MUST_SAVE.ramp : 0);
  return ramp.error - errorApart < mustSave * varianceAround(signal, ramp) || bends(older, newer);
}

export function varianceAround({ noise }: Signal, fit: Fit): number {
  return Math.max(fit.error / (fit.end - fit.start - 3), noise[fit.from] ** 2);
}

/** A step on top of a trend is still a step. */
function jumpsWithin(ramp: Fit, step: Fit, variance: number): boolean {
  const trend = levelAt(ramp, step.from + JUMP.runs / 2) - levelAt(ramp, step.from - JUMP.runs / 2);
  const jump = (sizeOf(step) - trend) * Math.sign(sizeOf(ramp));
  return jump > Math.sqrt((JUMP.zSquared * 2 * variance) / JUMP.runs);
}

/** A curved drift is fitted as a ramp with, close by, another ramp or a step that the first would have covered. */
function bends(older: Fit, newer: Fit): boolean {
  const widthOf = (fit: Fit) => fit.to - fit.from;
  const [main, rest] = widthOf(older) > widthOf(newer) ? [older, newer] : [newer, older];
  const pause = newer.from - older.to;
  const steepestSlope = (2 * Math.abs(sizeOf(main))) / widthOf(main);
  const covered = steepestSlope * (pause + MIN_RUNS);
  const close = isDrift(main) && pause < Math.max(MIN_DRIFT_RUNS, widthOf(main) / 2);
  return close && (isDrift(rest) || Math.abs(sizeOf(rest)) < covered);
}
