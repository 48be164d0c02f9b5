import { axisOf } from './chartDomain';

test.each([
  ['bytes', 2 ** 20, 'MiB'],
  ['bytes', 2 ** 30, 'GiB'],
  ['ms', 1, 'ms'],
])('an axis of %s, at %d each, has round ticks in %s', (unit, size, expected) => {
  const { ticks, format, name } = axisOf([77 * size, 106 * size], unit);
  expect([...ticks.map(format), name]).toEqual(['70', '80', '90', '100', '110', expected]);
});
