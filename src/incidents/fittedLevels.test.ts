import { plateaus, ramp } from '../../dev/bench/noise';
import { queryFor } from '../../test/support/engineOver';
import { memoryEngine } from '../../test/support/memoryEngine';
import { trend } from '../answers/trend';

async function fitted(only: Array<number | null>) {
  const { series } = await trend(memoryEngine({ load: { only } }), queryFor({ overlays: ['levels'] }), {});
  return series[0].points.map(({ level }) => level ?? null);
}

test('levels follow steps and recoveries, ignore bad runs and keep gaps', async () => {
  const levels: Array<number | null> = plateaus([5, 20], [9, 4], [5, 20], [7, 10]);
  expect(await fitted(levels.with(3, null).with(10, 70))).toEqual(levels.with(3, null));
});

test('they are the median where nothing changed', async () => {
  expect(await fitted([1, null, 2, 9])).toEqual([2, null, 2, 2]);
});

test('they follow a drift', async () => {
  const values = [...plateaus([100, 30]), ...ramp(100, 140, 40), ...plateaus([140, 30])];
  const errors = (await fitted(values)).map((level, run) => Math.abs(level! - values[run]));
  expect(Math.max(...errors)).toBeLessThan(4);
});
