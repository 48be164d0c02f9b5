// npm run bench:profiles -- DIR [TRIALS]
// DIR holds real pprof files, in any folders. The first part needs Go on the PATH.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { filesUnder } from '../../corpus/filesUnder';
import { printRows } from '../printRows';
import { agreementRows } from './agreement';
import { costRows } from './cost';
import { plantedRows } from './planted';

const [given, trials = '100'] = process.argv.slice(2);
if (given === undefined) {
  console.error('Usage: npm run bench:profiles -- DIR [TRIALS]');
  process.exit(2);
}
const dir = resolve(process.env.INIT_CWD ?? '.', given);
const isGzip = (path: string) => readFileSync(path)[0] === 0x1f;
const paths = filesUnder(dir)
  .map((path) => join(dir, path))
  .filter((path) => path.endsWith('.pprof') && isGzip(path));

printRows(await agreementRows(paths));
printRows(costRows(paths));
printRows(
  plantedRows(
    paths.filter((path) => /cpu/i.test(path)),
    Number(trials)
  )
);
