import { plateaus, ramp, withNoise } from '../../dev/bench/noise';
import { builds, commitOf, idOf, perfData, startOf, wobble } from '../../dev/support/builds';
import { engineOver, queryFor } from '../../test/support/engineOver';
import { history, hit, incidentsIn, inEachJob, slotOf, type Scene } from '../../test/support/incidentScenarios';
import { findIncidents, suspectsOf } from '../answers/incidents';
import { rankCommits } from './suspects/rank';
import { runsText } from './title';

const told = async (jobs, scene?: Scene) => (await incidentsIn(jobs, scene)).incidents;
const titles = async (jobs, scene?: Scene) =>
  (await told(jobs, scene)).map(({ title }) => title.replace(/ p99( drifted)? .*%\)/, '$1'));
const oneCause = inEachJob((job) => ({ list: hit(job, 121), watch: hit(job, 121, 120), get: hit(job, 999) }));

describe('grouping', () => {
  test('one cause in three jobs is one incident, whose range is what theirs share', async () => {
    const [incident, ...others] = await told(oneCause);
    expect(others).toEqual([]);
    expect(incident).toMatchObject({ status: 'open', verdict: 'regression', jobs: ['aws', 'azure', 'gce'] });
    expect(incident.members).toHaveLength(6);
    expect(incident.range).toMatchObject({ afterCommit: commitOf(120), upToCommit: commitOf(121), inferred: false });
    expect(runsText(incident)).toBe('after run 40 of gce, up to run 40 of aws');
  });

  test('one job alone gives a day of commits', async () => {
    const [incident] = await told(oneCause, { query: { jobs: ['gce'] } });
    expect(incident.range).toMatchObject({ afterCommit: commitOf(120), upToCommit: commitOf(123) });
    expect(runsText(incident)).toBe('after run 40, up to run 41');
  });

  test('runs with no commit are told by their versions', async () => {
    const describe = (_: string, day: number) => ({ commit: undefined, version: `4.20.0-nightly-${day}` });
    const [incident] = await told(oneCause, { describe, query: { jobs: ['gce'] } });
    expect(runsText(incident)).toBe('after run 40 (4.20.0-nightly-40), up to run 41 (4.20.0-nightly-41)');
  });

  test('something else that moved in another job does not narrow the range of what moved most', async () => {
    const [{ members, range }, ...others] = await told({
      gce: { list: hit('gce', 123, 300), get: hit('gce', 123) },
      aws: { get: hit('aws', 123) },
    });
    expect([members[0].labels.Name, others]).toEqual(['list', []]);
    expect(range).toMatchObject({ afterCommit: commitOf(120), upToCommit: commitOf(123) });
  });

  test('a job on another release does not narrow the range', async () => {
    const describe = (job: string) => ({ version: job === 'azure' ? 'v1.31.2' : 'v1.33.0' });
    const [{ range }] = await told(
      inEachJob((job) => ({ list: hit(job, 121) }), ['gce', 'azure']),
      { describe }
    );
    expect(range.good.version).toBe(range.bad.version);
  });

  test.each([
    ['a week apart', 142],
    ['eight hours apart, where a run came between them', 122],
  ])('two causes %s stay two', async (_, second) => {
    const incidents = await told(
      inEachJob((job) => ({ list: hit(job, 121, 160, 55), get: hit(job, second, 130, 55) }))
    );
    expect(incidents.map(({ members, range }) => [members.map(({ labels }) => labels.Name), range.upToCommit])).toEqual(
      [
        [['list', 'list', 'list'], commitOf(121)],
        [['get', 'get', 'get'], commitOf(second)],
      ]
    );
  });

  test.each([
    ['different things move', { gce: { list: hit('gce', 121) }, aws: { get: hit('aws', 121) } }],
    ['one thing moves opposite ways', { gce: { list: hit('gce', 121) }, aws: { list: hit('aws', 121, 60) } }],
  ])('two jobs stay apart where %s on one day', async (_, jobs) => {
    expect((await told(jobs)).map((incident) => incident.jobs.length)).toEqual([1, 1]);
  });

  test('a step that the first job confirms only later joins its incident then', async () => {
    const faintly = hit('aws', 121, 104);
    const incidents = await told({
      aws: { list: hit('aws', 121), get: faintly },
      gce: { list: hit('gce', 121), get: hit('gce', 121) },
    });
    expect(incidents.map(({ members }) => members.length)).toEqual([4]);
  });

  test('a series that appears with a change is of its incident', async () => {
    const born = hit('gce', 121).map((value, day) => (day > 40 ? value : null));
    const [{ members }, ...others] = await told({ gce: { list: hit('gce', 121), born } });
    expect([members, others]).toMatchObject([[{ shape: 'step' }, { kind: 'appeared' }], []]);
  });

  test('a step during a drift is another incident', async () => {
    const creep = withNoise([...plateaus([100, 30]), ...ramp(100, 140, 60)], 1, 1);
    expect(await titles({ gce: { creep, list: hit('gce', 180, 200, 90) } })).toEqual([
      'list latency in gce',
      'creep latency drifted in gce',
    ]);
  });

  test('a drift dates from where it began, and is not blamed on what changed on the way', async () => {
    const creep = withNoise([...plateaus([100, 30]), ...ramp(100, 160, 60)], 1, 1);
    const describe = (_: string, day: number) => ({ metadata: { image: day < 60 ? 'old' : 'new' } });
    const [{ since, differences }] = await told({ gce: { creep } }, { describe });
    expect(Math.abs(since - startOf(30))).toBeLessThan(startOf(5) - startOf(0));
    expect(differences).toEqual([]);
  });

  test.each([
    [5, ['open']],
    [25, ['open', 'recovered']],
  ])('a cause that is back after %i good runs gives %j', async (pause, statuses) => {
    const list = history(1, [100, 40], [140, 8], [100, pause], [140, 6]);
    expect((await told({ gce: { list } })).map(({ status }) => status)).toEqual(statuses);
  });
});

