import { range } from 'd3-array';
import { falseFailures } from '../../dev/bench/changesCheck';
import { NOISE_KINDS, plateaus, quietSeries, ramp, withNoise } from '../../dev/bench/noise';
import { ruleOn } from './limits';
import { studentQuantile } from './limits/student';

const trial = (history: number[], fresh: number[], terms = {}) => ({
  ...{ history, baseSamples: history.map((value) => [value]), newSamples: fresh.map((value) => [value]) },
  ...{ worse: [1 as const], minSize: 0.05, resolution: 0, ...terms },
});
const rule = (history: number[], fresh: number[], terms = {}) => ruleOn([trial(history, fresh, terms)])[0];
const noisy = (levels: number[], deviation = 2) => withNoise(levels, deviation, 7);
const steady = noisy(plateaus([100, 60]));
const stepped = noisy(plateaus([100, 60], [150, 5]));
const improved = noisy(plateaus([150, 60], [100, 5]));
const drifting = noisy([...plateaus([100, 30]), ...ramp(100, 160, 60)], 1);
const spiky = steady.map((value, run) => (run % 15 === 7 ? 1.6 * value : value));

test.each([
  ['a usual run', steady, [102], 'same'],
  ['a run that is 30% worse', steady, [130], 'worse'],
  ['a run that is 30% better', steady, [70], 'better'],
  ['the level since a recent step', stepped, [151], 'same'],
  ['a further step', stepped, [200], 'worse'],
  ['the loss of a recent improvement', improved, [150], 'worse'],
  ['the top of a drift', drifting, [161], 'same'],
  ['a spike like those of its history', spiky, [160], 'same'],
  ['a run like one lone spike of its history', steady.with(40, 150), [150], 'undecided'],
  ['two runs like it', steady.with(40, 150), [150, 150], 'worse'],
  ['far more than its spikes', spiky, [300], 'worse'],
  ['6% on a series that never moves', plateaus([100, 60]), [106], 'worse'],
  ['4% on it, which is under the smallest size', plateaus([100, 60]), [104], 'same'],
  ['a first step away from zero', plateaus([0, 60]), [3], 'worse'],
  ['one odd run of three', steady, [100, 200, 101], 'same'],
  ['one odd run of two', steady, [100, 200], 'undecided'],
  ['50% against three base runs', [100, 101, 99], [150], 'worse'],
  ['30% against one base run', [100], [130], 'undecided'],
  ['tenfold against one base run', [100], [1000], 'worse'],
  ['one count after three zeros', [0, 0, 0], [2], 'undecided'],
  ['a count in each of six results, after six zeros', plateaus([0, 6]), plateaus([1, 6]), 'worse'],
])('%s is judged as people would judge it', (_, history, fresh, verdict) => {
  expect(rule(history, fresh).verdict).toBe(verdict);
});

test('a throughput that falls to zero is worse, and one that rises is better', () => {
  expect([[0], [140]].map((fresh) => rule(steady, fresh, { worse: [-1] }).verdict)).toEqual(['worse', 'better']);
});

test.each([
  ['a history', noisy(plateaus([100, 60]), 5)],
  ['three base runs', [100, 104, 97]],
])('against %s, the limit is where the verdict turns', (_, history) => {
  const [limit] = rule(history, [100]).limits;
  expect([0.999, 1.001].map((factor) => rule(history, [limit * factor]).verdict)).toEqual(['undecided', 'worse']);
});

test('the further run that an undecided check asks for settles it', () => {
  const history = noisy(plateaus([100, 60]), 5);
  const value = 0.995 * rule(history, [100]).limits[0];
  expect(rule(history, [value])).toMatchObject({ verdict: 'undecided', moreRuns: 1 });
  expect([value, 100].map((next) => rule(history, [value, next, next]).verdict)).toEqual(['worse', 'same']);
  expect(rule(history, [value, value]).verdict).toBe('worse');
});

test('more series widen the limit of each', () => {
  const limitAmong = (count: number) =>
    ruleOn(range(count).map((seed) => trial(quietSeries('gaussian', 60, seed), [100])))[0].limits[0];
  expect(limitAmong(300)).toBeGreaterThan(limitAmong(1));
});

test.each(NOISE_KINDS)('at most 2%% of quiet pull requests fail: %s', (kind) => {
  expect(falseFailures(kind, 20, 30)).toBeLessThanOrEqual(2);
});

test.each([
  [0.025, 1, 12.706],
  [0.025, 2, 4.303],
  [0.01, 3, 4.541],
  [0.005, 10, 3.169],
  [0.0005, 7, 5.408],
])("Student's t at %d with %d degrees of freedom is %d", (chance, freedom, value) => {
  expect(studentQuantile(chance, freedom)).toBeCloseTo(value, 3);
});
