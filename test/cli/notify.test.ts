/** `notify`, from runs in a tree to a webhook on loopback. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { builds, commitOf, idOf, latency, perfData } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { freePort } from '../../dev/support/programs';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startTestServer, type TestServer } from '../../dev/support/testServer';
import { open } from '../../src';
import { levels, regressed, story } from '../alerting/stories';

const SECRET = 'T0KEN';
let server: TestServer;
let posts: Array<{ text: string; incident: { id: string; status: string }; authorization?: string }>;
let state: string;
let webhook: string;

beforeEach(async () => {
  posts = [];
  server = await startTestServer(async ({ pathname }, request) => {
    if (pathname.startsWith('/moved')) {
      return { status: 302, headers: { location: `/${SECRET}` }, body: pathname };
    }
    posts.push({ ...(await json(request)), authorization: request.headers.authorization });
    return { body: 'ok' };
  });
  [state, webhook] = [join(tempDir(), 'new', 'state.json'), `${server.url}/${SECRET}`];
});
afterEach(() => server.close());

const notify = (source: string, ...flags: string[]) =>
  perftrends(['notify', source, '--webhook', webhook, '--state', state, '--format', 'json', ...flags]);
const sent = async (source: string, ...flags: string[]) => JSON.parse((await notify(source, ...flags)).stdout).sent;

/** Gives the first line of each message that a run of `notify` sends after each of these histories. */
async function toldAfter(...histories: number[][]): Promise<string[][]> {
  const [source, told] = [tempDir(), []];
  for (const history of histories) {
    writeFiles(source, story(history));
    const count = (await sent(source)).length;
    told.push(posts.splice(0, count).map(({ text }) => text.replace(/ \d.*/s, '')));
  }
  expect(posts).toEqual([]);
  return told;
}
const [OPEN, RECOVERED] = ['*LIST latency p99', '*Recovered: LIST latency p99'];

test('one cause in two jobs is one message, with its levels, jobs, range, cause and links', async () => {
  const values = levels([30, 100], [5, 140]).map((value) => Math.round(value / 20) * 20);
  const runsOf = (job: string) =>
    builds(35, (day) => ({
      job,
      artifacts: latency(values[day]),
      metadata: { 'node-image': day < 30 ? 'os-1' : 'os-2' },
    }));
  const source = tempDir({ ...runsOf('aws'), ...runsOf('gce') });
  const config = join(tempDir({ 'config.yml': 'alerts: { grafanaUrl: "https://grafana.test" }' }), 'config.yml');
  const { incidents } = await perftrendsJson('incidents', source);
  const [{ id }] = incidents;
  expect(await sent(source, '--config', config)).toEqual([id]);
  expect(posts).toMatchObject([{ incident: incidents[0] }]);
  expect(posts[0].text.replace(/\?.*?\|/g, '|').split('\n')).toEqual([
    '*LIST latency p99 100 ms → 140 ms (+40%) in 2 jobs*',
    'Jobs: aws, gce',
    `Range: cccccccccc…cccccccccc, after run ${idOf(29)} of aws, up to run ${idOf(30)} of aws`,
    'Likeliest cause: node-image os-1 → os-2 in aws',
    '<https://grafana.test/d/perftrends-trends|Chart> · <https://grafana.test/d/perftrends-incident|Explanation> · ' +
      `<https://github.com/kubernetes/kubernetes/compare/${commitOf(29)}...${commitOf(30)}|Commits> · ${id}`,
  ]);
  expect(posts[0].text).toContain(`perftrends-incident?var-incident=${id}&`);
});

test('an incident is told once, then its recovery once, and a later step as a new one', async () => {
  const back = (runs: number, again = 0) => levels([30, 100], [8, 140], [runs, 100], [again, 140]);
  const histories = [levels([30, 100]), regressed(), regressed(), regressed(8), back(14), back(30), back(30, 5)];
  expect(await toldAfter(...histories)).toEqual([[], [OPEN], [], [], [RECOVERED], [], [OPEN]]);
});

test('a cause that flaps is told once', async () => {
  const flaps = levels([30, 100], [5, 140], [4, 100], [5, 140], [14, 100]);
  expect(await toldAfter(...[35, 39, 44, 58].map((runs) => flaps.slice(0, runs)))).toEqual([
    [OPEN],
    [],
    [],
    [RECOVERED],
  ]);
});

test('a first run tells no old history, but a later one tells what it missed during a long pause', async () => {
  const twoSteps = levels([30, 100], [40, 140], [40, 200]);
  expect(await toldAfter(twoSteps.slice(0, 70), twoSteps)).toEqual([[], [OPEN]]);
});

test('a job that joins sends nothing more', async () => {
  const source = tempDir(story(regressed(), 'gce'));
  expect(await sent(source)).toHaveLength(1);
  writeFiles(source, story(regressed(), 'aws'));
  expect(await sent(source)).toEqual([]);
});

