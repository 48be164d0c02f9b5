import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { plateaus, quietSeries, ramp, withNoise } from '../../dev/bench/noise';
import { trackSeries } from '../incidents/track/track';
import { configSchema } from '../model/config';
import { watchSchema } from '../model/watches';
import { detectShifts } from './detectShifts';
import { trackChanges } from './trackChanges';

function findingsIn(values: Values, watch: object) {
  const runs = values.map((_, day) => ({
    job: 'a',
    id: String(day),
    start: day * 1e8,
    result: 'success',
    metadata: {},
  }));
  const series = { job: 'a', metric: 'm', stat: 'p99', unit: 'ms', labels: {}, runs, values, broken: [] };
  const context = { settings: configSchema.parse({}), detection: {}, jobRuns: runs, sloOf: () => undefined };
  return trackSeries({ ...series, watch: watchSchema.parse(watch) }, context, []);
}

type Values = Array<number | null>;
type Levels = Array<[level: number, runs: number]>;

const afterHistory = (levels: Levels, seed = 1) => withNoise(plateaus([100, 50], ...levels), 1, seed);
const alertsOn = (values: Values, { worse = 1, maxAgeRuns = 20, minSize = 0 } = {}) =>
  findingsIn(values, { direction: ['down', 'either', 'up'][worse + 1], maxAgeRuns, minSize, presences: [] })
    .flatMap(({ alert }) => alert ?? [])
    .map(({ firedRun, resolvedRun, reason }) => ({
      fired: Number(firedRun.id),
      resolved: resolvedRun && Number(resolvedRun.id),
      reason,
    }));
const timeline = (values: Values, options = {}) =>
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
  ['two good runs at an aged-out level are no new alert', [[115, 40], [100, 2], [115, 20]], '52-72 aged-out'],
])('%s', (_, levels, expected) => {
  expect([1, 2].map((seed) => timeline(afterHistory(levels, seed)))).toEqual([expected, expected]);
});

it('fires on a step of several times after five runs, though the new level is far noisier', () => {
  const values = [85, 84, 80, 101, 77, 350, 540, 270, 290, 330, 220, 290, 280, 350];
  expect(timeline(values)).toMatch(/^\d+- firing$/);
});

it('takes a step on top of a slow trend for a step', () => {
  const values = withNoise([...ramp(100, 102, 100), ...ramp(105, 107, 100)], 1, 1);
  expect(trackChanges(values, { minSize: 0.01 })).toMatchObject([{ shape: 'step', first: 100 }]);
});

it('fires on a clear step after ten runs of history', () => {
  expect(timeline(withNoise(plateaus([100, 10], [115, 3]), 1, 1))).toBe('12- firing');
});

it('fires on a fall when down is worse', () => {
  expect(timeline(afterHistory([[85, 5]]), { worse: -1 })).toBe('52- firing');
});

it.each([85, 115])('fires on %d when either way is worse, and not on the way back', (level) => {
  expect(
    timeline(
      afterHistory([
        [level, 12],
        [100, 30],
      ]),
      { worse: 0 }
    )
  ).toBe('52-64 recovered');
});

it('stays quiet below the minimum size', () => {
  expect(timeline(afterHistory([[115, 10]]), { minSize: 0.2 })).toBe('');
});

it('counts gaps toward the age, but not as good or bad runs', () => {
  const values = [...plateaus([5, 20]), 9, null, 9, null, 9, ...Array<null>(10).fill(null)];
  expect(timeline(values, { maxAgeRuns: 8 })).toBe('24-32 aged-out');
});

it.each([1, 2, 3])('fires once for a drift, and ages only after it has stopped', (seed) => {
  const climbing = [...plateaus([100, 40]), ...ramp(100, 130, 100)];
  expect(timeline(withNoise(climbing, 1, seed))).toMatch(/^\d+- firing$/);
  const stopped = withNoise([...climbing, ...plateaus([130, 70])], 1, seed);
  expect(timeline(stopped)).toMatch(/^\d+-1[6-9]\d aged-out$/);
  expect(trackChanges(stopped, {})).toMatchObject([{ shape: 'drift' }]);
});

