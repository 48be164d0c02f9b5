import { quantile } from 'd3-array';
import fc from 'fast-check';
import { fold } from './fold';

test('the median and p90 are those of a full sort, with ties and in any order', () => {
  const numbers = fc.array(fc.oneof(fc.integer({ min: 0, max: 4 }), fc.integer({ min: -999, max: 999 })), {
    minLength: 1,
    maxLength: 80,
    size: 'max',
  });
  const property = fc.property(numbers, (values) => {
    expect(fold(values, 'median')).toBeCloseTo(quantile(values, 0.5), 9);
    expect(fold(values, 'p90')).toBeCloseTo(quantile(values, 0.9), 9);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
