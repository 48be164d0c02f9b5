import { convert } from '../model/units';
import { directionOf } from './quantity';

test.each([
  'mCPU',
  'nanocores',
  'Mi',
  'ns/elem',
  'sec/block',
  'gc-ms/cycle',
  'B/row',
  'allocs/elem',
  'ms per pod',
  'errors/s',
])('less is better in %s, whatever the name', (unit) =>
  expect(directionOf({ unit, name: 'throughput of free list' })).toBe('lower')
);

test.each(['MB/s', 'ops/sec', 'req/s', 'blocks/min', 'ops/ms', 'rps'])('more is better in %s', (unit) => {
  const names = ['latency', 'failover', 'DropIndex', 'error page', 'read with timeouts', 'restart pod', 'failed login'];
  expect(names.filter((name) => directionOf({ unit, name }) !== 'higher')).toEqual([]);
});

test.each([
  ['req/s', 'failed requests', 'lower'],
  ['1/s', 'http_req_failed', 'lower'],
  ['1/s', 'SocketErrors', 'lower'],
  ['%', 'error rate', 'lower'],
  ['', 'failover throughput', 'higher'],
  ['', 'login latency', 'lower'],
  ['count', 'dropdowns', undefined],
  ['bytes', 'free memory', undefined],
])('where "%s" does not tell, the name %s gives %s', (unit, name, better) => {
  expect(directionOf({ unit, name })).toBe(better);
});

test('what is stated outranks the unit', () => {
  expect(directionOf({ stated: 'higher', unit: 'ms', name: 'errors' })).toBe('higher');
});

test.each([
  ['us/iter', 'ns/iter', 1000],
  ['ms/op', 's', 0.001],
  ['ops/ms', 'op/sec', 1000],
  ['requests/min', 'requests per second', 1 / 60],
  ['GiB/s', 'KiB/s', 2 ** 20],
  ['ms/row', 'us/row', 1000],
  ['ms/row', 'ms', undefined],
  ['req/s', 'errors/s', undefined],
  ['Mb/s', 'MB/s', undefined],
  ['Mb/s', 'mb/s', undefined],
])('1 %s in %s is %s', (from, to, value) => {
  expect(convert(1, from, to)).toEqual(value && expect.closeTo(value, 9));
});
