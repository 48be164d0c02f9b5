import { allOf, provideVariables } from '../../../test/jest/grafanaServices';
import { compileFilters } from '../../model/filter';
import { migrateQuery } from '../../model/query';
import { interpolateQuery } from './interpolateQuery';

const fill = (query: object, scopedVars = {}) => interpolateQuery(migrateQuery(query), scopedVars);
const matching = (pattern: string, candidates: string[]) => {
  const test = compileFilters(fill({ filters: [{ label: 'x', operator: '=~', values: [pattern] }] }).filters);
  return candidates.filter((x) => test({ x }));
};

beforeEach(() =>
  provideVariables({
    one: 'aws',
    many: ['a.b', 'c,d'],
    blank: '',
    named: 'All',
    everything: allOf(['gce', 'aws']),
    custom: allOf(['gce', 'aws'], '$__all'),
    star: allOf(['gce', 'aws'], '.*'),
    pattern: 'kube-.*',
    series: 'Verb=LIST, Name="a, b"',
    epoch: '1780272000000',
  })
);

test.each([
  [
    ['$one', 'gce'],
    ['aws', 'gce'],
  ],
  [['${many}'], ['a.b', 'c,d']],
  [['ci-$many-${one}'], ['ci-a.b-aws', 'ci-c,d-aws']],
  [['ci-$everything'], ['ci-gce', 'ci-aws']],
  [['$named'], ['All']],
  [['$unknown'], ['$unknown']],
  [['$blank'], []],
  [['$everything', 'gce'], []],
  [['$custom'], []],
  [['$star'], []],
])('the list %j becomes %j in every field', (given, expected) => {
  const filled = fill({
    jobs: given,
    nodeGroups: given,
    runs: { exclude: given },
    comparison: { new: { jobs: given } },
  });
  expect([filled.jobs, filled.nodeGroups, filled.runs.exclude, filled.comparison.new.jobs]).toEqual(
    Array(4).fill(expected)
  );
});

test("a repeated panel's own value wins over All", () => {
  expect(fill({ jobs: '$everything' }, { everything: { text: 'gce', value: 'gce' } }).jobs).toEqual(['gce']);
});

test.each(['=', '!=', '=~', '!~'])('All or an empty box removes a %s filter', (operator) => {
  const filters = ['$everything', '$custom', '$blank'].map((values) => ({ label: 'x', operator, values }));
  expect(fill({ filters }).filters).toEqual([]);
});

test('inside a pattern, values match only themselves', () => {
  expect(matching('$many-\\d', ['a.b-1', 'axb-1', 'c,d-2', 'a.b'])).toEqual(['a.b-1', 'c,d-2']);
  expect(matching('$pattern', ['kube-proxy', 'kube-.*'])).toEqual(['kube-.*']);
});

test('inside a pattern, All matches anything and the raw format is a pattern', () => {
  expect(matching('ci-$custom', ['ci-azure', 'pr-aws'])).toEqual(['ci-azure']);
  expect(matching('${pattern:raw}', ['kube-proxy', 'etcd'])).toEqual(['kube-proxy']);
});

test('a filter that is just a variable holds filters as text', () => {
  expect(fill({ filters: [{ label: '$series' }, { label: '$blank' }] }).filters).toEqual([
    { label: 'Verb', operator: '=', values: ['LIST'] },
    { label: 'Name', operator: '=', values: ['a, b'] },
  ]);
});

test('a legend keeps its placeholders', () => {
  expect(fill({ legend: '$one {{component}}' }).legend).toBe('aws {{component}}');
});

test("a comparison's relative times become dates", () => {
  jest.useFakeTimers({ now: Date.parse('2026-06-10T12:00:00Z') });
  const { base, new: next } = fill({
    comparison: { base: { from: 'now-7d', to: 'now-1d/d' }, new: { from: '$epoch', to: '$blank' } },
  }).comparison;
  jest.useRealTimers();
  expect([base.from, base.to, next.from, next.to]).toEqual([
    '2026-06-03T12:00:00.000Z',
    '2026-06-09T23:59:59.999Z',
    '2026-06-01T00:00:00.000Z',
    undefined,
  ]);
  expect(() => fill({ comparison: { base: { from: 'now-7x' } } })).toThrow('"now-7x" is not a time');
});
