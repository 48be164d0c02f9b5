import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { plateaus, quietSeries, ramp, withNoise } from '../../dev/bench/noise';
import { fittedLevels, alertSpans, directionOf, isReturn } from './lives/life';
import { trackChanges } from './lives';

type Values = Array<number | null>;
type Levels = Array<[level: number, runs: number]>;

const afterHistory = (levels: Levels, seed = 1) => withNoise(plateaus([100, 50], ...levels), 1, seed);
const alertsOn = (values: Values, { worse = 1, maxAgeRuns = 20, minSize = 0 } = {}) =>
  trackChanges(values, { minSize })
    .filter((life) => directionOf(life) !== -worse && !isReturn(life, worse))
    .flatMap((life) => alertSpans(life, values.length, maxAgeRuns));
const story = (values: Values, options = {}) =>
  alertsOn(values, options)
    .map(({ fired, resolved, reason }) => `${fired}-${resolved ?? ''} ${reason ?? 'firing'}`)
    .join(', ');

// prettier-ignore
it.each<[string, Levels, string]>([
  ['one bad run is no alert', [[200, 1], [100, 10]], ''],
  ['two bad runs are no alert', [[200, 2], [100, 10]], ''],
  ['an improvement is no alert', [[80, 30]], ''],
  ['a step fires at its third run', [[115, 3]], '52- firing'],
  ['it ages out, and does not fire again', [[115, 80]], '52-72 aged-out'],
  ['it resolves at the third good run', [[115, 8], [100, 30]], '52-60 recovered'],
  ['two good runs do not resolve it', [[115, 3], [100, 2], [115, 5]], '52- firing'],
  ['a partial recovery does not resolve it', [[160, 8], [120, 8]], '52- firing'],
  ['a further worsening alerts too', [[115, 15], [140, 40]], '52-72 aged-out, 67-87 aged-out'],
  ['a step after it aged out is a new alert', [[115, 40], [140, 5]], '52-72 aged-out, 92- firing'],
  ['a relapse is a new alert', [[115, 12], [100, 4], [115, 10]], '52-64 recovered, 68- firing'],
  ['the end of a brief improvement is no alert', [[80, 7], [100, 30]], ''],
  ['ending a brief improvement worse than before is one', [[80, 7], [115, 5]], '59- firing'],
  ['losing a settled improvement is one', [[80, 25], [100, 5]], '77- firing'],
  ['a good spell at an aged-out level is no new alert', [[115, 40], [100, 4], [115, 20]], '52-72 aged-out'],
])('%s', (_, levels, expected) => {
  expect([1, 2].map((seed) => story(afterHistory(levels, seed)))).toEqual([expected, expected]);
});

it('fires on a clear step after ten runs of history', () => {
  expect(story(withNoise(plateaus([100, 10], [115, 3]), 1, 1))).toBe('12- firing');
});

it('fires on a fall when down is worse', () => {
  expect(story(afterHistory([[85, 5]]), { worse: -1 })).toBe('52- firing');
});

it.each([85, 115])('fires on %d when either way is worse, and not on the way back', (level) => {
  expect(
    story(
      afterHistory([
        [level, 12],
        [100, 30],
      ]),
      { worse: 0 }
    )
  ).toBe('52-64 recovered');
});

it('stays quiet below the minimum size', () => {
  expect(story(afterHistory([[115, 10]]), { minSize: 0.2 })).toBe('');
});

it('counts gaps toward the age, but not as good or bad runs', () => {
  const values = [...plateaus([5, 20]), 9, null, 9, null, 9, ...Array<null>(10).fill(null)];
  expect(story(values, { maxAgeRuns: 8 })).toBe('24-32 aged-out');
});

it.each([1, 2, 3])('fires once for a drift, and ages only after it has stopped', (seed) => {
  const climbing = [...plateaus([100, 40]), ...ramp(100, 130, 100)];
  expect(story(withNoise(climbing, 1, seed))).toMatch(/^\d+- firing$/);
  const stopped = withNoise([...climbing, ...plateaus([130, 70])], 1, seed);
  expect(story(stopped)).toMatch(/^\d+-1[6-9]\d aged-out$/);
  expect(trackChanges(stopped, {})).toMatchObject([{ shape: 'drift' }]);
});

it('places a change correctly in a long history', () => {
  expect(trackChanges(plateaus([5, 400], [9, 5]), {})).toMatchObject([
    { previous: 399, first: 400, confirmed: 402, earliest: 400, latest: 400, end: 405 },
  ]);
});

it('names the run that ended a change, and draws the old level from there', () => {
  const values = plateaus([100, 30], [150, 4], [100, 30]);
  const lives = trackChanges(values, {});
  expect(lives[0]).toMatchObject({ first: 30, recovery: { first: 34, confirmed: 36 } });
  expect(fittedLevels(values, lives)).toEqual(values);
});

it('does not take the noise on a faint step for a recovery', () => {
  const faint = range(60).map((seed) => trackChanges(withNoise(plateaus([100, 60], [110, 60]), 5, seed), {}));
  expect(faint.filter((lives) => lives.length === 1).length).toBeGreaterThan(48);
  expect(faint.flat().filter(({ recovery }) => recovery).length).toBeLessThan(3);
});

it('gives the same verdicts when old runs drop off the front', () => {
  const values = withNoise(plateaus([100, 120], [106, 40]), 1, 1);
  const firing = range(118, 148).filter((run) => story(values.slice(run - 99, run + 1)).endsWith('firing'));
  expect(firing).toEqual(range(122, 142));
});

it.each(['gaussian', 'lognormal', 'spikes', 'correlated'] as const)(
  'raises at most 0.2 alerts per 1000 runs of %s noise',
  (kind) => {
    expect(sum(range(50), (seed) => alertsOn(quietSeries(kind, 100, seed)).length)).toBeLessThanOrEqual(1);
  }
);

it('was firing at any run just where its later record says so', () => {
  const level = fc.tuple(fc.constantFrom(100, 100, 103, 110, 125, 90), fc.integer({ min: 1, max: 25 }));
  const series = fc
    .tuple(fc.array(level, { minLength: 1, maxLength: 5 }), fc.constantFrom(0, 1), fc.nat(), fc.array(fc.nat(100)))
    .map(([levels, deviation, seed, gaps]) =>
      withNoise(plateaus([100, 15], ...levels), deviation, seed).map((value, run) =>
        gaps.includes(run) ? null : value
      )
    );
  const options = fc.record({ worse: fc.constantFrom(1, -1, 0), maxAgeRuns: fc.integer({ min: 1, max: 30 }) });
  const property = fc.property(series, options, fc.nat(), (values, given, pick) => {
    const run = pick % values.length;
    const live = alertsOn(values.slice(0, run + 1), given).some(({ reason }) => !reason);
    expect(live).toBe(alertsOn(values, given).some(({ fired, resolved = Infinity }) => fired <= run && run < resolved));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
