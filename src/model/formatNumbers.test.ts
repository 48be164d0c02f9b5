import { formatRoundDelta } from './formatNumbers';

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
