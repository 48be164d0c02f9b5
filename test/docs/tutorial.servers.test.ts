/** Types the tutorial into one shell. Only the ports and the rules' interval differ; the browser tests cover `npm start`. */
import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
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
  const page = readFileSync(TUTORIAL, 'utf8')
    .replaceAll(':8080', `:${await freePort()}`)
    .replaceAll(':9091', `:${await freePort()}`);
  const blocks = blocksOf(page).filter(({ script }) => !script.startsWith('npm start'));
  const script = [
    `shopt -s expand_aliases; trap 'kill $(jobs -p) 2> /dev/null || true' EXIT; exec 2>&1`,
    ...blocks.map((block) => `${block.script}echo '${NEXT}'`),
  ].join('\n');
  const { stdout } = await promisify(execFile)('bash', ['-ec', script], { cwd, timeout: 110_000 });

  const printed = stdout.split(`${NEXT}\n`);
  const wrong = blocks.flatMap(({ output = '' }, index) =>
    isShownBy(output, printed[index]) ? [] : [output, printed[index]]
  );
  expect([blocks.filter(({ output }) => output).length, wrong]).toEqual([4, []]);
});
