/** `format-2` is a synthetic index with a sealed segment, pruned runs, an odd name and summaries. It is never written again. */
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';

const FIXTURE = join(__dirname, 'format-2');

async function expectAnswers(cwd: string) {
  for (const { command, answer } of JSON.parse(readFileSync(join(FIXTURE, 'answers.json'), 'utf8'))) {
    const { stdout } = await perftrends([...command.split(' '), '--format', 'json'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ ...answer, warnings: [] });
  }
}

test('an index of format 2 still answers', () => expectAnswers(FIXTURE));

test('its runs files still restore it', async () => {
  const cwd = tempDir();
  cpSync(FIXTURE, cwd, { recursive: true });
  rmSync(join(cwd, 'index/jobs/load/manifest.json'));
  rmSync(join(cwd, 'index/jobs/load/segments'), { recursive: true });
  expect((await perftrends(['index', tempDir(), 'index'], { cwd })).status).toBe(0);
  await expectAnswers(cwd);
});
