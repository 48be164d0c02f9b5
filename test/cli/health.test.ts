import { join } from 'node:path';
import { build, builds, DAY_MS, idOf, latency, perfData, startOf, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';

const DAYS = 120;
const NOW = ['--to', new Date(startOf(DAYS - 0.5)).toISOString()];
const jobOf = (job: string, from: number, to: number, artifactsOf: (day: number) => Record<string, unknown>) =>
  Object.assign(
    {},
    ...Array.from({ length: to - from }, (_, at) => build(from + at, { job, artifacts: artifactsOf(from + at) }))
  );
const steady = (day: number) => latency(100 * wobble(day));
const waits = (day: number, isBroken: boolean) => ({
  Wait_load: [
    { name: 'login', value: isBroken ? 0 : 50 * wobble(day), unit: 'ms' },
    { name: 'never', value: 0, unit: 'ms' },
  ],
});

const fleet = tempDir({
  ...jobOf('scale-1.31', 0, 40, (day) => latency((day < 20 ? 100 : 300) * wobble(day))),
  ...jobOf('scale-1.32', 41, DAYS, steady),
  ...jobOf('other-1.32', 41, DAYS, (day) => waits(day, day >= 100)),
  ...jobOf('failing', 0, DAYS, (day) => (day < 90 || day % 4 === 3 ? steady(day) : {})),
  ...jobOf('silent', 0, 105, steady),
});

test('each job has a state, its share of results and its broken series, with those in trouble first', async () => {
  const { jobs } = await perftrendsJson('health', fleet, ...NOW);
  expect(jobs.map(({ job, state, runs, runsWithResults }) => [job, state, runs, runsWithResults])).toEqual([
    ['other-1.32', 'reporting', 79, 79],
    ['failing', 'failing', 100, 78],
    ['silent', 'silent', 100, 100],
    ['scale-1.32', 'reporting', 79, 79],
    ['scale-1.31', 'retired', 40, 40],
  ]);
  expect(jobs[0]).toMatchObject({
    newestRun: idOf(DAYS - 1),
    broken: [
      { labels: { Name: 'login' }, firstRun: idOf(100), why: 'a time of 0 in its last 20 results' },
      { labels: { Name: 'never' }, firstRun: idOf(41), why: 'a time of 0 in all its 79 results' },
    ],
  });
});

test("a phase of ClusterLoader2's whose times all become 0 is broken too", async () => {
  const phases = (day: number) =>
    perfData([{ Metric: 'run' }, { Perc99: day < 20 ? 900 : 0 }], [{ Metric: 'create' }, { Perc99: 50 }]);
  const { jobs } = await perftrendsJson(
    'health',
    tempDir(builds(25, (day) => ({ artifacts: { PodStartupLatency_load: phases(day) } })))
  );
  expect(jobs[0].broken).toMatchObject([{ labels: { Metric: 'run' }, firstRun: idOf(20) }]);
});

test('a job that carries on with the series of one that ended is proposed as an alias, and no other', async () => {
  expect((await perftrendsJson('health', fleet, ...NOW)).aliases).toEqual([
    { name: 'scale', jobs: ['scale-1.31', 'scale-1.32'] },
  ]);
});

test.each(['health', 'incidents'])('%s fits 80 columns, but for its addresses', async (command) => {
  const { stdout } = await perftrends([command, fleet, ...NOW]);
  expect(stdout).toContain('login latency');
  expect(stdout.split('\n').filter((line) => line.length > 80 && !line.includes('://'))).toEqual([]);
});

describe('a retired job', () => {
  test('has its incidents last, trips no gate of the fleet, and is named', async () => {
    const { incidents } = await perftrendsJson('incidents', fleet, ...NOW);
    expect(incidents.map(({ jobs, verdict }) => [jobs[0], verdict])).toEqual([
      ['other-1.32', 'measurement'],
      ['scale-1.31', 'regression'],
    ]);
    const gate = await perftrends(['incidents', fleet, '--job', 'scale-*', '--fail-on', 'open']);
    expect([gate.status, gate.stdout]).toEqual([0, expect.stringMatching(/Left out as retired:\sscale-1.31/)]);
  });

  test('is undecided when asked for by name', async () => {
    const gate = await perftrends(['changes', fleet, '--job', 'scale-1.31', '--fail-on', 'regression']);
    expect([gate.status, gate.stderr]).toEqual([3, expect.stringContaining('it is retired')]);
  });

  test('is not one whose whole source has stopped', async () => {
    const { jobs } = await perftrendsJson('health', tempDir(builds(20, (day) => ({ artifacts: steady(day) }))));
    expect(jobs).toMatchObject([{ state: 'silent' }]);
  });
});

test('an index gives the same health in no more requests than its incidents', async () => {
  const index = tempDir();
  await perftrends(['index', fleet, index]);
  const server = await startWebServer({ root: index, listing: false });
  const health = await perftrendsJson('health', server.url, ...NOW);
  const requests = server.requests.length;
  await perftrendsJson('incidents', server.url, ...NOW).finally(server.close);
  expect(health).toEqual(await perftrendsJson('health', fleet, ...NOW));
  expect([requests, server.requests.length - requests]).toEqual([3, 4]);
});

test('a job that is dated ahead by mistake retires no other', async () => {
  const today = Math.floor((Date.now() - startOf(0)) / DAY_MS);
  const source = tempDir({ ...jobOf('a', today - 10, today, steady), ...jobOf('b', today + 400, today + 401, steady) });
  expect((await perftrendsJson('health', source)).jobs.map(({ state }) => state)).toEqual(['reporting', 'reporting']);
});

test('slo leaves out a retired job too, and is undecided on one that is named or silent', async () => {
  const config = join(tempDir({ 'c.yml': 'slos: [{ name: quick, limit: 200, unit: ms }]' }), 'c.yml');
  const gate = (...jobs: string[]) =>
    perftrends([
      'slo',
      fleet,
      ...jobs.flatMap((job) => ['--job', job]),
      '--config',
      config,
      '--fail-on',
      'breach',
      ...NOW,
    ]);
  expect(await gate('scale-*')).toMatchObject({ status: 0, stdout: expect.stringContaining('retired: scale-1.31') });
  expect((await gate('scale-1.31')).status).toBe(3);
  expect((await gate('scale-1.32', 'silent')).status).toBe(3);
});

test('a pattern that matches only retired jobs leaves a gate undecided', async () => {
  expect((await perftrends(['incidents', fleet, '--job', '*1.31', '--fail-on', 'open', ...NOW])).status).toBe(3);
});

test("the link to an incident's commits fits 80 columns", async () => {
  const { stdout } = await perftrends(['incidents', fleet, '--job', 'scale-1.31', ...NOW]);
  expect(stdout.split('\n').find((line) => line.includes('/compare/'))).toHaveLength(80);
});
