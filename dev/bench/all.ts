// npm run bench [-- TREE]
// Measures the index on a Prow tree. Without one, it writes the reference workload, which lies beside the repository.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tempDir } from '../support/tempDir';
import { chartQuery, chartRows } from './index/chart';
import { checkCostRows } from './index/check';
import { fleetRows, longAnswerRows, smallArtifactRows } from './index/fleet';
import { freezeRows } from './index/freeze';
import { indexingRows } from './index/indexing';
import { plumbingRows } from './index/plumbing';
import { scalingRows } from './index/scaling';
import { verdictCostRows } from './index/verdicts';
import { printRows } from './printRows';

const WORKLOAD = '../shared/tools/make-bucket.mjs';

function findTree(given: string | undefined): string {
  const root = given === undefined ? tempDir() : resolve(process.env.INIT_CWD ?? '.', given);
  if (!existsSync(given === undefined ? WORKLOAD : root)) {
    console.error(`Usage: npm run bench -- TREE, a folder of Prow jobs. There is no ${given ?? WORKLOAD}.`);
    process.exit(2);
  }
  if (given === undefined) {
    execFileSync(process.execPath, [WORKLOAD, root]);
  }
  return existsSync(join(root, 'logs')) ? join(root, 'logs') : root;
}

const tree = findTree(process.argv[2]);
const index = tempDir();
printRows(indexingRows(tree, index));
const query = await chartQuery(index);
printRows(await chartRows(index, query));
printRows(await plumbingRows(tree));
printRows(smallArtifactRows());
printRows(await fleetRows());
printRows(longAnswerRows());
printRows(scalingRows());
printRows(checkCostRows());
printRows(verdictCostRows());
printRows(await freezeRows(tree, query));
