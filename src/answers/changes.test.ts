import { builds, commitOf, idOf, latency, perfData, startOf, wobble } from '../../dev/support/builds';
import { engineOver, queryFor } from '../../test/support/engineOver';
import { findChanges } from './changes';

const stepAt = (first: number, factor: number) => (day: number) => 100 * wobble(day) * (day >= first ? factor : 1);
const slower = stepAt(30, 1.5);

async function changesIn(optionsOf, { fields = {}, settings = {}, range = {} } = {}) {
  const { engine } = await engineOver(builds(45, optionsOf), settings);
  return (await findChanges(engine, queryFor(fields), range)).changes;
}

test('a regression comes with its runs, levels and commit range', async () => {
  const [change, ...others] = await changesIn((day) => ({ artifacts: latency(slower(day)) }));
  expect(others).toEqual([]);
  expect(change).toMatchObject({
    verdict: 'regression',
    previousRun: { id: idOf(29) },
    firstRun: { id: idOf(30) },
    suspects: {
      sameCommit: false,
      link: `https://github.com/kubernetes/kubernetes/compare/${commitOf(29)}...${commitOf(30)}`,
    },
  });
  expect(change.delta).toBeCloseTo(0.5, 1);
  expect(change.confirmedRun.start).toBeGreaterThan(startOf(30));
});

test('runs without results widen the commit range', async () => {
  const [{ suspects }] = await changesIn((day) => ({
    artifacts: day === 28 || day === 29 ? {} : latency(slower(day)),
  }));
  expect([suspects.good.id, suspects.bad.id]).toEqual([idOf(27), idOf(30)]);
});

test('it says when the commit did not change', async () => {
  const [{ suspects }] = await changesIn((day) => ({ commit: commitOf(0), artifacts: latency(slower(day)) }));
  expect(suspects).toMatchObject({ sameCommit: true, link: undefined });
});

test('the worst change comes first, and improvements last', async () => {
  const changes = await changesIn((day) => ({
    artifacts: {
      Latency_load: perfData(
        [{ Verb: 'faster' }, { Perc99: stepAt(12, 0.2)(day) }],
        [{ Verb: 'slower' }, { Perc99: stepAt(20, 1.5)(day) }],
        [{ Verb: 'slowest' }, { Perc99: stepAt(30, 3)(day) }]
      ),
      SchedulingThroughput_load: { perc50: stepAt(30, 0.8)(day), perc90: 200, perc99: 200, max: 200 },
    },
  }));
  expect(changes.map(({ verdict, labels, stat }) => [verdict, labels.Verb ?? stat])).toEqual([
    ['regression', 'slowest'],
    ['regression', 'slower'],
    ['regression', 'p50'],
    ['improvement', 'faster'],
  ]);
});

test.each([
  ['a change at the start of the range is found from history', { range: { from: startOf(30) } }, 1],
  ['so is one in the newest few runs', { fields: { runs: { last: 15 } } }, 1],
  ['so is one that still alerts', { range: { from: startOf(38) } }, 1],
  [
    'and one that is open, though its alert aged out before the range',
    { range: { from: startOf(38) }, settings: { alerts: { watches: [{ maxAgeRuns: 5 }] } } },
    1,
  ],
  ["a change under the settings' minimum size is left out", { settings: { detection: { minSize: 0.8 } } }, 0],
  [
    "a query's minimum size wins",
    { settings: { detection: { minSize: 0.8 } }, fields: { detection: { minSize: 0.1 } } },
    1,
  ],
])('%s', async (_, options, count) => {
  expect(await changesIn((day) => ({ artifacts: latency(slower(day)) }), options)).toHaveLength(count);
});

test.each([
  [{ run: idOf(30) }, true],
  [{ run: idOf(20) }, false],
  [{ run: idOf(30), where: ['Verb=GET'] }, false],
])('accepting %j marks the change: %s', async (entry, accepted) => {
  const changes = await changesIn((day) => ({ artifacts: latency(slower(day)) }), { settings: { accepted: [entry] } });
  expect(changes).toMatchObject([{ status: accepted ? 'accepted' : 'open' }]);
});