describe('titles', () => {
  test('say what moved, how far and where', async () => {
    const call = (Scope: string, day: number): Parameters<typeof perfData>[0] => {
      const level = wobble(day) * (day < 30 ? 1 : 1.4);
      return [
        { Verb: 'LIST', Resource: 'configmaps', Scope },
        { Perc50: 50 * level, Perc99: 900 * level },
      ];
    };
    const artifactsOf = (day: number) => ({
      APIResponsivenessPrometheus_load: perfData(call('cluster', day), call('namespace', day)),
    });
    const trees = ['a', 'b', 'c'].map((job) => builds(40, (day) => ({ job, artifacts: artifactsOf(day) })));
    const { engine } = await engineOver(Object.assign({}, ...trees));
    const { incidents } = await findIncidents(engine, queryFor({ jobs: [] }), {});
    expect(incidents.map(({ title, members }) => [title, members.length])).toEqual([
      [expect.stringMatching(/^LIST configmaps latency p99 90\d ms → 1.2\d s \(\+(38|39|40|41)%\) in 3 jobs$/), 12],
    ]);
  });

  test("leave out kube-burner's boilerplate, and name a number's label", async () => {
    const quantiles = (day: number) => [
      {
        ...{ metricName: 'podLatencyQuantilesMeasurement', jobName: 'density', quantileName: 'Ready' },
        P99: wobble(day) * (day < 30 ? 1000 : 2000),
      },
    ];
    const files = builds(35, () => ({ metadata: { workers: 24 } }));
    for (let day = 0; day < 35; day++) {
      files[`load/${idOf(day)}/artifacts/podLatencyQuantilesMeasurement-density.json`] = JSON.stringify(quantiles(day));
    }
    const { engine } = await engineOver(files, { splitBy: ['workers'] });
    const [{ title }] = (await findIncidents(engine, queryFor(), {})).incidents;
    expect(title).toMatch(/^pod latency Ready workers=24 p99 1 s → 2 s \(\+\d+%\) in load$/);
  });

  test('lead with the largest mover, and count the rest', async () => {
    expect(await titles(oneCause)).toEqual(['list latency and 1 more in 3 jobs']);
  });
});

describe('order', () => {
  const jobs = {
    gce: {
      better: hit('gce', 60, 20),
      back: history(1, [100, 25], [400, 6], [100, 19]),
      small: hit('gce', 105, 115),
      large: hit('gce', 120, 200),
    },
  };
  const names = async (scene?: Scene) => (await titles(jobs, scene)).map((title) => title.split(' ')[0]);

  test('is by harm: larger regressions, then improvements, then what has recovered', async () => {
    expect(await names()).toEqual(['large', 'small', 'better', 'back']);
  });

  test('puts an SLO at risk first', async () => {
    const settings = { slos: [{ name: 'tight', metrics: 'Latency', where: ['Name=small'], limit: 125 }] };
    expect((await names({ settings }))[0]).toBe('small');
    expect((await told(jobs, { settings })).map(({ sloAtRisk }) => sloAtRisk).filter(Boolean)).toEqual(['tight']);
  });

  test('puts a throughput that fell to nothing before a latency that tripled', async () => {
    const { engine } = await engineOver(
      builds(45, (day) => ({
        artifacts: {
          Work_load: perfData(
            [{ Name: 'wait' }, { Perc99: wobble(day) * (day < 20 ? 100 : 300) }],
            [{ Name: 'pods' }, { Average: day < 35 ? 100 * wobble(day) : 0 }, 'pods/s']
          ),
        },
      }))
    );
    const { incidents } = await findIncidents(engine, queryFor(), {});
    expect(incidents.map(({ title }) => title)).toEqual([
      'pods throughput avg 100 pods/s → 0 pods/s (-100%) in load',
      expect.stringContaining('wait'),
    ]);
  });
});

