import { shapeOf } from './itemShape';

const usual = { labels: { Verb: 'GET', Count: '3', Metric: 'a' }, data: { Perc99: 1 }, unit: 'ms' };
const shape = ({ labels, data, unit }) => shapeOf(labels, data, unit);

test('items that differ only in their values share a shape', () => {
  expect(shape({ ...usual, labels: { Verb: 'PUT', Count: '4', Metric: 'a' } })).toBe(shape(usual));
});

test.each([
  [{ unit: 's' }, { stats: [{ unit: 's' }] }],
  [{ data: { Perc50: 1 } }, { stats: [{ stat: 'p50' }] }],
  [{ labels: { ...usual.labels, Verb: '' } }, { counts: [], labelNames: ['Count', 'Metric', 'Verb'] }],
  [{ labels: { ...usual.labels, Metric: 'pod_startup' } }, { isPodPhase: true }],
  [{ labels: { Verb: 'GET', SlowCount: '3', Metric: 'a' } }, { counts: [{ stat: 'SlowCount' }] }],
])('an item with %j does not take the shape of the one before it', (difference, expected) => {
  expect(shape(usual)).not.toMatchObject(expected);
  expect(shape({ ...usual, ...difference })).toMatchObject(expected);
});

test.each([
  [{ Verb: '', verb: 'GET', Count: '3' }, { Perc99: 1 }, { counts: [{ stat: 'Count' }] }],
  [{ Metric: '', metric: 'SchedulingThroughput' }, { Average: 1 }, { stats: [{ unit: 'pods/s' }] }],
  [{ run_length_seconds: '' }, { perc90: 1 }, { stats: [{ stat: 'p90' }] }],
  [{ run_length_seconds: '60' }, { perc90: 1 }, { stats: [{ stat: 'p95' }] }],
])('an empty label is no label: %j', (labels, data, expected) => {
  expect(shapeOf(labels, data, 'ms')).toMatchObject(expected);
});