test('an improvement and a decided incident send nothing', async () => {
  expect(await sent(tempDir(story(levels([30, 140], [5, 100]))))).toEqual([]);
  const [source, triage] = [tempDir(story(regressed())), join(tempDir(), 'triage.yml')];
  const [{ id }] = (await perftrendsJson('incidents', source)).incidents;
  await perftrendsJson('triage', source, id, '--as', 'known', '--triage', triage);
  expect([await sent(source, '--triage', triage), await sent(source)]).toEqual([[], [id]]);
});

test('a dry run shows the message, and neither sends nor remembers it', async () => {
  const { stdout } = await perftrends(['notify', tempDir(story(regressed())), '--state', state, '--dry-run']);
  expect([stdout, posts, existsSync(dirname(state))]).toEqual([expect.stringContaining(OPEN), [], false]);
});

test('labels ping nobody', async () => {
  const values = regressed();
  const artifactsOf = (day: number) => ({
    Latency_load: perfData([{ Verb: '<!channel> @here' }, { Perc99: values[day] }]),
  });
  await notify(tempDir(builds(35, (day) => ({ job: '<@U1>', artifacts: artifactsOf(day) }))));
  expect(posts[0].text).toContain('&lt;!channel&gt;');
  expect(posts[0].text).not.toMatch(/<[!@]|@\w/);
});

describe('a delivery that fails', () => {
  const source = tempDir(story(regressed()));

  it.each<[string, () => unknown, string]>([
    ['an error', () => server.inject(500), 'status 500'],
    ['a dropped connection', () => server.inject('drop'), 'not reached'],
    ['a redirect', () => (webhook = `${server.url}/moved/${SECRET}`), 'status 302'],
    [
      'a closed port',
      async () => (webhook = `http://a:${SECRET}@127.0.0.1:${await freePort()}/${SECRET}`),
      'ECONNREFUSED',
    ],
  ])('with %s names the cause but not the address, and is tried again', async (_, fail, cause) => {
    await fail();
    const { status, stdout, stderr } = await notify(source);
    expect([status, JSON.parse(stdout).sent, stdout + stderr]).toEqual([1, [], expect.stringContaining(cause)]);
    expect(stdout + stderr + readFileSync(state, 'utf8')).not.toMatch(/T0KEN|127\.0/);
    server.heal();
    webhook = server.url;
    expect([await sent(source), await sent(source)]).toEqual([[posts[0].incident.id], []]);
  });

  it('is tried again after its alert has aged out, and what was delivered beside it is not', async () => {
    const two = (runs: number) => ({
      ...story(levels([30, 100], [8 + runs, 140]), 'a'),
      ...story(levels([35, 9], [3 + runs, 20]), 'b'),
    });
    const root = tempDir(two(0));
    server.inject(429, { times: 1 });
    expect(await sent(root)).toHaveLength(1);
    writeFiles(root, two(30));
    expect(await sent(root)).toHaveLength(1);
    expect(new Set(posts.map(({ incident }) => incident.id)).size).toBe(2);
  });
});

test.each([[`--webhook=hooks.test/${SECRET}`], [`--webhok=http://127.0.0.1/${SECRET}`], ['--webhook=']])(
  '%s is wrong usage, and is not repeated',
  async (flag) => {
    const { status, stdout, stderr } = await perftrends(['notify', tempDir(story([1])), '--state', state, flag]);
    expect([status, stdout + stderr]).toEqual([2, expect.stringContaining('--webho')]);
    expect(stdout + stderr).not.toContain(SECRET);
  }
);

describe('the state file', () => {
  const source = tempDir(story(regressed()));

  it.each([
    ['{"version": 1, "told', 'It is not JSON'],
    ['{"version": 2, "toldUpTo": {}, "told": {}}', 'a later release'],
    ['{"name": "another file"}', 'version'],
  ])('%s is refused and left as it is, with nothing sent', async (text, cause) => {
    mkdirSync(dirname(state));
    writeFileSync(state, text);
    const { status, stderr } = await notify(source);
    expect([status, stderr, posts]).toEqual([1, expect.stringMatching(`state.json.*${cause}.*Restore it`), []]);
    expect([readFileSync(state, 'utf8'), readdirSync(dirname(state))]).toEqual([text, ['state.json']]);
  });

  it('stops a run that cannot write it before anything is sent', async () => {
    mkdirSync(`${state}.new`, { recursive: true });
    const { status, stderr } = await notify(source);
    expect([status, stderr, posts]).toEqual([1, expect.stringContaining('Cannot write'), []]);
  });

  it('keeps runs that overlap from both telling', async () => {
    const trends = await open(source);
    await Promise.allSettled([1, 2].map(() => trends.notify({ webhook, state })));
    expect(posts).toHaveLength(1);
  });
});

test('the library takes the address, with its password, from the environment', async () => {
  jest.replaceProperty(process, 'env', { PERFTRENDS_WEBHOOK: `${webhook.replace('//', '//me:p%40ss@')}\n` });
  const result = await (await open(tempDir(story(regressed())))).notify({ state }).finally(jest.restoreAllMocks);
  expect(result).toEqual({ sent: [posts[0].incident.id], failed: [], warnings: [] });
  expect(posts[0].authorization).toBe(`Basic ${btoa('me:p@ss')}`);
});
