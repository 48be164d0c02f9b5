import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { plateaus, quietSeries, ramp, withNoise } from '../../dev/bench/noise';
import { activeEpisode, alertEpisodes, type AlertOptions } from './alertEpisodes';
import { detectShifts } from './detectShifts';

type Values = Array<number | null>;
type Levels = Array<[level: number, runs: number]>;

const UP: AlertOptions = { worse: 'up', maxAgeRuns: 20 };
const afterHistory = (levels: Levels, seed = 1) => withNoise(plateaus([100, 50], ...levels), 1, seed);
const story = (values: Values, options: Partial<AlertOptions> = {}) =>
  alertEpisodes(values, { ...UP, ...options })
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
  ['a further worsening renews it', [[115, 15], [140, 40]], '52-87 aged-out'],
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
  expect(story(afterHistory([[85, 5]]), { worse: 'down' })).toBe('52- firing');
});

it.each([85, 115])('fires on %d when either way is worse, and not on the way back', (level) => {
  expect(
    story(
      afterHistory([
        [level, 12],
        [100, 30],
      ]),
      { worse: 'either' }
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

it('fires once for a drift, however long it goes on', () => {
  for (const seed of range(2)) {
    const values = withNoise([...plateaus([100, 40]), ...ramp(100, 130, 100)], 1, seed);
    expect(alertEpisodes(values, UP)).toMatchObject([{ reason: 'aged-out', shift: { shape: 'drift' } }]);
  }
});

it('places an alert correctly in a long history', () => {
  expect(alertEpisodes(plateaus([5, 400], [9, 5]), UP)).toMatchObject([
    { fired: 402, shift: { previous: 399, first: 400, confirmed: 402, earliest: 400, latest: 400, end: 405 } },
  ]);
});

it('holds the very shift that the detector reports, at every run while it fires', () => {
  const values = afterHistory([
    [110, 3],
    [100, 1],
    [110, 8],
    [130, 10],
  ]);
  for (const end of range(53, values.length)) {
    const known = values.slice(0, end);
    expect(detectShifts(known, {})).toContainEqual(activeEpisode(known, UP)?.shift);
  }
});

it('gives the same verdicts when old runs drop off the front', () => {
  const values = withNoise(plateaus([100, 120], [106, 40]), 1, 1);
  const firing = range(118, 148).filter((run) => activeEpisode(values.slice(run - 99, run + 1), UP));
  expect(firing).toEqual(range(122, 142));
});

it.each(['gaussian', 'lognormal', 'spikes', 'correlated'] as const)(
  'raises at most 0.2 alerts per 1000 runs of %s noise',
  (kind) => {
    expect(sum(range(50), (seed) => alertEpisodes(quietSeries(kind, 100, seed), UP).length)).toBeLessThanOrEqual(1);
  }
);

describe('for any series', () => {
  const level = fc.tuple(fc.constantFrom(100, 100, 103, 110, 125, 90), fc.integer({ min: 1, max: 25 }));
  const series = fc
    .tuple(fc.array(level, { minLength: 1, maxLength: 5 }), fc.constantFrom(0, 1), fc.nat(), fc.array(fc.nat(100)))
    .map(([levels, deviation, seed, gaps]) =>
      withNoise(plateaus([100, 15], ...levels), deviation, seed).map((value, run) =>
        gaps.includes(run) ? null : value
      )
    );
  const options = fc.record({
    worse: fc.constantFrom<AlertOptions['worse']>('up', 'down', 'either'),
    maxAgeRuns: fc.integer({ min: 1, max: 30 }),
  });

  it('the active episode at any run is the one that the replay has open then', () => {
    const property = fc.property(series, options, fc.nat(), (values, given, pick) => {
      const run = pick % values.length;
      const known = values.slice(0, run + 1);
      const active = activeEpisode(known, given);
      expect(active).toEqual(alertEpisodes(known, given).find(({ resolved }) => resolved === undefined));
      const inHindsight = alertEpisodes(values, given).find(
        ({ fired, resolved = Infinity }) => fired <= run && run < resolved
      );
      expect(active?.fired).toBe(inHindsight?.fired);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('episodes follow one another, and each fires on a change that the detector reports at that run', () => {
    const property = fc.property(series, options, (values, given) => {
      let free = 0;
      for (const { fired, resolved = Infinity } of alertEpisodes(values, given)) {
        const known = values.slice(0, fired + 1);
        expect(detectShifts(known, {})).toContainEqual(activeEpisode(known, given)?.shift);
        expect([free <= fired, fired < resolved]).toEqual([true, true]);
        free = resolved;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
