import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { mannWhitney } from './mannWhitney';

/** By definition: tries every way to deal the values into two groups of these sizes. */
function byEnumeration(a: number[], b: number[]): number {
  const wins = (xs: number[], ys: number[]) => sum(xs, (x) => sum(ys, (y) => Math.sign(x - y)));
  const pooled = [...a, ...b];
  const dealt = (mask: number, bit: number) => pooled.filter((_, i) => ((mask >> i) & 1) === bit);
  const outcomes = range(2 ** pooled.length)
    .filter((mask) => dealt(mask, 1).length === a.length)
    .map((mask) => wins(dealt(mask, 1), dealt(mask, 0)) - wins(a, b));
  const tail = Math.min(outcomes.filter((o) => o <= 0).length, outcomes.filter((o) => o >= 0).length);
  return Math.min(1, (2 * tail) / outcomes.length);
}

it.each([
  [3, 3, 2 / 20],
  [4, 4, 2 / 70],
  [5, 5, 2 / 252],
  [50, 50, 2 / 1.0089134454556419e29],
])('gives %d runs wholly below %d others the chance of that one order', (n, m, p) => {
  expect(mannWhitney(range(n), range(n, n + m)) / p).toBeCloseTo(1, 10);
});

it('counts the true tail when ties make the distribution lopsided', () => {
  expect(mannWhitney([7, 7, 7, 7], [3, 3, 3, 3, 3])).toBeCloseTo(2 / 126, 12);
});

it.each([3, 60])('is 1 when all %d runs a side are equal', (n) => {
  expect(mannWhitney(Array(n).fill(4), Array(n).fill(4))).toBe(1);
});

it('equals a full enumeration, with or without ties, in either order', () => {
  const sample = fc.array(fc.integer({ min: -3, max: 6 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(sample, sample, (a, b) => {
    expect(mannWhitney(a, b)).toBeCloseTo(byEnumeration(a, b), 12);
    expect(mannWhitney(b, a)).toBeCloseTo(mannWhitney(a, b), 12);
  });
  fc.assert(property, { seed: 1 });
});

// The expected values are erfc(z / sqrt 2), for z = (|U - 1800| - 0.5) / sqrt(60 * 60 * 121 / 12).
it.each([
  [2.5, 0.44193748751],
  [9.5, 0.0059067941538],
  [14.5, 6.0057602968e-5],
  [60, 3.556570975e-21],
])('uses the normal approximation on 60 runs a side, %d apart', (offset, p) => {
  expect(mannWhitney(range(60), range(offset, offset + 60)) / p).toBeCloseTo(1, 8);
});
