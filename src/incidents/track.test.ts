/** What real histories hold, and a detector of one clean series would miss or invent. */
import { range } from 'd3-array';
import { plateaus, quietSeries, withNoise } from '../../dev/bench/noise';
import { builds, idOf, perfData, usage, wobble } from '../../dev/support/builds';
import { engineOver, queryFor } from '../../test/support/engineOver';
import { history } from '../../test/support/incidentScenarios';
import { memoryEngine, type Histories } from '../../test/support/memoryEngine';
import { findChanges } from '../answers/changes';

const judged = (series: Histories[string], describe?: Parameters<typeof memoryEngine>[2]) =>
  findChanges(memoryEngine({ load: series }, undefined, describe), queryFor({ runs: { last: 500 } }), {});
const changesOf = async (values: Array<number | null>) => (await judged({ only: values })).changes;
const many = (count: number, valuesOf: (index: number) => Array<number | null>) =>
  Object.fromEntries(range(count).map((index) => [`s${index}`, valuesOf(index)]));
/** True with this chance, independently for each run. */
const coins = (chance: number, runs: number, seed: number) => {
  const draws = withNoise(plateaus([0, runs]), 1, seed);
  return draws.map((draw) => (Math.abs(draw) * 1e4) % 1 < chance);
};
async function changesInFiles(count: number, artifactsOf: (day: number) => Record<string, unknown>) {
  const { engine } = await engineOver(builds(count, (day) => ({ artifacts: artifactsOf(day) })));
  return (await findChanges(engine, queryFor(), {})).changes;
}

describe('zeros', () => {
  const broken = (values: number[], seed: number) => {
    const isBroken = coins(0.3, values.length, seed);
    return values.map((value, run) => (isBroken[run] ? 0 : value));
  };

  test.each([1, 2, 3])('from broken runs hide no step, and do not enter its levels (seed %i)', async (seed) => {
    const changes = await changesOf(broken(withNoise(plateaus([15, 60], [21, 30]), 0.7, seed), seed));
    expect(changes.map(({ before, after }) => [Math.round(before), Math.round(after)])).toEqual([[15, 21]]);
  });

  test('from broken runs are no change themselves', async () => {
    const found = await Promise.all(range(20).map((seed) => changesOf(broken(history(seed, [100, 100]), seed))));
    expect(found.flat()).toEqual([]);
  });

  test.each([
    ['never was zero', []],
    ['had broken runs before', [5, 17, 26]],
  ])('that stay are a regression of a throughput that %s', async (_, brokenDays) => {
    const rate = (day: number) => (day >= 35 || brokenDays.includes(day) ? 0 : 100 * wobble(day));
    const changes = await changesInFiles(45, (day) => ({
      Rate_load: perfData([{}, { Average: rate(day) }, 'pods/s']),
    }));
    expect(changes).toMatchObject([{ verdict: 'regression', status: 'open', after: 0, delta: -1 }]);
    const [{ good, bad }] = changes.map(({ suspects }) => suspects);
    // The first zeros could still be broken runs, so the range may end later.
    expect(good.id).toBe(idOf(34));
    expect([35, 36, 37].map(idOf)).toContain(bad.id);
  });
});

describe('a series with two levels', () => {
  const alternating = (runs: number, stepAt: number) =>
    withNoise(
      range(runs).map((run) => (run % 2 ? 200 : 100) * (run < stepAt ? 1 : 1.5)),
      1,
      1
    );

  test('shows a step of half', async () => {
    const [change, ...others] = await changesOf(alternating(60, 40));
    expect([Number(change.firstRun.id), change.verdict, others]).toEqual([expect.closeTo(40, -0.5), 'regression', []]);
  });

  test('is quiet while it only alternates', async () => {
    expect(await changesOf(alternating(120, Infinity))).toEqual([]);
  });

  test.each([0.5, 0.2])(
    'that is only ever 9 or 10, with a chance of %d, alerts at most twice in 100',
    async (chance) => {
      const found = await Promise.all(
        range(200).map((seed) => changesOf(coins(chance, 100, seed).map((is) => (is ? 10 : 9))))
      );
      expect(found.filter((changes) => changes.some(({ alert }) => alert)).length).toBeLessThanOrEqual(4);
    }
  );
});

describe('a change of unit', () => {
  const inSeconds = (level: number) => (day: number) => ({
    Latency_load: perfData(
      day < 30 ? [{}, { Perc99: 100 * wobble(day) }, 'ms'] : [{}, { Perc99: level * wobble(day) }, 's']
    ),
  });

  test('hides no step', async () => {
    expect(await changesInFiles(36, inSeconds(0.2))).toMatchObject([
      { verdict: 'regression', unit: 's', delta: expect.closeTo(1, 1), firstRun: { id: idOf(30) } },
    ]);
  });

  test('is no step', async () => {
    expect(await changesInFiles(36, inSeconds(0.1))).toEqual([]);
  });
});

describe('what is too small to matter is not told:', () => {
  test('a steady series that moves by a hair', async () => {
    expect(await changesOf(plateaus([1000, 30], [1000.2, 10]))).toEqual([]);
  });

  test.each([
    [1, 0],
    [100, 1],
  ])('%i millicores that double give %i changes', async (millicores, count) => {
    const changes = await changesInFiles(36, (day) => ({
      ResourceUsageSummary_load: usage({ 'coredns/coredns': millicores * (day < 30 ? 1 : 2) }),
    }));
    expect(changes.filter(({ unit, labels }) => unit === 'cores' && labels.component === 'coredns')).toHaveLength(
      count
    );
  });
});

describe('series together', () => {
  test('show nothing where they only share their noise', async () => {
    const shared = quietSeries('gaussian', 150, 99);
    expect((await judged(many(40, (index) => withNoise(shared, 2, index)))).changes).toEqual([]);
  });

  test('do not take a lasting step in all of them for bad runs', async () => {
    const { changes } = await judged(many(20, (index) => history(index, [100, 40], [150, 3])));
    expect(changes.map(({ firstRun }) => firstRun.id)).toEqual(Array(20).fill('40'));
  });
});

describe('presences', () => {
  const steady = history(0, [100, 60]);
  const presencesOf = async (isThere: (run: number) => boolean, describe?: Parameters<typeof judged>[1]) => {
    const { presences } = await judged(
      { steady, other: steady.map((value, run) => (isThere(run) ? value : null)) },
      describe
    );
    return presences.map(({ kind, firstRun, status }) => `${kind} ${firstRun.id} ${status}`);
  };
  const flickers = coins(0.5, 60, 1);

  test.each<[string, (run: number) => boolean, string[]]>([
    ['a series that stops has vanished', (run) => run < 40, ['vanished 40 open']],
    ['one that begins has appeared', (run) => run >= 40, ['appeared 40 open']],
    [
      'one that is back has recovered',
      (run) => run < 30 || run >= 45,
      ['vanished 30 recovered', 'appeared 45 recovered'],
    ],
    ['two runs without it are nothing', (run) => run < 58, []],
    ['nor is one that comes and goes by chance', (run) => flickers[run], []],
  ])('%s', async (_, isThere, expected) => {
    expect(await presencesOf(isThere)).toEqual(expected);
  });

  test('runs that failed before they measured it do not make it vanish', async () => {
    expect(
      await presencesOf(
        (run) => run < 40,
        (_, day) => (day < 40 ? {} : { result: 'failure' })
      )
    ).toEqual([]);
  });
});
