import { cross, range } from 'd3-array';
import { firstLook } from './firstLook';

test('many series are folded by the label that keeps the most detail in a readable chart', () => {
  const series = cross(range(30), range(6), ['p50', 'p99'], (resource, verb, stat) => ({
    labels: {
      Resource: `r${resource}`,
      Verb: `v${verb}`,
      Scope: `s${verb % 2}`,
      Subresource: verb === 0 ? `u${resource % 9}` : '',
    },
    stat,
    unit: 'ms',
  }));
  expect(firstLook(series)).toEqual({ stats: ['p99'], filters: [], groupBy: ['Verb'] });
});

test('without percentiles the first stat is taken, and nothing is folded that need not be', () => {
  const series = ['ns/op', 'B/op'].map((stat) => ({ labels: { Name: 'Encode' }, stat, unit: stat }));
  expect(firstLook(series)).toEqual({ stats: ['ns/op'], filters: [], groupBy: [] });
});
