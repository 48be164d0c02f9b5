import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { filesIn } from './indexes';

const RELEASE = join(__dirname, '../compatibility/1.0.0');
const COMMANDS: string[] = JSON.parse(readFileSync(join(RELEASE, 'answers.json'), 'utf8')).map(
  ({ command }) => command
);

function copyOfRelease() {
  const cwd = tempDir();
  cpSync(RELEASE, cwd, { recursive: true });
  const run = async (command: string) => {
    const outcome = await perftrends([...command.split(' '), '--config', 'config.yml', '--format', 'json'], { cwd });
    expect(outcome).toMatchObject({ status: 0, stderr: '' });
    return JSON.parse(outcome.stdout);
  };
  return { cwd, run, answers: () => Promise.all(COMMANDS.map(run)) };
}

let before: unknown[];
beforeAll(async () => (before = await copyOfRelease().answers()));

test.each([
  ['whole', () => undefined],
  ['without its rollups', (cwd: string) => rmSync(join(cwd, 'index/jobs/load/rollups'), { recursive: true })],
])('an index of format 1, %s, gives the same answers after an upgrade with no source', async (_, damage) => {
  const { cwd, run, answers } = copyOfRelease();
  damage(cwd);
  expect((await run(`index ${tempDir()} index`)).jobs).toMatchObject([{ added: 0, rebuilt: 2 }]);

  expect(JSON.parse(readFileSync(join(cwd, 'index/jobs/load/manifest.json'), 'utf8')).version).toBe(2);
  expect(filesIn(cwd, '/run=')).toEqual([]);
  // Three metrics in two segments.
  expect(filesIn(cwd, '/raw/')).toHaveLength(6);
  expect(await answers()).toEqual(before);
  expect((await run(`index ${tempDir()} index`)).jobs).toMatchObject([{ rebuilt: 0 }]);
});

test('the runs of a format 1 index whose manifest is lost come back from its raw files', async () => {
  const { cwd, run } = copyOfRelease();
  const values = async () =>
    (await run('query index --job load --metric Latency_load')).series.map(({ points }) =>
      points.map(({ run: id, value }) => [id, value])
    );
  const had = await values();
  rmSync(join(cwd, 'index/jobs/load/manifest.json'));
  await run(`index ${tempDir()} index`);
  expect(await values()).toEqual(had);
});
