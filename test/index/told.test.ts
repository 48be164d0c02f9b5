/** What was told stays told: as runs arrive, as old commits are run again, and as history is pruned. */
import fc from 'fast-check';
import { join } from 'node:path';
import { plateaus, ramp, withNoise } from '../../dev/bench/noise';
import { build, builds, latency, startOf, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { groupWithId } from '../../src/incidents/decide/match';
import { levels, story } from '../alerting/stories';
import { gitHistory } from '../support/gitHistory';
import { history, incidentsIn, JOBS } from '../support/incidentScenarios';

const incidentsOf = async (...args: string[]) =>
  (await perftrendsJson('incidents', ...args, '--runs', '1000')).incidents;
const briefly = (incidents) => incidents.map(({ id, status }) => [id, status]);

test('an incident keeps its id and its members as runs arrive, and no two share an id', async () => {
  const stretch = fc.tuple(fc.constantFrom(100, 100, 106, 125, 200, 80), fc.integer({ min: 2, max: 30 }), fc.boolean());
  const shape = fc
    .array(stretch, { minLength: 1, maxLength: 4 })
    .map((all) =>
      all.reduce((so, [to, runs, slow]) => [...so, ...ramp(slow ? so.at(-1)! : to, to, runs)], plateaus([100, 20]))
    )
    .map((some) => [...some, ...plateaus([some.at(-1)!, 140])].slice(0, 140));
  let told = 0;
  const property = fc.asyncProperty(
    shape,
    shape,
    fc.nat(),
    fc.integer({ min: 25, max: 139 }),
    async (list, get, seed, day) => {
      const seriesOf = (job: number) => ({
        list: withNoise(list, 1 + job, seed + job),
        get: withNoise(get, 3, seed + 9 + job),
      });
      const jobs = Object.fromEntries(JOBS.map((name, job) => [name, seriesOf(job)]));
      const [then, now] = await Promise.all([incidentsIn(jobs, { scope: { to: startOf(day) } }), incidentsIn(jobs)]);
      expect(new Set(now.incidents.map(({ id }) => id)).size).toBe(now.incidents.length);
      for (const { id, members } of then.incidents) {
        const found = groupWithId(id, now.incidents);
        expect(found?.members.map((member) => member.id)).toEqual(
          expect.arrayContaining(members.map((member) => member.id))
        );
        // Only by joining an incident that was told before it can it come under another id.
        expect(then.incidents.map((each) => each.id)).toContain(found?.id);
        told++;
      }
    }
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(told).toBeGreaterThan(60);
});

test('a step is a new incident, however long a series has flapped', async () => {
  const flaps = Array.from({ length: 6 }, (): Array<[number, number]> => [
    [150, 6],
    [100, 6],
  ]).flat();
  const { incidents } = await incidentsIn({ gce: { list: history(1, [100, 30], ...flaps, [150, 5]) } });
  expect(incidents.length).toBeLessThan(5);
  const [{ firing, members }] = incidents;
  expect([firing, Math.min(...members.map(({ firstRun }) => Number(firstRun.id))) >= 102 - 25]).toEqual([true, true]);
});

describe('with a clone', () => {
  const clone = gitHistory();
  const commits = Array.from({ length: 54 }, (_, day) => clone.commit(startOf(day) - 3_600_000, `Change ${day}`));
  const run = (day: number, commit: number, level: number) =>
    build(day, { commit: commits[commit], artifacts: latency(level * wobble(day)) });
  const doubled = builds(50, (day) => ({
    commit: commits[day],
    artifacts: latency((day < 35 ? 100 : 200) * wobble(day)),
  }));
  const withGoodRunsOf = (first: number) =>
    tempDir(Object.assign({}, doubled, ...[0, 1, 2, 3].map((each) => run(50 + each, first + each, 100))));

  test('good runs of old commits are no recovery, and an index keeps that order for readers without one', async () => {
    const [source, index] = [withGoodRunsOf(20), tempDir()];
    const told = briefly(await incidentsOf(tempDir(doubled)));
    expect(told).toEqual([[expect.any(String), 'open']]);
    expect(briefly(await incidentsOf(source, '--repo', clone.directory))).toEqual(told);
    await perftrends(['index', source, index, '--repo', clone.directory]);
    expect(briefly(await incidentsOf(index))).toEqual(told);
    expect(briefly(await incidentsOf(index, '--metric', 'Latency_load'))).toEqual(told);
  });

  test('nor do they meet an SLO that the newest commit breaches', async () => {
    const [source, index] = [withGoodRunsOf(20), tempDir()];
    const config = join(tempDir({ 'c.yml': 'slos: [{ name: quick, limit: 150, unit: ms }]' }), 'c.yml');
    const gate = ['--job', 'load', '--config', config, '--fail-on', 'breach'];
    await perftrends(['index', source, index, '--repo', clone.directory]);
    for (const where of [[source, '--repo', clone.directory], [index]]) {
      expect((await perftrends(['slo', ...where, ...gate])).stderr).toContain('--fail-on breach: found 1');
    }
  });

  test('the same values on newer commits are one', async () => {
    expect(await incidentsOf(withGoodRunsOf(50), '--repo', clone.directory)).toMatchObject([{ status: 'recovered' }]);
  });

  test('a history that was recorded backwards is judged forwards', async () => {
    const backwards = Array.from({ length: 40 }, (_, day) => run(day, 39 - day, 39 - day < 25 ? 100 : 200));
    expect(await incidentsOf(tempDir(Object.assign({}, ...backwards)), '--repo', clone.directory)).toMatchObject([
      { verdict: 'regression', status: 'open', afterCommit: commits[24], upToCommit: commits[25] },
    ]);
  });
});

test.each([
  [150, 1],
  [250, 2],
])('a change to 150 that recovers and comes back at %d is %d incidents', async (level, expected) => {
  expect(await incidentsOf(tempDir(story(levels([30, 100], [8, 150], [6, 100], [6, level]))))).toHaveLength(expected);
});

test('a regression whose old level was pruned stays open under its id, and can still recover', async () => {
  const values = levels([30, 100], [40, 200], [5, 100]);
  const [source, index] = [tempDir(story(values.slice(0, 69))), tempDir()];
  await perftrends(['index', source, index]);
  const [[id]] = briefly(await incidentsOf(index));
  await perftrends(['prune', index, '--before', new Date(startOf(50)).toISOString()]);
  writeFiles(source, story(values.slice(0, 70)));
  await perftrends(['index', source, index]);
  expect(briefly(await incidentsOf(index))).toEqual([[id, 'open']]);
  writeFiles(source, story(values));
  await perftrends(['index', source, index]);
  expect(briefly(await incidentsOf(index))).toContainEqual([id, 'recovered']);
});

test("a reader takes the index's watches, and is told where its other settings differ", async () => {
  const configOf = (text: string) => join(tempDir({ 'c.yml': text }), 'c.yml');
  const index = tempDir();
  const watches = 'alerts: { watches: [{ maxAgeRuns: 2 }] }';
  await perftrends(['index', tempDir(story(levels([30, 100], [8, 200]))), index, '--config', configOf(watches)]);
  expect(await perftrendsJson('changes', index, '--replay')).toMatchObject({
    alerts: [{ reason: 'aged-out' }],
    warnings: [],
  });
  const { warnings } = await perftrendsJson('changes', index, '--config', configOf('detection: { minSize: 0.5 }'));
  expect(warnings).toMatchObject([
    { code: 'other-settings', message: expect.stringContaining('than these: detection.') },
  ]);
});
