/** Types the tutorial into one shell. Only the ports and the rules' interval differ, and what `npm` would do is done here or in the browser tests. */
import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { writeDemoRepository } from '../../dev/demo/demoHistory';
import { writeDemo } from '../../dev/demo/writeDemo';
import { PROMETHEUS_RULES_PATH } from '../../dev/rules/alertRules';
import { freePort } from '../../dev/support/programs';
import { tempDir } from '../../dev/support/tempDir';
import { blocksOf, isShownBy, TUTORIAL } from '../support/docExamples';

const NEXT = '--- next block ---';

test('the tutorial prints what it shows, from the first run to a silenced alert', async () => {
  const cwd = tempDir({
    [PROMETHEUS_RULES_PATH]: readFileSync(PROMETHEUS_RULES_PATH, 'utf8').replace('interval: 1m', 'interval: 1s'),
  });
  symlinkSync(resolve('lib'), join(cwd, 'lib'));
  await writeDemo(join(cwd, 'demo'));
  await writeDemoRepository(join(cwd, 'demo-repo'));
  const page = readFileSync(TUTORIAL, 'utf8')
    .replaceAll(':8080', `:${await freePort()}`)
    .replaceAll(':9091', `:${await freePort()}`);
  const blocks = blocksOf(page.replace(/^npm .*/gm, ':'));
  const script = [
    `shopt -s expand_aliases; trap 'kill $(jobs -p) 2> /dev/null || true' EXIT; exec 2>&1`,
    ...blocks.map((block) => `${block.script}echo '${NEXT}'`),
  ].join('\n');
  const { stdout } = await promisify(execFile)('bash', ['-ec', script], { cwd, timeout: 110_000 });

  const printed = stdout.split(`${NEXT}\n`);
  const wrong = blocks.flatMap(({ output = '' }, index) =>
    isShownBy(output, printed[index]) ? [] : [output, printed[index]]
  );
  expect([blocks.filter(({ output }) => output).length, wrong]).toEqual([7, []]);
});
