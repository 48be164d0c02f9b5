import { simulateCycle, presetNamed } from './verdicts';

function cycle(values: number[], preset = 'AsymmetricLow', cordoned: number[] = []) {
  const handledNodes = values.map((value, index) => ({
    node: String(index),
    value,
    cordoned: cordoned.includes(index),
  }));
  const { low, high, verdicts } = simulateCycle(handledNodes, presetNamed(preset));
  return { low, high, verdicts: [...verdicts.values()].join(' ') };
}

test.each([
  ['AsymmetricLow', 0.51, 0.61, 'over over under under'],
  ['AsymmetricMedium', 0.51, 0.71, 'over over under under'],
  ['AsymmetricHigh', 0.51, 0.81, 'over over under under'],
  ['Low', 0.41, 0.61, 'over over under under'],
  ['Medium', 0.31, 0.71, 'over over under under'],
  ['High', 0.21, 0.81, 'over over appropriate under'],
  ['FixedLow', 0.1, 0.3, 'over over appropriate under'],
  ['FixedMedium', 0.2, 0.5, 'over over appropriate under'],
  ['FixedHigh', 0.4, 0.7, 'over over under under'],
])('%s draws its lines at %d and %d', (preset, low, high, verdicts) => {
  expect(cycle([1, 0.827587, 0.225, 0], preset)).toEqual({ low, high, verdicts });
});

test('values are truncated before the mean is taken', () => {
  expect(cycle([1 - 0.1 * 6, 0.662069, 0.225, 0])).toEqual({
    low: 0.3175,
    high: 0.4175,
    verdicts: 'appropriate over under under',
  });
});

test('a node on the low line is under, and one on the high line is not over', () => {
  expect(cycle([0.109, 0.11, 0.309, 0.31], 'FixedLow').verdicts).toBe('under appropriate appropriate over');
});

test('a cordoned node is never under, but can be over', () => {
  expect(cycle([0, 0, 0.9], 'AsymmetricLow', [0, 2]).verdicts).toBe('appropriate under over');
});

test('the lines stay between 0 and 1', () => {
  expect(cycle([0.05], 'High').low).toBe(0);
  expect(cycle([0.95], 'High').high).toBe(1);
});

test('without nodes there are no lines', () => {
  expect(cycle([], 'FixedLow')).toEqual({ low: null, high: null, verdicts: '' });
});

test('an unknown preset is refused with the known ones', () => {
  expect(() => presetNamed('Lowest')).toThrow(/"Lowest" is not a threshold preset.*AsymmetricLow/);
});
