import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { NOISE_KINDS, plateaus, quietSeries, ramp, syntheticJob, withNoise } from '../../dev/bench/noise';
import type { Detection } from '../model/settings';
import { detectShifts } from './detectShifts';

type Values = Array<number | null>;

const SEEDS = range(10);
const firsts = (values: Values, detection: Detection = {}) => detectShifts(values, detection).map((s) => s.first);
const noisy = (...levels: Array<[number, number]>) => withNoise(plateaus(...levels), 1, 1);

describe('a step', () => {
  it('has the runs around it and both levels', () => {
    expect(detectShifts(plateaus([200, 20], [260, 10]), {})).toEqual([
      {
        shape: 'step',
        previous: 19,
        first: 20,
        earliest: 20,
        latest: 20,
        before: 200,
        after: 260,
      },
    ]);
  });

  it('is placed among the runs, gaps included', () => {
    const values = [null, ...plateaus([5, 10]), null, NaN, 9, null, 9, 9, 9, null];
    expect(detectShifts(values, {})).toMatchObject([{ previous: 10, first: 13 }]);
  });

  it.each([
    ['from zero', plateaus([0, 30], [4, 10])],
    ['to zero', [...noisy([50, 30]), ...plateaus([0, 10])]],
    ['between negative levels', noisy([-50, 30], [-60, 10])],
    ['across zero', noisy([-5, 30], [5, 10])],
    ['in tiny values', noisy([100, 30], [110, 10]).map((value) => value * 1e-200)],
    ['in huge values', noisy([100, 30], [110, 10]).map((value) => value * 1e200)],
    ['in rounded values', withNoise(plateaus([10, 30], [13, 10]), 0.35, 1).map(Math.round)],
    ['in the last three runs', noisy([100, 30], [110, 3])],
    ['after a bad run just before it', noisy([100, 27], [300, 1], [100, 2], [110, 10])],
    ['with a good run inside it', noisy([100, 30], [110, 3], [100, 1], [110, 10])],
  ])('is found %s', (_, values) => {
    expect(firsts(values)).toEqual([30]);
  });

  it('is found after only four runs of history', () => {
    expect(firsts(noisy([100, 4], [115, 26]))).toEqual([4]);
  });

  it('of 3 sigma is found after a threefold drop', () => {
    for (const seed of SEEDS) {
      const shifts = detectShifts(withNoise(plateaus([300, 50], [100, 50], [115, 30]), 5, seed), {});
      expect(shifts.map(({ first }) => Math.round(first / 10))).toEqual([5, 10]);
    }
  });

  it('is found each time in a series that changes often', () => {
    const levels = [100, 112, 100, 88, 100, 115, 130, 100].map((level): [number, number] => [level, 10]);
    for (const seed of SEEDS) {
      expect(firsts(withNoise(plateaus(...levels), 1, seed))).toEqual(range(10, 80, 10));
    }
  });

  it('has a range of first runs that mostly holds the true one when it is faint', () => {
    const shifts = range(100).flatMap((seed) => detectShifts(withNoise(plateaus([100, 50], [102.5, 50]), 1, seed), {}));
    expect(shifts.filter(({ first }) => first !== 50).length).toBeGreaterThan(10);
    expect(shifts.filter(({ earliest, latest }) => earliest <= 50 && 50 <= latest).length).toBeGreaterThanOrEqual(95);
  });
});

describe('a drift', () => {
  it.each([8, 30])('of %d is one change', (size) => {
    for (const seed of SEEDS) {
      const levels = [...plateaus([100, 30]), ...ramp(100, 100 + size, 60), ...plateaus([100 + size, 20])];
      expect(detectShifts(withNoise(levels, 1, seed), {})).toMatchObject([
        { shape: 'drift', before: expect.closeTo(100, -0.5), after: expect.closeTo(100 + size, -0.8) },
      ]);
    }
  });

  it('is one change without any noise, too', () => {
    expect(detectShifts(ramp(10, 11, 100), {})).toMatchObject([{ shape: 'drift' }]);
  });

  it('does not swallow a step that follows it', () => {
    const values = withNoise([...ramp(100, 115, 60), ...plateaus([115, 10], [130, 20])], 1, 1);
    expect(detectShifts(values, {})).toMatchObject([{ shape: 'drift' }, { shape: 'step', first: 70 }]);
  });
});

