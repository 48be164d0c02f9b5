import fc from 'fast-check';
import { endOf, gridOver } from './grid';

const YEAR = 365 * 86_400_000;

test("any range gives ascending times on the rules' interval, under the point limit, up to its end", () => {
  const spans = fc.tuple(
    fc.integer({ min: 0, max: YEAR }),
    fc.integer({ min: 0, max: 20 * YEAR }),
    fc.integer({ min: 1, max: 50_000 })
  );
  fc.assert(
    fc.property(spans, ([from, length, maxPoints]) => {
      const grid = gridOver(from, from + length, maxPoints);
      expect(grid.times.length).toBeLessThanOrEqual(Math.min(maxPoints, 2_000) + 2);
      expect(grid.times.every((time, i) => time % 30_000 === 0 && (i === 0 || time > grid.times[i - 1]))).toBe(true);
      expect(from + length - endOf(grid)).toBeLessThan(30_000);
      expect(endOf(grid)).toBeLessThanOrEqual(from + length);
    }),
    { seed: 7 }
  );
});

test('a range that reaches into the future stops at the present', () => {
  expect(endOf(gridOver(Date.now() - 3_600_000, Date.now() + 3_600_000))).toBeLessThanOrEqual(Date.now());
});
