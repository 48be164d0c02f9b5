import { range } from 'd3-array';
import fc from 'fast-check';
import { adjustPValues, geomeanRatio, compareSamples } from './compareSamples';

it('gives medians, spreads, the delta and p', () => {
  expect(compareSamples([11, 9, 10, 12, 10.5], [21, 20, 22, 23, 14])).toEqual({
    base: { center: 10.5, n: 5, low: 9, high: 12, spread: 1.5 / 10.5 },
    new: { center: 21, n: 5, low: 14, high: 23, spread: 7 / 21 },
    delta: 1,
    p: 2 / 252,
  });
});

it.each([
  [1, 1, 4],
  [3, 3, 4],
  [3, 4, 4],
  [2, 7, 4],
  [2, 8, undefined],
  [3, 5, undefined],
  [4, 4, undefined],
])('says of %d runs against %d that the number needed is %s', (n, m, needed) => {
  expect(compareSamples(range(n), range(m)).runsNeeded).toBe(needed);
});

it.each([
  [1, 1, 1],
  [5, 1, 5],
  [6, 1, 6],
  [8, 1, 7],
  [9, 2, 8],
  [20, 6, 15],
  [31, 10, 22],
  [100, 40, 60],
  [10_000, 4902, 5099],
])('encloses the median of %d runs by ranks %d and %d', (n, low, high) => {
  expect(compareSamples(range(n, 0, -1), [1]).base).toMatchObject({ low, high });
});

it.each([
  [0, 0, 0],
  [0, 3, null],
  [4, 0, -1],
  [-10, -5, 0.5],
])('takes the delta from %d to %d as %s', (base, next, delta) => {
  expect(compareSamples([base], [next]).delta).toBe(delta);
});

it('has no relative spread around a median of zero, unless there is no spread at all', () => {
  expect(compareSamples([-1, 0, 1], [0, 0, 0])).toMatchObject({ base: { spread: null }, new: { spread: 0 } });
});

it('ignores the order of runs, leaves its input alone, and keeps the median inside its interval', () => {
  const sample = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 1, maxLength: 70, size: 'max' });
  const property = fc.property(sample, sample, (base, next) => {
    const given = [...base];
    const result = compareSamples(given, next);
    expect(given).toEqual(base);
    expect(compareSamples(base.toReversed(), next.toReversed())).toEqual(result);
    expect([result.base.low <= result.base.center, result.base.center <= result.base.high]).toEqual([true, true]);
    expect([result.p > 0, result.p <= 1]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 1 });
});

it('scales each p-value by the number of rows over its rank, and never past a larger one', () => {
  expect(adjustPValues([0.04, 0.005, 0.9, 0.03])).toEqual(
    [0.16 / 3, 0.02, 0.9, 0.16 / 3].map((p) => expect.closeTo(p, 12))
  );
});

it('keeps the order of p-values, and only raises them, up to 1', () => {
  const property = fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true })), (ps) => {
    const adjusted = adjustPValues(ps);
    expect(ps.every((p, i) => p <= adjusted[i] && adjusted[i] <= 1)).toBe(true);
    expect(ps.every((p, i) => ps.every((q, j) => p > q || adjusted[i] <= adjusted[j]))).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

type Pairs = Array<[number, number]>;

// prettier-ignore
it.each<[string, Pairs, number]>([
  ['lets a doubling and a halving cancel', [[1, 2], [600, 300]], 1],
  ['counts zero against zero as no change', [[0, 0], [1, 9]], 3],
  ['does not overflow on many rows', Array(5000).fill([1, 10]), 10],
])('%s', (_, pairs, ratio) => {
  expect(geomeanRatio(pairs)).toBeCloseTo(ratio, 9);
});

// prettier-ignore
it.each<[string, Pairs]>([
  ['no rows', []],
  ['a zero base', [[1, 2], [0, 1]]],
  ['a zero result', [[1, 2], [1, 0]]],
  ['negative values', [[1, 2], [-1, -2]]],
])('is withheld for %s', (_, pairs) => {
  expect(geomeanRatio(pairs)).toBeNull();
});

test.each([50, 51, 100, 1000])('one run below all of %d is significant', (runs) => {
  const history = Array.from({ length: runs }, (_, run) => 100 + (run % 37));
  expect(compareSamples(history, [10])).toMatchObject({ p: expect.closeTo(2 / (runs + 1), 9) });
});