describe('no change', () => {
  it.each<[string, Values]>([
    ['no runs', []],
    ['only gaps', [null, null]],
    ['too few runs', [1, 1, 1, 9, 9, 9]],
    ['a constant', plateaus([0.1, 50])],
    ['zeros', plateaus([0, 50])],
    ['rounding error', [...plateaus([0.3, 20], [0.1 + 0.2, 20])]],
    ['two bad newest runs', noisy([100, 40], [500, 2])],
    ['two bad oldest runs', noisy([500, 2], [100, 40])],
  ])('is seen in %s', (_, values) => {
    expect(firsts(values)).toEqual([]);
  });

  it('is seen in one bad run, wherever it is', () => {
    const values = noisy([100, 30]);
    expect(range(30).flatMap((run) => [0, 108, 1e12].flatMap((bad) => firsts(values.with(run, bad))))).toEqual([]);
  });

  it.each(NOISE_KINDS)('is seen more than once in 20,000 runs of %s noise', (kind) => {
    expect(sum(range(100), (seed) => firsts(quietSeries(kind, 200, seed)).length)).toBeLessThanOrEqual(1);
  });
});

it.each([30, 100])('finds the steps of a job of %d runs exactly, and at most two others', (runs) => {
  const found = syntheticJob(runs, 7).map(({ values, stepAt }) => ({ stepAt, at: firsts(values) }));
  const planted = found.filter(({ stepAt }) => stepAt !== undefined);
  expect(planted.map(({ at }) => at)).toEqual(planted.map(({ stepAt }) => [stepAt]));
  expect(found.flatMap(({ at }) => at).length - planted.length).toBeLessThanOrEqual(2);
});

it('leaves out shifts below the minimum size', () => {
  expect(detectShifts(plateaus([100, 20], [150, 20], [153, 20]), { minSize: 0.05 })).toMatchObject([{ first: 20 }]);
});

it('finds more faint steps the higher the sensitivity', () => {
  const faint = range(50).map((seed) => withNoise(plateaus([100, 60], [101.9, 25]), 1, seed));
  const [low, normal, high] = (['low', 'normal', 'high'] as const).map((sensitivity) =>
    sum(faint, (values) => firsts(values, { sensitivity }).length)
  );
  expect(low).toBeLessThan(normal);
  expect(normal).toBeLessThan(high);
});

describe('for any series', () => {
  const stretch = fc
    .tuple(fc.integer({ min: -20, max: 60 }), fc.constantFrom(0, 0, 0, 15, -40), fc.integer({ min: 1, max: 30 }))
    .map(([level, rise, runs]) => ramp(level, level + rise, runs));
  const shaped = fc
    .tuple(
      fc.array(stretch, { maxLength: 8, size: 'max' }),
      fc.constantFrom(0, 0.3, 3),
      fc.nat(),
      fc.array(fc.nat(150))
    )
    .map(([stretches, deviation, seed, gaps]) =>
      withNoise(stretches.flat(), deviation, seed).map((value, run) => (gaps.includes(run) ? null : value))
    );
  const arbitrary = fc.array(fc.option(fc.double()), { maxLength: 60, size: 'max' });
  const check = (series: fc.Arbitrary<Values>, claim: (values: Values) => void) =>
    fc.assert(fc.property(series, claim), { seed: 1, numRuns: 300 });

  it('shifts are in order, on runs that have values, between two different levels', () => {
    check(fc.oneof(shaped, arbitrary), (values) => {
      let lastFirst = 0;
      for (const { previous, earliest, first, latest, before, after } of detectShifts(values, {})) {
        expect([lastFirst <= previous, previous < first, earliest <= first, first <= latest]).not.toContain(false);
        expect(before).not.toBe(after);
        const numbers = [before, after, ...[previous, earliest, first, latest].map((run) => values[run])];
        expect(numbers.every(Number.isFinite)).toBe(true);
        lastFirst = first;
      }
    });
  });

  it('the unit does not matter', () => {
    check(shaped, (values) => {
      expect(firsts(values.map((value) => value && value * 1024))).toEqual(firsts(values));
    });
  });

  it('gaps only move the indexes', () => {
    check(shaped, (values) => {
      expect(firsts(values.flatMap((value) => [value, null]))).toEqual(firsts(values).map((run) => 2 * run));
    });
  });
});
