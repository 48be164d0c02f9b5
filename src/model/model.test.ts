import { compileFilters, parseFilter } from './filter';
import { formatDelta, formatValue } from './formatNumbers';
import { parseTime } from './parseTime';
import { migrateQuery, SCHEMA_VERSION } from './query';
import { settingsSchema } from './settings';
import { convert, dimensionOf, grafanaUnit, parseDuration } from './units';
import { validate } from './validate';

test.each([
  ['Verb=LIST', true],
  ['Verb = "LIST"', true],
  ['Verb!=LIST', false],
  ['Verb=~LI', false],
  ['Verb=~GET|LIST', true],
  ['Verb!~L.*', false],
  ['Scope=', true],
  ['toString=', true],
  ['Name=a=b', true],
])('the filter %s gives %s', (text, expected) => {
  expect(compileFilters([parseFilter(text)])({ Verb: 'LIST', Name: 'a=b' })).toBe(expected);
});

test('a pattern that would backtrack for ever gives an answer', () => {
  expect(compileFilters([parseFilter('a=~(x+)+y')])({ a: 'x'.repeat(5000) })).toBe(false);
});

test.each([
  ['2026-03-01', 'start', '2026-03-01T00:00:00.000Z'],
  ['2026-03-01', 'end', '2026-03-01T23:59:59.999Z'],
  ['2026-03-01 12:30', 'end', '2026-03-01T12:30:00.000Z'],
  ['2026-03-01T12:00:00+02:00', 'start', '2026-03-01T10:00:00.000Z'],
  ['1772323200', 'start', '2026-03-01T00:00:00.000Z'],
])('the time %s at the %s of a range is %s', (text, edge, expected) => {
  expect(new Date(parseTime(text, edge)).toISOString()).toBe(expected);
});

test.each(['01/02/2026', '2026-02-30', 'yesterday', 'now-', 'now-7', ''])(
  'the time "%s" is refused, not guessed',
  (text) => {
    expect(() => parseTime(text, 'start')).toThrow('is not a time');
  }
);

test('a time may lie any duration before now', () => {
  jest.spyOn(Date, 'now').mockReturnValueOnce(Date.parse('2026-03-01T12:00Z'));
  expect(parseTime('now-1h30m', 'start')).toBe(Date.parse('2026-03-01T10:30Z'));
});

test.each([
  ['1h 30m', 5400],
  ['1m2.5s', 62.5],
  ['250µs', 0.00025],
  ['2w', 1_209_600],
  ['0s', 0],
  ['5', undefined],
  ['5M', undefined],
  ['', undefined],
])('the duration "%s" is %s seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each([
  ['sec', 'ms', 2000],
  ['Seconds', 'msec', 2000],
  ['µs', 'ns/op', 2000],
  ['MB', 'bytes', 2e6],
  ['Mi', 'KiB', 2048],
  ['cores', 'mCPU', 2000],
  ['pods', 'pods', 2],
  ['Mb', 'bytes', undefined],
  ['s', 'bytes', undefined],
  ['pods', 'nodes', undefined],
])('2 %s in %s is %s', (from, to, expected) => {
  expect(convert(2, from, to)).toBe(expected);
});

test("a unit's spellings share a dimension, and Grafana's id", () => {
  expect(['msec', 'mCPU', 'pods'].map(dimensionOf)).toEqual(['time', 'cpu', undefined]);
  expect(['seconds', 'us', '', 'cores'].map(grafanaUnit)).toEqual(['s', 'µs', 'short', 'suffix:cores']);
});

test('numbers are written for people', () => {
  expect([formatValue(1572864, 'bytes'), formatValue(15.2849, 'ms'), formatValue(12345.6, 'count')]).toEqual([
    '1.5 MiB',
    '15.28 ms',
    '12346',
  ]);
  expect([10.224, -0.035, 249, 2e77, null].map(formatDelta)).toEqual([
    '+1022%',
    '-3.5%',
    '×250',
    'from near 0',
    'from 0',
  ]);
});

describe('a saved query', () => {
  test('gains the version and defaults, and then stays as it is', () => {
    const query = migrateQuery({ refId: 'A', jobs: 'load' });
    expect(query).toMatchObject({ schemaVersion: SCHEMA_VERSION, kind: 'trend', jobs: ['load'], across: 'max' });
    expect(migrateQuery(JSON.parse(JSON.stringify(query)))).toEqual(query);
  });

  test.each([
    [{ schemaVersion: SCHEMA_VERSION + 1 }, 'saved by a newer'],
    [{ across: 'average' }, 'across'],
  ])('%j is refused with its cause', (saved, cause) => {
    expect(() => migrateQuery(saved)).toThrow(cause);
  });
});

test.each([
  [{ namingRules: [{ name: 'a', pattern: '(' }] }, /namingRules\.0\.pattern: .*RE2/],
  [{ excludedRuns: [Number('2068741058296025088')] }, /excludedRuns\.0: .*quotes/],
  [{ slos: [{ name: 'a', limit: 1, where: ['Verb'] }] }, /slos\.0\.where\.0: .*not a filter/],
  [{ accepted: [{ run: '1', where: ['Verb=~('] }] }, /accepted\.0\.where\.0: .*RE2/],
  [{ runUrl: 'javascript:alert(1)' }, /runUrl/],
])('the settings %j are refused with their cause', (settings, cause) => {
  expect(() => validate(settingsSchema, settings, 'It')).toThrow(cause);
});
