/**
 * These synthetic files are never written again. `format-2` is an index with a sealed segment, pruned runs, an odd name and
 * summaries. `ceb1c33` has what that commit's `record`, `triage` and `index --triage` wrote, and what it answered.
 */
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';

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

test.each(['format-2', 'ceb1c33'])('%s still answers', (fixture) => expectAnswers(copyOf(fixture)));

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
