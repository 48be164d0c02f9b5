import { mean } from 'd3-array';

/**
 * The geometric mean of next / base, where 0 against 0 counts as 1.
 * Null without pairs, or when any other pair holds a zero or a negative value: leaving it out would hide a change.
 */
export function geomeanRatio(pairs: ReadonlyArray<readonly [base: number, next: number]>): number | null {
  const logs = pairs.map(([base, next]) => (base === 0 && next === 0 ? 0 : Math.log(next) - Math.log(base)));
  const meanLog = mean(logs);
  return meanLog !== undefined && logs.every(Number.isFinite) ? Math.exp(meanLog) : null;
}
