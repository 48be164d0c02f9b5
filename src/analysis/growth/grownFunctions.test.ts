import { range } from 'd3-array';
import { seeded } from '../../../dev/bench/noise';
import { ProfileBuilder } from '../../model/profileBuilder';
import { grownFunctions } from './grownFunctions';

/** Samples by stack. */
const USUAL: Record<string, number> = {
  'main;serve;list;filter': 300,
  'main;serve;list;filter;copy': 100,
  'main;serve;list;filter;match': 100,
  'main;serve;list;encode': 900,
  'main;serve;create;encode': 600,
  'main;serve;create;copy': 400,
  ...Object.fromEntries(range(30).map((at) => [`main;work;task${at}`, 200])),
};

const random = seeded(1);

function runs(count: number, factorOf: (stack: string) => number = () => 1) {
  return range(count).map(() => {
    const builder = new ProfileBuilder();
    for (const [stack, samples] of Object.entries(USUAL)) {
      const mean = samples * factorOf(stack);
      const numbers = stack.split(';').map((name) => builder.numberOf(name, `${name}.go`));
      builder.addStack(numbers, Math.round(mean + Math.sqrt(mean) * random.normal()));
    }
    return builder.finish({ unit: 'cores', weight: 1000, grain: 1 });
  });
}

const times = (factor: number, pattern: RegExp) => (stack: string) => (pattern.test(stack) ? factor : 1);
const named = (factorOf: (stack: string) => number, count = 8) =>
  grownFunctions(runs(count), runs(count, factorOf)).map(({ name }) => name);

test('a function whose own code grew is named, and its callers only as the way to it', () => {
  expect(grownFunctions(runs(8), runs(8, times(3, /filter$/)))).toMatchObject([
    {
      name: 'filter',
      file: 'filter.go',
      before: expect.closeTo(0.5, 1),
      after: expect.closeTo(1.1, 1),
      callers: [{ name: 'list' }, { name: 'serve' }],
    },
  ]);
});

test('a function that calls everything more often is named, and not what it calls', () => {
  expect(named(times(2, /filter/))).toEqual(['filter']);
});

test('two causes are both named, the larger first', () => {
  expect(named((stack) => times(2, /task7$/)(stack) * times(2, /encode$/)(stack))).toEqual(['encode', 'task7']);
});

test.each([
  [1, 1, []],
  [2, 1, []],
  [1, 2, []],
  [3, 1, ['task7']],
  [2, 2, ['task7']],
])('a function is named only where the runs can tell its noise: %i and %i runs name %j', (before, after, names) => {
  expect(grownFunctions(runs(before), runs(after, times(4, /task7$/))).map(({ name }) => name)).toEqual(names);
});

test.each([
  ['nothing changed', () => 1],
  ['the whole profile rose', () => 1.5],
  ['another function became cheaper', times(0.1, /encode$/)],
])('none is named where %s', (_, factorOf) => {
  expect(named(factorOf)).toEqual([]);
});

test('a function that swings from run to run anyway is not named for it', () => {
  const swinging = (factors: number[]) => factors.flatMap((factor) => runs(1, times(factor, /task7$/)));
  expect(grownFunctions(swinging([1, 3, 0.5, 2, 1.2, 4]), swinging([3, 1, 4, 2.5, 0.7, 3.5]))).toEqual([]);
});

test('runs of two sorts name nothing where the other sort happens to be the majority', () => {
  const mixed = (busy: number) => [...runs(busy, times(5, /task7$/)), ...runs(10 - busy)];
  expect(grownFunctions(mixed(3), mixed(6))).toEqual([]);
});