describe('differences', () => {
  const withMetadata = (metadataOf: (day: number) => Record<string, string>): Scene => ({
    describe: (job, day) => ({ metadata: job === 'aws' ? metadataOf(day) : {} }),
  });
  const image = (day: number) => ({ image: day < 40 ? 'cos-113' : 'cos-117' });
  const onlyAws = inEachJob((job) => ({ startup: hit(job, job === 'aws' ? 121 : 999) }));

  test('name a new node image, and not what differs in every run or with the commit', async () => {
    const scene = withMetadata((day) => ({
      ...image(day),
      cluster: `e2e-${day}`,
      build: `v1.33.0-${commitOf(slotOf('aws', day))}`,
      zone: 'us-east-1a',
    }));
    const [incident] = await told(onlyAws, scene);
    expect(incident.differences).toEqual([{ job: 'aws', key: 'image', before: 'cos-113', after: 'cos-117' }]);
    expect(suspectsOf(incident)[0]).toBe('image cos-113 → cos-117 in aws');
  });

  test('name each of two flags that flipped alike, and a version once', async () => {
    const scene = withMetadata((day) => {
      const [flag, version] = day < 40 ? ['false', '3.5.1'] : ['true', '3.6.0'];
      return { cache: flag, compression: flag, etcd: version, etcdVersion: version };
    });
    const [{ differences }] = await told(onlyAws, scene);
    expect(differences.map(({ key }) => key.slice(0, 4))).toEqual(['cach', 'comp', 'etcd']);
  });

  test("keep what one job's new image did apart from a commit that hit every job that day", async () => {
    const jobs = inEachJob((job) => ({ ...onlyAws[job], list: hit(job, 120, 160) }));
    expect(await titles(jobs, withMetadata(image))).toEqual(['list latency in 3 jobs', 'startup latency in aws']);
  });
});

describe('an id', () => {
  const until = (days: number, jobs?: string[]) => inEachJob((job) => ({ list: hit(job, 121, 140, days) }), jobs);

  test('stays as runs come, jobs join and the window changes', async () => {
    const [{ id, jobs }] = await told(until(43, ['aws']));
    expect(jobs).toEqual(['aws']);
    const later = [
      await told(until(44)),
      await told(until(90)),
      await told(until(50), { query: { runs: { last: 9 } } }),
    ];
    expect(later).toMatchObject(Array(3).fill([{ id, jobs: ['aws', 'azure', 'gce'] }]));
  });

  test('stays when a slow job, whose run began earlier, joins later', async () => {
    const describe = (job: string, day: number) => ({
      end: startOf(slotOf(job, day) / 3 + (job === 'aws' ? 0.6 : 0.1)),
    });
    const [{ id }] = await told(until(43, ['azure']), { describe });
    expect(await told(until(43, ['aws', 'azure']), { describe })).toMatchObject([{ id, jobs: ['aws', 'azure'] }]);
  });

  test('that one job printed finds the whole incident, even before the window', async () => {
    const [{ id }] = await told(until(90), { query: { jobs: ['gce'] } });
    const [{ jobs }] = await told(until(90), { query: { runs: { last: 5 } }, choice: { id } });
    expect(jobs).toHaveLength(3);
  });

  test('is found however old it is', async () => {
    const [{ id }] = await told(until(50, ['aws']));
    expect(await told(until(600, ['aws']), { query: { runs: { last: 100 } }, choice: { id } })).toMatchObject([{ id }]);
  });

  test('that is unknown is refused, with those that there are', async () => {
    const [{ id }] = await told(until(50));
    await expect(told(until(50), { choice: { id: 'nope' } })).rejects.toThrow(`There are: ${id}`);
  });
});

test.each([
  [2, ['perhaps #1 Tidy up', 'perhaps #2 Tidy up']],
  [9, []],
])('of %d commits that nothing points to, a message names %j', (count, named) => {
  const commits = Array.from({ length: count }, (_, at) => ({
    commit: commitOf(at),
    pr: at + 1,
    title: 'Tidy up',
    paths: [],
    diff: '',
  }));
  expect(suspectsOf({ differences: [], candidates: rankCommits(commits, []) }).sort()).toEqual(named);
});
