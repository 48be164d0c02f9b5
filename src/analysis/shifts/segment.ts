import { minIndex } from 'd3-array';
import { candidateEdges } from './candidateEdges';
import type { Strength } from './evidence';
import { areOneDrift, fitShape } from './fitShape';
import type { Fit, LevelFitter } from './levelFitter';
import type { Signal } from './signal';

/**
 * Starts from too many changes and drops the weakest, one at a time, so that each is judged against the two levels
 * beside it: a huge change elsewhere does not count as noise. Oldest first.
 */
export function segment(signal: Signal, fitter: LevelFitter, strengthOf: Strength): Fit[] {
  const n = signal.clean.length;
  const fits = candidateEdges(signal, fitter, 0, n).map((edge) => fitter.fit(0, edge, edge, n));
  const strengths = fits.map(() => 0);
  const startOf = (i: number) => fits[i - 1]?.to ?? 0;
  const endOf = (i: number) => fits[i + 1]?.from ?? n;

  /** Fits [first, last] afresh. That moves the bounds of their neighbours, which are judged again too. */
  const refit = (first: number, last: number) => {
    for (let i = Math.max(0, first); i <= Math.min(last, fits.length - 1); i++) {
      fits[i] = fitShape(signal, fitter, startOf(i), endOf(i));
    }
    for (let i = Math.max(0, first - 1); i <= Math.min(last + 1, fits.length - 1); i++) {
      fits[i] = fitter.fit(startOf(i), fits[i].from, fits[i].to, endOf(i));
      strengths[i] = strengthOf(fits[i], i === fits.length - 1);
    }
  };
  const nextToDrop = () => {
    const weakest = minIndex(strengths);
    return strengths[weakest] < 1
      ? weakest
      : fits.findIndex((fit, i) => i > 0 && areOneDrift(signal, fitter, fits[i - 1], fit));
  };

  refit(0, fits.length - 1);
  for (let i = nextToDrop(); i >= 0; i = nextToDrop()) {
    fits.splice(i, 1);
    strengths.splice(i, 1);
    refit(i - 1, i);
  }
  return fits;
}
