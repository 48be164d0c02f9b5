import { range } from 'd3-array';
import { quietPullRequests } from '../../dev/bench/changesCheck';
import { NOISE_KINDS, plateaus, quietSeries, ramp, withNoise } from '../../dev/bench/noise';
import { areMostTooNoisy, fitModels, isExpected, testSeries } from './thresholds';

const modelsOf = (histories: number[][], terms = {}) =>
  fitModels(histories.map((history) => ({ history, worse: [1], minSize: 0.05, resolution: 0, ...terms })));
const rule = (history: number[], fresh: number[], terms = {}) => testSeries(modelsOf([history], terms)[0], fresh);
const noisy = (levels: number[], deviation = 2) => withNoise(levels, deviation, 7);
const steady = noisy(plateaus([100, 60]));
const stepped = noisy(plateaus([100, 60], [150, 5]));
const improved = noisy(plateaus([150, 60], [100, 5]));
const drifting = noisy([...plateaus([100, 30]), ...ramp(100, 160, 60)], 1);
const oftenSpiky = steady.map((value, run) => (run % 5 === 2 ? 3 * value : value));
const spiky = steady.map((value, run) => (run % 15 === 7 ? 1.6 * value : value));

test.each([
  ['a usual run', steady, [102], 'same'],
  ['a run that is 30% worse', steady, [130], 'worse'],
  ['a run that is 30% better', steady, [70], 'better'],
  ['the level since a recent step', stepped, [151], 'same'],
  ['a further step', stepped, [200], 'worse'],
  ['the loss of a recent improvement', improved, [150], 'worse'],
  ['the top of a drift', drifting, [161], 'same'],
  ['a spike like those of its history', spiky, [160], 'undecided'],
  ['a run like one lone spike of its history', steady.with(50, 150), [150], 'undecided'],
  ['two runs like it', steady.with(50, 150), [150, 150], 'worse'],
  ['a usual run after a few bad ones', steady.with(50, 300).with(55, 300), [101], 'same'],
  ['a run like one spike that doubled it long ago', steady.with(5, 250), [250], 'worse'],
  ['a run like two of them', steady.with(5, 250).with(20, 250), [250], 'undecided'],
  ['a run like smaller spikes long ago', steady.with(5, 150).with(20, 150), [150], 'worse'],
  ['a doubling of a series that is steady between many spikes', oftenSpiky, [250], 'undecided'],
  ['a usual run of it', oftenSpiky, [100], 'too-noisy'],
  ['a usual run of a wild series', quietSeries('lognormal', 60, 1), [100], 'too-noisy'],
  ['a tripling of it', quietSeries('lognormal', 60, 1), [300], 'too-noisy'],
  ['a rise of a negative level', steady.map((value) => -value), [-50], 'worse'],
  ['far more than its spikes', spiky, [300], 'worse'],
  ['6% on a series that never moves', plateaus([100, 60]), [106], 'worse'],
  ['4% on it, which is under the smallest size', plateaus([100, 60]), [104], 'same'],
  ['a first step away from zero', plateaus([0, 60]), [3], 'worse'],
  ['one odd run of three', steady, [100, 200, 101], 'same'],
  ['one odd run of two', steady, [100, 200], 'undecided'],
  ['50% against three base runs', [100, 101, 99], [150], 'worse'],
  ['50% against one base run', [100], [150], 'undecided'],
  ['a doubling against one base run', [100], [200], 'worse'],
  ['one count after three zeros', [0, 0, 0], [2], 'undecided'],
  ['a count in each of six results, after six zeros', plateaus([0, 6]), plateaus([1, 6]), 'worse'],
])('%s is judged as people would judge it', (_, history, fresh, verdict) => {
  expect(rule(history, fresh).verdict).toBe(verdict);
});

test('a throughput that falls to zero is worse, and one that rises is better', () => {
  expect([[0], [140]].map((fresh) => rule(steady, fresh, { worse: [-1] }).verdict)).toEqual(['worse', 'better']);
});

test.each([
  ['a history', noisy(plateaus([100, 60]), 5), 'same'],
  ['three base runs', [100, 104, 97], 'undecided'],
])('against %s, the threshold is where the verdict turns', (_, history, below) => {
  const { threshold } = rule(history, [100]);
  expect([0.999, 1.001].map((factor) => rule(history, [threshold * factor]).verdict)).toEqual([below, 'worse']);
});

test.each([
  ['two spikes', [45, 55]],
  ['three in a row', [50, 51, 52]],
  ['a spell', [46, 47, 48, 49, 50]],
])('%s on the base hardly widen the threshold', (_, bad) => {
  const history = steady.map((value, run) => (bad.includes(run) ? 3 * value : value));
  expect(rule(history, [100]).threshold).toBeLessThan(120);
});

test('whatever the history, a series is the same only if a doubling would not have been', () => {
  const verdicts = NOISE_KINDS.flatMap((kind) =>
    [1, 2, 3, 5, 12, 40, 100].flatMap((runs) =>
      modelsOf(range(30).map((seed) => quietSeries(kind, runs, seed)))
        .filter((model) => model.level > 0 && testSeries(model, [model.level]).verdict === 'same')
        .map((model) => testSeries(model, [2 * model.level]))
    )
  );
  expect(verdicts.length).toBeGreaterThan(500);
  expect(
    verdicts.filter(({ verdict, moreRuns }) => verdict !== 'worse' && !(verdict === 'undecided' && moreRuns))
  ).toEqual([]);
});

test('the further run that a possible spike asks for settles it', () => {
  expect(rule(spiky, [160])).toMatchObject({ mayBeSpike: true, moreRuns: 1, moreBaseRuns: undefined });
  expect([rule(spiky, [160, 160]).verdict, rule(spiky, [160, 100, 100]).verdict]).toEqual(['worse', 'same']);
});

test('a steady series among wild ones needs the base runs that it asks for', () => {
  const testAfter = (runs: number) =>
    testSeries(modelsOf([plateaus([100, runs]), range(runs).map((run) => [100, 70, 160][run % 3])])[0], [100]);
  const { verdict, moreBaseRuns } = testAfter(4);
  expect(verdict).toBe('undecided');
  expect(testAfter(4 + moreBaseRuns + 1).verdict).toBe('same');
});

test('more series widen the threshold of each', () => {
  const thresholdAmong = (count: number) =>
    testSeries(modelsOf(range(count).map((seed) => quietSeries('gaussian', 60, seed)))[0], [100]).threshold;
  expect(thresholdAmong(300)).toBeGreaterThan(thresholdAmong(1));
});

test.each(NOISE_KINDS)('quiet pull requests rarely fail: %s', (kind) => {
  expect(quietPullRequests('worse', kind, 20, 20)).toBeLessThanOrEqual(4);
});

test('plain noise is rarely undecided', () => {
  expect(quietPullRequests('undecided', 'gaussian', 200, 2)).toBeLessThanOrEqual(2);
});

test('series that come and go do not count towards most', () => {
  const rows = (isRegular: boolean) => [
    { isRegular: true, verdict: 'same' as const },
    ...range(2).map(() => ({ isRegular, verdict: 'too-noisy' as const })),
  ];
  expect([areMostTooNoisy(rows(true)), areMostTooNoisy(rows(false))]).toEqual([true, false]);
});

test.each([
  [plateaus([1, 3]), true],
  [[null, ...plateaus([1, 30])], true],
  [[...plateaus([1, 99]), null], false],
  [[1, null, ...plateaus([1, 30])], false],
  [[null, null, 1, 1], false],
])('history %# makes a series expected or not', (history, expected) => {
  expect(isExpected(history)).toBe(expected);
});
