/** Bisects with recorded runs, as a person would: run the commit that the incident names, and ask again. */
import { range } from 'd3-array';
import { plateaus, withNoise } from '../../../dev/bench/noise';
import { commitOf } from '../../../dev/support/builds';
import { queryFor } from '../../../test/support/engineOver';
import { memoryEngine } from '../../../test/support/memoryEngine';
import { findIncidents } from '../../answers/incidents';
import type { Repository } from '../../model/repository';

const NUMBERS = range(100);
const numberOf = (commit: string) => NUMBERS.find((number) => commitOf(number) === commit)!;

function repositoryWith(suspect?: number): Repository {
  const between = (after: string, upTo: string) => range(numberOf(after) + 1, numberOf(upTo) + 1);
  const titleOf = (number: number) => (number === suspect ? 'Sort each list twice' : 'Tidy up');
  return {
    endsAt: Infinity,
    countBetween: async (after, upTo) => between(after, upTo).length,
    commitsBetween: async (after, upTo) =>
      between(after, upTo).map((number) => ({
        commit: commitOf(number),
        pr: null,
        title: titleOf(number),
        paths: [],
        diff: '',
      })),
    ancestry: async (commits) => ({
      ids: new Map(commits.map((commit) => [commit, commit])),
      graph: NUMBERS.toReversed().map((number) => ({
        commit: commitOf(number),
        parents: number > 0 ? [commitOf(number - 1)] : [],
      })),
    }),
  };
}

/** Daily runs test the commits 0 to 39, and then 71 on, so that 32 commits are in question. */
async function bisect(culprit: number, deviation: number, seed: number, suspect?: number) {
  const tested = [...range(40), ...range(71, 91)];
  const noise = withNoise(plateaus([0, 200]), deviation, seed);
  const [ids, promises] = [new Set<string>(), [] as number[]];
  for (;;) {
    const list = tested.map((number, day) => (number < culprit ? 100 : 130) + noise[day]);
    const engine = memoryEngine({ load: { list } }, undefined, (_, day) => ({ commit: commitOf(tested[day]) }));
    const { incidents } = await findIncidents({ ...engine, repository: repositoryWith(suspect) }, queryFor(), {});
    const [{ id, next, range: found }] = incidents;
    ids.add(id);
    if (!next || tested.length > 120) {
      const range = [numberOf(found.afterCommit!), numberOf(found.upToCommit!)];
      return { range, runs: tested.length - 60, ids: ids.size, incidents: incidents.length, promises };
    }
    promises.push(next.runsLeft + tested.length - 60);
    tested.push(numberOf(next.commit));
  }
}

test.each([undefined, 40, 50, 71])(
  '32 commits take at most six runs, with commit %s as the likeliest',
  async (suspect) => {
    for (const culprit of [40, 41, 49, 50, 56, 63, 70, 71]) {
      const { promises, runs, ...outcome } = await bisect(culprit, 1, culprit, suspect);
      expect(outcome).toEqual({ range: [culprit - 1, culprit], ids: 1, incidents: 1 });
      expect(Math.max(runs, ...promises)).toBeLessThanOrEqual(suspect ? 6 : 5);
    }
  }
);

test('a right guess ends the search early', async () => {
  expect((await bisect(50, 1, 1, 50)).runs).toBeLessThanOrEqual(3);
});

test('with noise of a third of the step, commits are run again, and the search ends on the right one', async () => {
  const outcomes = [];
  for (const seed of range(40)) {
    const culprit = 40 + ((seed * 7) % 32);
    const { range: found, ...outcome } = await bisect(culprit, 10, seed);
    outcomes.push({ ...outcome, isRight: found.join() === [culprit - 1, culprit].join() });
  }
  expect(outcomes.filter(({ isRight }) => !isRight).length).toBeLessThanOrEqual(1);
  expect(outcomes.filter(({ ids }) => ids > 1)).toEqual([]);
  expect(outcomes.filter(({ runs }) => runs > 6).length).toBeGreaterThan(10);
});
