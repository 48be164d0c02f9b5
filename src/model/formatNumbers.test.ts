import { formatLevels, formatRoundDelta } from './formatNumbers';

test.each([
  [0.034, '+3.4%'],
  [0.347, '+35%'],
  [-0.497, '-50%'],
  [-0.996, '-99.6%'],
  [1.5, '+150%'],
  [1124.52, '×1126'],
  [29, '×30'],
])('a title gives a change of %d as %s', (delta, text) => {
  expect(formatRoundDelta(delta)).toBe(text);
});

test('a time for each operation is given in the unit that suits it, and a rate as it is', () => {
  expect(formatLevels([48_892_843, 98_000_000], 'ns/iter')).toEqual(['49 ms/iter', '98 ms/iter']);
  expect(formatLevels([5000, 2500], 'MB/s')).toEqual(['5000 MB/s', '2500 MB/s']);
});
