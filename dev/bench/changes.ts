// npm run bench:changes -- DIR
// Measures the statistics. DIR holds labelled series, benchstat's answers, score.mjs and noise.mjs.
import { alertRows } from './changesAlerts';
import { checkRows } from './changesCheck';
import { compareRows } from './changesCompare';
import { detectorRows } from './changesDetector';
import { openReference } from './changesReference';
import { printRows } from './printRows';

const [directory] = process.argv.slice(2);
if (!directory) {
  console.error('Usage: npm run bench:changes -- DIR');
  process.exit(2);
}

const reference = await openReference(directory);
const comparison = compareRows(reference);
printRows([...detectorRows(reference), ...alertRows(reference), ...checkRows(), ...comparison.rows]);
comparison.mismatches.forEach((mismatch) => console.error(mismatch));
process.exitCode = comparison.mismatches.length > 0 ? 1 : 0;
