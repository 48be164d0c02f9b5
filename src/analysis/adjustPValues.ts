import { range } from 'd3-array';

/** Benjamini-Hochberg: of the rows whose adjusted p is at most q, a share of at most q is expected to be false. */
export function adjustPValues(ps: readonly number[]): number[] {
  const largestFirst = range(ps.length).sort((a, b) => ps[b] - ps[a]);
  const adjusted = [...ps];
  let ceiling = 1;
  largestFirst.forEach((row, larger) => {
    ceiling = Math.min(ceiling, ps[row] * (ps.length / (ps.length - larger)));
    adjusted[row] = ceiling;
  });
  return adjusted;
}
