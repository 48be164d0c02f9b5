import { TUNING } from '../tuning';
import { inflation } from './evidence';
import { isDrift, levelAt, sizeOf, type Fit, type LevelFitter } from './levelFitter';
import type { Signal } from './signal';

/** The one change that describes [start, end) best. In doubt it is a step, which names a commit. */
export function fitShape(signal: Signal, fitter: LevelFitter, start: number, end: number): Fit {
  const step = fitter.bestStep(start, end);
  const ramp = fitter.bestRamp(start, end);
  if (!ramp) {
    return step;
  }
  const variance = varianceAround(signal, ramp);
  // Noise that wanders differs less from run to run than from its level, and any ramp fits it a little better.
  const correlation = Math.min(TUNING.largestCorrelation, 1 - signal.noise ** 2 / variance);
  const fitsBetter = step.error - ramp.error > TUNING.driftSaving * variance * inflation(correlation, end - start);
  return fitsBetter ? ramp : step;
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
  const mustSave = TUNING.secondChangeSaving + (isDrift(older) && isDrift(newer) ? TUNING.driftSaving : 0);
  return ramp.error - errorApart < mustSave * varianceAround(signal, ramp);
}

/** The variance of a fit's residuals. A few runs can be calm by chance, so it is at least that of the whole series. */
export function varianceAround({ noise }: Signal, fit: Fit): number {
  return Math.max(fit.error / (fit.end - fit.start - 3), noise ** 2);
}
