import { median } from 'd3-array';
import type { Detection, Sensitivity } from '../../model/settings';
import { levelAt, type Fit } from './levelFitter';
import { MIN_RUNS, type Signal } from './signal';
export const T: any = {
  bar: 15,
  older: 10,
  effect: 1.8,
  drift: 3,
  reach: 100,
  prior: 6,
  shrink: 8,
  maxRho: 0.9,
  ramp: 12,
  minSize: 0,
  far: 0.8,
  bias: 1,
  merge: 12,
};

export function strength(signal: Signal, fit: Fit, detection: Detection, newest: boolean): number {
  const k = ({ low: 1.5, normal: 1, high: 0.7 } satisfies Record<Sensitivity, number>)[
    detection.sensitivity ?? 'normal'
  ];
  const drift = fit.to > fit.from;
  const bar = k * (T.bar + 2 * Math.log(signal.clean.length) + (newest && !drift ? 0 : T.older));
  const start = Math.max(fit.start, fit.from - T.reach);
  const end = Math.min(fit.end, fit.to + T.reach);
  const middle = (fit.from + fit.to) >> 1;
  const left = residuals(signal, fit, start, middle);
  const right = residuals(signal, fit, middle, end);
  const n = end - start;
  const squares = left.squares + right.squares;
  const freedom = n - 2 + T.prior;
  const variance = (squares + T.prior * signal.noise[fit.from] ** 2) / freedom;
  const r = squares > 0 ? (left.products + right.products) / squares : 0;
  const rho = Math.max(0, Math.min(T.maxRho, r + (T.bias * (2 + 3 * r)) / n));
  const size = fit.after - fit.before;
  const errorOf = (side: typeof left) =>
    (((side.squares + T.shrink * variance) / (side.n - 1 + T.shrink)) * inflation(rho, side.n)) / side.n;
  const t2 = drift ? fit.gain / (variance * inflation(rho, n)) : size ** 2 / (errorOf(left) + errorOf(right));
  const z2 = freedom * Math.log1p(t2 / freedom);
  const result = Math.min(z2 / bar, size ** 2 / variance / (k * (drift ? T.drift : T.effect) ** 2));
  if (result < 1) {
    return result;
  }
  const { before, after } = levels(signal, fit);
  const change = (after - before) * Math.sign(size);
  if (change <= 0 || change < (detection.minSize ?? T.minSize) * Math.abs(before)) {
    return 0.99;
  }
  return drift ? result : Math.min(result, rarity(signal, fit, start, end) / bar);
}

export function levels({ values, unscale }: Signal, fit: Fit) {
  if (fit.to > fit.from) {
    return { before: unscale(fit.before), after: unscale(fit.after) };
  }
  return {
    before: median(values.slice(fit.start, fit.from)) ?? NaN,
    after: median(values.slice(fit.to, fit.end)) ?? NaN,
  };
}

function rarity({ scaled }: Signal, fit: Fit, start: number, end: number): number {
  const shares = scaled.slice(start, end).map((value) => (value - fit.before) / (fit.after - fit.before));
  const older = shares.slice(0, fit.from - start);
  const newer = shares.slice(fit.from - start);
  const [long, short] =
    older.length >= newer.length ? [older, newer] : [newer, older].map((side) => side.map((s) => 1 - s));
  const shifted = short.filter((share) => share > 0.5).length;
  const strays = long.filter((share) => share > T.far).length;
  return shifted < MIN_RUNS ? 0 : -2 * shifted * Math.log(Math.max(0, strays - 1) / long.length);
}

function residuals({ clean }: Signal, fit: Fit, start: number, end: number) {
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

function inflation(rho: number, n: number): number {
  return (1 + rho) / (1 - rho) - (2 * rho * (1 - rho ** n)) / (n * (1 - rho) ** 2);
}
