// npm run bench:profiles -- DIR [PART [TRIALS]]
// DIR holds real pprof files, in any folders. The part `pprof` needs Go on the PATH.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { filesUnder } from '../../corpus/filesUnder';
import { printRows } from '../printRows';
import { agreementRows } from './agreement';
import { costRows } from './cost';
import { plantedRows } from './planted';

const [given, part = 'all', trials = '100'] = process.argv.slice(2);
if (given === undefined || !['all', 'pprof', 'cost', 'planted', 'rules'].includes(part)) {
  console.error('Usage: npm run bench:profiles -- DIR [pprof | cost | planted | rules [TRIALS]]');
  process.exit(2);
}
const dir = resolve(process.env.INIT_CWD ?? '.', given);
const isGzip = (path: string) => readFileSync(path)[0] === 0x1f;
const paths = filesUnder(dir)
  .map((path) => join(dir, path))
  .filter((path) => path.endsWith('.pprof') && isGzip(path));

if (['all', 'pprof'].includes(part)) {
  printRows(await agreementRows(paths));
}
if (['all', 'cost'].includes(part)) {
  printRows(costRows(paths));
}
if (['all', 'planted', 'rules'].includes(part)) {
  const ofCpu = paths.filter((path) => /cpu/i.test(path));
  printRows(plantedRows(ofCpu, Number(trials), part === 'rules'));
}
