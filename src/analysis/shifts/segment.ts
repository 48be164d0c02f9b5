import { minIndex } from 'd3-array';
import type { Detection } from '../../model/settings';
import { candidateEdges } from './candidateEdges';
import { strength, T } from './evidence';
import { levelAt, type Fit, type LevelFitter } from './levelFitter';
import type { Signal } from './signal';

export function segment(signal: Signal, fitter: LevelFitter, detection: Detection): Fit[] {
  const n = signal.clean.length;
  const edges = candidateEdges(signal, fitter);
  const fits = edges.map((edge, i) => fitter.fit(edges[i - 1] ?? 0, edge, edge, edges[i + 1] ?? n));
  const strengths = fits.map(() => 0);
  const judge = (i: number) => {
    if (fits[i]) {
      fits[i] = fitter.fit(fits[i - 1]?.to ?? 0, fits[i].from, fits[i].to, fits[i + 1]?.from ?? n);
      strengths[i] = strength(signal, fits[i], detection, fits[i].end === n);
    }
  };
  const refit = (i: number) => {
    if (fits[i]) {
      fits[i] = bestFit(signal, fitter, fits[i - 1]?.to ?? 0, fits[i + 1]?.from ?? n);
    }
  };
  const remove = (i: number) => {
    fits.splice(i, 1);
    strengths.splice(i, 1);
    [i - 1, i].forEach(refit);
    [i - 2, i - 1, i, i + 1].forEach(judge);
  };
  fits.forEach((_, i) => refit(i));
  fits.forEach((_, i) => judge(i));
  while (fits.length > 0) {
    const weakest = minIndex(strengths);
    const next =
      strengths[weakest] < 1
        ? weakest
        : fits.findIndex((fit, i) => i > 0 && oneDrift(signal, fitter, fits[i - 1], fit));
    if (next < 0) {
      break;
    }
    remove(next);
  }
  return fits;
}

function bestFit(signal: Signal, fitter: LevelFitter, start: number, end: number): Fit {
  const step = fitter.bestStep(start, end);
  const ramp = fitter.bestRamp(start, end);
  return ramp && step.error - ramp.error > T.ramp * varianceOf(signal, ramp) ? ramp : step;
}

function varianceOf({ noise }: Signal, fit: Fit): number {
  return Math.max(fit.error / (fit.end - fit.start - 3), noise[fit.from] ** 2);
}

function oneDrift(signal: Signal, fitter: LevelFitter, a: Fit, b: Fit): boolean {
  if (a.after > a.before !== b.after > b.before) {
    return false;
  }
  const ramp = fitter.bestRamp(a.start, b.end);
  if (!ramp) {
    return false;
  }
  if (a.to > a.from && b.to > b.from && b.from - a.to < 8) {
    return true;
  }
  let apart = a.error;
  for (let i = b.from; i < b.end; i++) {
    apart += (signal.clean[i] - levelAt(b, i)) ** 2;
  }
  return ramp.error - apart < T.merge * varianceOf(signal, ramp);
}
