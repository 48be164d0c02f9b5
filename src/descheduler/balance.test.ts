import { range } from 'd3-array';
import { balanceOf } from './balance';
import { presetNamed, simulateCycle } from './verdicts';

const STEPS = range(20);
const row = (value: (step: number) => number) => Float64Array.from(STEPS, value);

/** Twenty steps of three minutes. `hot` leaves halfway, and `brief` joins for the last five steps. */
function balance(nodes: string[], known = (_step: number) => true) {
  const values = new Map([
    ['hot', row((step) => (step < 10 ? 0.8 : NaN))],
    ['cool', row(() => 0.2)],
    ['brief', row((step) => (step < 15 ? NaN : 0.2))],
  ]);
  const cycles = STEPS.map((step) => {
    const all = [...values].map(([node, loads]) => ({ node, value: loads[step], cordoned: false }));
    return simulateCycle(
      all.filter(({ value }) => !Number.isNaN(value)),
      presetNamed('FixedMedium')
    );
  });
  const byNode = new Map([
    ['hot', row((step) => (step === 2 || step === 7 ? 1 : 0))],
    ['cool', row((step) => (step === 12 ? 2 : 0))],
  ]);
  const times = STEPS.map((step) => (step + 1) * 180_000);
  return balanceOf({ since: 0, times, values, cycles, evictions: { byNode, known: STEPS.map(known) } }, nodes);
}

test('a node counts while it is there, and two pods at once are not "again"', () => {
  expect(balance(['hot', 'cool'])).toEqual({
    overloaded: 10 / 30,
    spread: expect.closeTo(0.3),
    evictionsPerHour: 4,
    evictedAgain: ['hot'],
    hours: expect.closeTo(1),
  });
});

test('the rate is over the hours in which the group and the descheduler were both there', () => {
  expect(balance(['hot'])).toMatchObject({ evictionsPerHour: 4, hours: expect.closeTo(0.5) });
  expect(balance(['cool'], (step) => step >= 10).evictionsPerHour).toBe(4);
  expect(balance(['cool'], (step) => step < 5 || step > 10).evictionsPerHour).toBe(2);
});

test('what cannot be measured says why', () => {
  expect(new Set(Object.values(balance(['brief'])))).toEqual(new Set(['too few samples']));
  expect(balance(['cool', 'brief'], (step) => step > 15)).toMatchObject({
    overloaded: 0,
    spread: 'too few samples',
    evictionsPerHour: 'too few samples',
  });
  expect(balance(['cool'], () => false)).toMatchObject({ spread: 'one node', evictedAgain: 'not scraped' });
});
