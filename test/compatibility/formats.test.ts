/**
 * These synthetic files are never written again. `format-2` is an index with a sealed segment, pruned runs, an odd name and
 * summaries. `ceb1c33` has what that commit's `record`, `triage` and `index --triage` wrote, and what it answered.
 * `4282a99` has what is new since: the state of `notify`, the dashboards' queries, a decision on the past, and an index
 * with profiles, candidates, a late run, two runs of one id, and pruned runs under changed naming rules.
 */
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { startTestServer, type TestServer } from '../../dev/support/testServer';
import { migrateQuery } from '../../src/model/query';
import { readDecisions } from '../../src/node/triageFile';

function copyOf(fixture: string) {
  const cwd = tempDir();
  cpSync(join(__dirname, fixture), cwd, { recursive: true });
  return cwd;
}

async function run(command: string, cwd: string) {
  const { status, stdout } = await perftrends([...command.split(' '), '--format', 'json'], { cwd });
  expect(status).toBe(0);
  return JSON.parse(stdout);
}

async function expectAnswers(cwd: string) {
  for (const { command, answer } of JSON.parse(readFileSync(join(cwd, 'answers.json'), 'utf8'))) {
    expect(await run(command, cwd)).toMatchObject({ ...answer, warnings: [] });
  }
}

test.each(['format-2', 'ceb1c33', '4282a99'])('%s still answers', (fixture) => expectAnswers(copyOf(fixture)));

test('the runs files of format 2 still restore it', async () => {
  const cwd = copyOf('format-2');
  rmSync(join(cwd, 'index/jobs/load/manifest.json'));
  rmSync(join(cwd, 'index/jobs/load/segments'), { recursive: true });
  await run(`index ${tempDir()} index`, cwd);
  await expectAnswers(cwd);
});

describe('decisions on ids that have no suffix', () => {
  const DECIDED = [
    { id: '20260613-1200-db74c4cd', status: 'accepted', note: 'Login checks a second factor now.' },
    { id: '20260619-1200-8d7511e5', status: 'ignored' },
    { id: '20260625-1200-19bcf4f1', status: 'known', link: 'https://example.com/issues/7' },
  ];
  async function incidents(args: string, cwd: string) {
    const answer = await run(`incidents ${args}`, cwd);
    return answer.incidents.sort((a, b) => a.id.localeCompare(b.id));
  }

  test('keep their force in a triage file, also where it has only ids and statuses', async () => {
    const cwd = copyOf('ceb1c33');
    expect(await incidents('recorded', cwd)).toMatchObject(DECIDED.map(() => ({ status: 'open' })));
    expect(await incidents('recorded --triage triage.yml', cwd)).toMatchObject(DECIDED);
    const decisions = DECIDED.map(({ id, status }) => ({ id, status }));
    writeFileSync(join(cwd, 'typed.yml'), JSON.stringify({ decisions }));
    expect(await incidents('recorded --triage typed.yml', cwd)).toMatchObject(decisions);
  });

  test('keep it in an index, before and after a pass, which adds and loses no run', async () => {
    const cwd = copyOf('ceb1c33');
    expect(await incidents('index', cwd)).toMatchObject(DECIDED);
    expect((await run('index recorded index', cwd)).jobs).toMatchObject([
      { runs: 16, added: 0 },
      { runs: 28, added: 0 },
    ]);
    expect(await incidents('index', cwd)).toMatchObject(DECIDED);
    await expectAnswers(cwd);
  });

  test('are replaced by a new decision on the same id', async () => {
    const cwd = copyOf('ceb1c33');
    await run(`triage recorded ${DECIDED[2].id} --as open --triage triage.yml`, cwd);
    const statuses = (await incidents('recorded --triage triage.yml', cwd)).map(({ status }) => status);
    expect(statuses).toEqual(['accepted', 'ignored', 'open']);
  });
});

describe('of 4282a99', () => {
  const saved = (name: string) => JSON.parse(readFileSync(join(__dirname, '4282a99', name), 'utf8'));

  test('the saved queries open whole', () => {
    const queries = saved('queries.json');
    expect(queries.length).toBeGreaterThan(20);
    for (const { schemaVersion, ...fields } of queries) {
      expect(migrateQuery({ schemaVersion, ...fields })).toMatchObject(fields);
    }
  });

  test('the triage file opens whole', async () => {
    const { decisions } = saved('index/decisions.json');
    expect(decisions).toHaveLength(2);
    expect(await readDecisions(join(__dirname, '4282a99/triage.yml'))).toMatchObject(decisions);
  });

  test('a pass without the clone keeps all that the source has lost', async () => {
    const cwd = copyOf('4282a99');
    await run('index recorded index --config config.yml --verify', cwd);
    await expectAnswers(cwd);
  });

  test('the earlier naming rules restore the series of pruned runs', async () => {
    const cwd = copyOf('4282a99');
    writeFileSync(join(cwd, 'earlier.yml'), "namingRules: [{ name: colours, pattern: 'red[0-9]' }]");
    await run('index recorded index --config earlier.yml', cwd);
    const selection = '--job pods --metric ResourceUsageSummary_load --where Resource=memory --across mean';
    const { series } = await run(`query index ${selection} --config earlier.yml`, cwd);
    expect(series.map(({ points }) => points.map(({ value }) => value)).sort()).toEqual([
      [150, 151, 152],
      [400, 401, 402],
    ]);
  });

  // In its history, login got slower long before the first run of `notify`. It has told of search and its recovery, and of checkout.
  describe('the state of notify', () => {
    let server: TestServer;
    let posts: string[];
    beforeEach(async () => {
      posts = [];
      server = await startTestServer(async (_, request) => {
        posts.push((await json(request)).text.replace(/ latency.*/s, ''));
        return { body: 'ok' };
      });
    });
    afterEach(() => server.close());
    const notify = (cwd: string) => run(`notify history.csv --state told.json --webhook ${server.url}`, cwd);

    function addRuns(cwd: string, days: number, levelsOn: (day: number) => Record<string, number>) {
      for (let day = 0; day < days; day++) {
        const date = new Date(Date.UTC(2026, 5, 4 + day)).toISOString().slice(0, 10);
        const levels = Object.entries({ login: 150, search: 400, cart: 300, checkout: 90, ...levelsOn(day) });
        const rows = levels.map(([name, level]) => `${date},${name},${level + (day % 3)}\n`);
        appendFileSync(join(cwd, 'history.csv'), rows.join(''));
      }
    }

    test('has nothing sent twice, and loses nothing', async () => {
      const cwd = copyOf('4282a99');
      await notify(cwd);
      expect(posts).toEqual([]);
      expect(JSON.parse(readFileSync(join(cwd, 'told.json'), 'utf8'))).toMatchObject(saved('told.json'));
      rmSync(join(cwd, 'told.json'));
      await notify(cwd);
      expect(posts).toEqual(['*checkout']);
    });

    test('has the recovery of what it told sent, and what was missed since its last run', async () => {
      const cwd = copyOf('4282a99');
      addRuns(cwd, 45, (day) => ({ cart: 200, checkout: 50, login: day < 10 ? 150 : 250 }));
      await notify(cwd);
      await notify(cwd);
      expect(posts.sort()).toEqual(['*Recovered: checkout', '*login']);
    });
  });
});
