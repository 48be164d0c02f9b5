import { countEvictions } from './evictionCounts';

const _ = NaN;
const scraped = (instance: string, values: number[]) => ({ instance, node: '', values });
const counter = (instance: string, values: number[]) => ({ instance, node: 'n', values });
const ALWAYS = scraped('a', [0, 0, 0, 0]);

test.each([
  ['appears', [ALWAYS, counter('a', [_, _, 2, 3])], [0, 2, 1]],
  ['falls', [ALWAYS, counter('a', [5, 6, 2, 2])], [1, 2, 0]],
  ['is reset, and comes back to its old value', [ALWAYS, counter('a', [2, 2, _, 2])], [0, 0, 2]],
  ['misses a scrape', [scraped('a', [0, 0, _, 0]), counter('a', [50, 50, _, 51])], [0, 0, 1]],
  ['misses a scrape that a replica does not', [scraped('b', [0, 0, 0, 0]), counter('a', [50, 50, _, 51])], [0, 0, 1]],
  ['moves to a new pod', [counter('a', [7, 8, _, _]), counter('b', [_, _, _, 9])], [1, 0, 9]],
  ['is old when it is first scraped', [counter('a', [_, _, 500, 501])], [0, 0, 1]],
])('a counter that %s', (_name, counters, expected) => {
  expect([...countEvictions(counters, 3).byNode.get('n')!]).toEqual(expected);
});

test('evictions are known from the second scrape on, and not where one failed', () => {
  expect(countEvictions([scraped('a', [_, 0, 0, _, 0])], 4).known).toEqual([false, true, false, true]);
});
