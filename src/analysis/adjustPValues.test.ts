import fc from 'fast-check';
import { adjustPValues } from './adjustPValues';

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
