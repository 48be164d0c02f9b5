import { rangeOf } from '../../test/jest/demoSource';
import { periodsOf } from './periods';

const at = (time: string) => Date.parse(`2025-06-01T${time}Z`);
const changedAt = (typed: string) =>
  periodsOf(typed, { range: rangeOf(at('00:00') - 3 * 3_600_000, at('23:00')), timezone: 'Europe/Berlin' }).changedAt;

test.each([
  [' ', at('10:00')],
  [' 2025-06-01 14:30 ', at('12:30')],
  ['2025-06-01T14:30:15', at('12:30:15')],
  ['2025-06-01', at('00:00') - 2 * 3_600_000],
  ['2025-06-01T14:30:00Z', at('14:30')],
  ['2025-06-01 14:30-04:00', at('18:30')],
  [String(at('14:30')), at('14:30')],
])('"%s" is read in the dashboard\'s zone unless it has its own', (typed, expected) => {
  expect(changedAt(typed)).toBe(expected);
});

test('a time that is none, or lies outside the range, is refused', () => {
  expect(() => changedAt('14:30')).toThrow('"14:30" is not a time');
  expect(() => changedAt('2025-06-02 09:00')).toThrow('2025-06-02 09:00 lies outside the time range');
});

test('the future is no part of either half', () => {
  const now = Date.now();
  const { changedAt } = periodsOf('', { range: rangeOf(now - 7_200_000, now + 36_000_000), timezone: 'utc' });
  expect((now - changedAt) / 3_600_000).toBeCloseTo(1);
});