it.each([100, -60])('tells a drift of %d, which is curved on a logarithmic scale, as one change', (size) => {
  const levels = [...plateaus([100, 30]), ...ramp(100, 100 + size, 60), ...plateaus([100 + size, 20])];
  expect(trackChanges(withNoise(levels, 1, 1), {})).toMatchObject([
    { shape: 'drift', before: expect.closeTo(100, -0.5), after: expect.closeTo(100 + size, -0.8) },
  ]);
});

it('places a change correctly in a long history', () => {
  expect(trackChanges(plateaus([5, 400], [9, 5]), {})).toMatchObject([
    { previous: 399, first: 400, confirmed: 402, earliest: 400, latest: 400 },
  ]);
});

it('names the run that ended a change', () => {
  const [change, back] = trackChanges(plateaus([100, 30], [150, 4], [100, 30]), {});
  expect(change).toMatchObject({ first: 30, recovery: { first: 34, confirmed: 36 } });
  expect(back.undoes).toBe(change);
});

it('confirms no change before it began, and keeps open what came back after two good runs', () => {
  const points = trackChanges(withNoise(plateaus([100, 20], [300, 5], [100, 2], [240, 18]), 2, 1), {});
  expect(points[0]).toMatchObject({ first: 20, recovery: undefined });
  expect(points.filter(({ first, confirmed }) => confirmed < first)).toEqual([]);
});

it.each([1, 2, 3])('tells a step on top of a drift as a change of its own (seed %i)', (seed) => {
  const levels = [...plateaus([100, 30]), ...ramp(100, 160, 200).map((level, run) => level * (run < 120 ? 1 : 1.25))];
  const step = trackChanges(withNoise(levels, 2, seed), {}).find(({ shape }) => shape === 'step');
  expect(step).toMatchObject({ first: 150, after: expect.closeTo(173, -1.3) });
  expect(step!.confirmed).toBeLessThan(160);
});

it('sees by ranks a step that a skewed series hides from the detector', () => {
  const values = quietSeries('gaussian', 130, 1).map(
    (draw, run) => (draw < 96 ? draw / 4 : 100) * (run < 100 ? 1 : 1.15)
  );
  expect(detectShifts(values, {})).toEqual([]);
  expect(trackChanges(values, {})).toMatchObject([
    { before: 100, after: expect.closeTo(115), first: expect.closeTo(100, -1) },
  ]);
});

it('does not take the noise on a faint step for a recovery', () => {
  const faint = range(60).map((seed) => trackChanges(withNoise(plateaus([100, 60], [110, 60]), 5, seed), {}));
  expect(faint.filter((points) => points.length === 1).length).toBeGreaterThan(48);
  expect(faint.flat().filter(({ recovery }) => recovery).length).toBeLessThan(3);
});

it.each(['gaussian', 'lognormal', 'spikes', 'correlated'] as const)(
  'raises at most 0.2 alerts per 1000 runs of %s noise',
  (kind) => {
    expect(sum(range(50), (seed) => alertsOn(quietSeries(kind, 100, seed)).length)).toBeLessThanOrEqual(1);
  }
);

it('never takes back or moves a confirmation as runs arrive', () => {
  const level = fc.tuple(fc.constantFrom(100, 100, 103, 110, 125, 90), fc.integer({ min: 1, max: 25 }));
  const series = fc
    .tuple(fc.array(level, { minLength: 1, maxLength: 5 }), fc.constantFrom(0, 1, 4), fc.nat(), fc.array(fc.nat(100)))
    .map(([levels, deviation, seed, gaps]) =>
      withNoise(plateaus([100, 15], ...levels), deviation, seed).map((value, run) =>
        gaps.includes(run) ? null : value
      )
    );
  const told = (values: Values) =>
    trackChanges(values, {}).map(({ confirmed, asConfirmed }) => [confirmed, asConfirmed]);
  const property = fc.property(series, fc.nat(), (values, pick) => {
    const run = pick % values.length;
    expect(told(values.slice(0, run + 1))).toEqual(told(values).filter(([confirmed]) => confirmed <= run));
    expect(trackChanges(values, {}).filter(({ first, confirmed }) => confirmed < first)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
