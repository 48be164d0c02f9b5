import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_ALIASES } from '../../dev/demo/demoJobs';
import { writeDemo } from '../../dev/demo/writeDemo';
import { artifactPath, build, builds, DAY_MS, idOf, latency, perfData, startOf } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { seriesId } from '../../src/alerting/exportedLabels';
import { healthNow, toSamples } from '../../src/alerting/samples';
import { combineJobs, keepUnjudged, type Verdicts } from '../../src/alerting/verdicts';
import { findChanges } from '../../src/answers/changes';
import { writeIndex } from '../../src/indexer/writeIndex';
import { configSchema } from '../../src/model/config';
import { engineOver, queryFor } from '../support/engineOver';
import { levels, regressed, story, verdictsOn, watching } from './stories';

const firing = ({ regressions }: Verdicts) => regressions;
const ratioIn = (verdicts: Verdicts) =>
  toSamples(verdicts, 99, '').samples.find(({ gauge }) => gauge === 'perftrends_regression_ratio')!;
const firingOn = async (...args: Parameters<typeof verdictsOn>) => firing(await verdictsOn(...args));

describe('a regression', () => {
  it('fires with no configuration, and has the size and first run that the panel shows', async () => {
    const files = story(regressed());
    const { changes } = await findChanges((await engineOver(files)).engine, queryFor(), {});
    const [alert, ...others] = await firingOn(files);
    expect(others).toEqual([]);
    expect(alert.delta).toBeCloseTo(0.4, 1);
    expect([alert.delta, alert.firstRun.id]).toEqual([changes[0].delta, idOf(30)]);
  });

  it.each([
    ['a single bad run', levels([30, 100], [1, 300])],
    ['an improvement', levels([30, 100], [6, 60])],
    ['a recovery', levels([30, 100], [6, 140], [4, 100])],
    ['a level that has aged out', regressed(30)],
  ])('is not raised by %s', async (_, values) => {
    const verdicts = await verdictsOn(story(values));
    expect([verdicts.jobs[0].series.length, firing(verdicts)]).toEqual([1, []]);
  });

  it('keeps its labels while later runs refine it, and they hold no build id', async () => {
    const labelsAfter = async (runs: number) => ratioIn(await verdictsOn(story(regressed(runs))));
    const [early, late] = [await labelsAfter(4), await labelsAfter(15)];
    expect([early.gauge, early.labels]).toEqual(['perftrends_regression_ratio', late.labels]);
    expect(JSON.stringify(late.labels)).not.toMatch(/\d{18}/);
  });

  it('is a fall where higher is better', async () => {
    const values = levels([30, 100], [5, 70]);
    const files = builds(35, (day) => ({ artifacts: { SchedulingThroughput_load: { perc50: values[day] } } }));
    expect(ratioIn(await verdictsOn(files)).value).toBeCloseTo(0.3, 1);
  });

  it('ages out when its metric is no longer measured', async () => {
    const values = regressed();
    const other = { Other_load: perfData([{}, { Perc99: 1 }]) };
    const after = (runs: number) =>
      builds(35 + runs, (day) => ({ artifacts: day < 35 ? latency(values[day]) : other }));
    expect([(await firingOn(after(5))).length, (await firingOn(after(25))).length]).toEqual([1, 0]);
  });

  it('is accepted by moving the baseline, from which a further one still fires', async () => {
    const accepted = { accepted: [{ run: idOf(30) }] };
    expect(await firingOn(story(regressed()), accepted)).toEqual([]);
    const [further] = await firingOn(story(levels([30, 100], [12, 140], [5, 200])), accepted);
    expect(further.before).toBeCloseTo(140, -1);
  });
});

describe('watches', () => {
  const files = tempDir({ ...story(regressed(), 'gce'), ...story(regressed(), 'aws') });
  const bad = [30, 31, 32, 33].map(idOf);

  it.each<[string, object[], string[]]>([
    ['a selector', [{ jobs: 'a*' }], ['aws']],
    ['a label filter', [{ where: ['Verb=GET'] }], []],
    ['a direction', [{ direction: 'down' }], []],
    ['a minimum size', [{ minSize: 0.5 }], []],
    ['an age', [{ maxAgeRuns: 1 }], []],
    ['excluded runs', [{ jobs: 'aws', excludedRuns: bad }, {}], ['gce']],
    ['ignore', [{ jobs: 'gce', ignore: true }, {}], ['aws']],
    ['the first that selects a series', [{ jobs: 'gce', minSize: 0.1 }, { minSize: 0.5 }], ['gce']],
  ])('obey %s', async (_, watches, jobs) => {
    expect((await firingOn(files, watching(...watches))).map(({ job }) => job)).toEqual(jobs);
  });

  it('are reported where they select nothing, unless they are for jobs of another server', async () => {
    const config = watching({ jobs: 'aws' }, { jobs: 'gce' }, { metrics: 'Latncy*' });
    expect((await verdictsOn(files, config)).idleWatches).toEqual([3]);
    expect((await verdictsOn(files, config, { jobs: ['aws'] })).idleWatches).toEqual([3]);
  });

  it('know a job by its alias, whichever name was given', async () => {
    const config = { aliases: [{ name: 'amazon', jobs: ['aws'] }], ...watching({ jobs: 'aws' }) };
    expect((await firingOn(files, config, { jobs: ['aws'] })).map(({ job }) => job)).toEqual(['amazon']);
  });
});

