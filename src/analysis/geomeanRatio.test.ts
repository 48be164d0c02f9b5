import { geomeanRatio } from './geomeanRatio';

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
