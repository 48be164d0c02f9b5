/**
 * Checks the readers and the engine against real results: npm run check:corpus -- DIR
 *
 * DIR/logs is a Prow tree, DIR/perfdash/<job>/<Category>/<Name>.json are perf-dash's replies for it, and DIR/loose
 * holds result files and their neighbours as people keep them.
 */
import { join } from 'node:path';
import { checkLooseFiles } from './checkLooseFiles';
import { checkPerfDashNumbers } from './checkPerfDashNumbers';
import type { Tally } from './tally';

const FAILURES_SHOWN = 20;

function print(title: string, { outcomes, failures }: Tally): void {
  console.log(title);
  for (const [outcome, count] of [...outcomes].sort(([, a], [, b]) => b - a)) {
    console.log(`${String(count).padStart(8)}  ${outcome}`);
  }
  console.log(`${String(failures.length).padStart(8)}  failed`);
  failures.slice(0, FAILURES_SHOWN).forEach((failure) => console.log(`          ${failure}`));
  if (failures.length > 0 || outcomes.size === 0) {
    process.exitCode = 1;
  }
}

const [dir] = process.argv.slice(2);
if (dir === undefined) {
  console.error('Usage: npm run check:corpus -- DIR');
  process.exit(2);
}
print("perf-dash's numbers", await checkPerfDashNumbers(join(dir, 'logs'), join(dir, 'perfdash')));
print('Loose files', await checkLooseFiles(join(dir, 'loose')));