describe('an SLO breach', () => {
  const slos = [{ name: 'fast', limit: 120 }];
  const breaches = async (runs: number, watch = {}) =>
    (await verdictsOn(story(regressed(runs)), { slos, ...watching(watch) })).jobs[0].breaches?.map(
      ({ streak, lasting }) => [streak, lasting]
    );

  it('is counted at once and alerts after three runs, or as the watch says', async () => {
    expect(await breaches(1)).toEqual([[1, false]]);
    expect(await breaches(3)).toEqual([[3, true]]);
    expect(await breaches(1, { sloRuns: 1 })).toEqual([[1, true]]);
    expect(await breaches(1, { excludedRuns: [idOf(30)] })).toEqual([]);
  });
});

describe("a job's silence", () => {
  const files = {
    ...story(levels([10, 100])),
    ...build(10, { result: 'FAILURE' }),
    ...build(11, { result: 'running' }),
  };

  it('counts from its last results, not its last run, and may last three of its pauses', async () => {
    expect((await verdictsOn(files)).jobs[0].findings?.activity).toMatchObject({
      newestRun: { end: startOf(10) + 3_600_000, result: 'failure' },
      lastResultsAt: startOf(9) + 3_600_000,
      allowedSilenceSeconds: (3 * DAY_MS) / 1000,
    });
  });

  it.each([
    ['1d12h', 129_600],
    ['never', Infinity],
  ])('may be set to %s', async (silentAfter, seconds) => {
    expect((await verdictsOn(files, watching({ silentAfter }))).jobs[0].findings?.activity?.allowedSilenceSeconds).toBe(
      seconds
    );
  });
});

test('under the bound, verdicts stay, values go, and both losses are counted', async () => {
  const verdicts = await verdictsOn({ ...story(levels([35, 100]), 'aaa'), ...story(regressed(), 'zzz') });
  const bounded = (most: number) => toSamples(verdicts, most, '');
  expect([bounded(25).samples.length, bounded(25).dropped]).toEqual([25, { verdict: 0, value: 0 }]);
  expect(bounded(23).samples.at(-1)?.labels?.perf_job).toBe('zzz');
  expect(bounded(23).dropped).toEqual({ verdict: 0, value: 2 });
  expect(bounded(1).samples.map(({ gauge }) => gauge)).toEqual(['perftrends_incident']);
  expect(bounded(1).dropped).toEqual({ verdict: 20, value: 4 });
});

test('an alert outlives an evaluation that failed on its job, and no other', async () => {
  const before = await verdictsOn(story(regressed()));
  const after = (failures: string[]) => {
    const now = keepUnjudged({ job: 'load', series: [], breaches: [], usedWatches: [], failures }, before.jobs[0]);
    return combineJobs({ settings: configSchema.parse({}) }, [now], []);
  };
  expect(after(['damaged']).regressions.map(seriesId)).toEqual(firing(before).map(seriesId));
  expect(after(['damaged']).incidents).toMatchObject([{ firing: true }]);
  expect(after([]).regressions).toEqual([]);
});

test('lost files of the index fail the evaluation, in place of passing for gaps; a bad artifact does not', async () => {
  const index = tempDir();
  const source = tempDir({ ...story(regressed()), [artifactPath(3, 'Latency_load')]: '{"dataItems": [' });
  await writeIndex(source, index, configSchema.parse({}));
  expect((await verdictsOn(index)).jobs).toMatchObject([{ failures: [], series: [{ regression: {} }] }]);
  rmSync(join(index, 'jobs/load/rollups'), { recursive: true });
  rmSync(join(index, 'jobs/load/raw'), { recursive: true });
  expect((await verdictsOn(index)).jobs).toMatchObject([
    { failures: expect.arrayContaining([expect.stringContaining(idOf(34))]), series: [] },
  ]);
  rmSync(join(index, 'jobs/load/manifest.json'));
  expect((await verdictsOn(index)).jobs).toMatchObject([
    { failures: [expect.stringContaining('manifest.json is missing')] },
  ]);
});

test("in the demo, the memory of AWS workers' kube-proxy is firing now, and no job is silent", async () => {
  const root = tempDir();
  await writeDemo(root);
  const verdicts = await verdictsOn(root, { aliases: DEMO_ALIASES });
  const proxies = firing(verdicts).filter(({ labels, stat }) => labels.component === 'kube-proxy' && stat === 'p99');
  expect(proxies).toMatchObject([{ job: 'aws-demo', labels: { Resource: 'memory', node_group: 'nodes' } }]);
  expect(healthNow(verdicts.jobs).map(({ state }) => state)).toEqual(['failing', 'reporting']);
});
