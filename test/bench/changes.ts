// npm run bench:changes -- DIR
// Measures the statistics. DIR holds labelled series, benchstat's answers, score.mjs and noise.mjs.
import { alertRows } from './changesAlerts';
import { compareRows } from './changesCompare';
import { detectorRows } from './changesDetector';
import { openReference, type Row } from './changesReference';

const [directory] = process.argv.slice(2);
if (!directory) {
  console.error('Usage: npm run bench:changes -- DIR');
  process.exit(2);
}

function against(limit: number | undefined, { value, wanted }: Row): string {
  if (limit === undefined) {
    return '';
  }
  const met = wanted === 'at least' ? value >= limit : value <= limit;
  return `${wanted} ${limit}: ${met ? 'met' : 'MISSED'}`;
}

const reference = await openReference(directory);
const comparison = compareRows(reference);
const rows = [...detectorRows(reference), ...alertRows(reference), ...comparison.rows];
const nameWidth = Math.max(...rows.map((row) => row.name.length));
const print = (name: string, result: string, must: string, goal: string) =>
  console.log([name.padEnd(nameWidth), result.padStart(7), must.padEnd(22), goal].join('  ').trimEnd());
print('Measure', 'Result', 'Must', 'Goal');
for (const row of rows) {
  print(row.name, String(Number(row.value.toPrecision(3))), against(row.must, row), against(row.goal, row));
}
comparison.mismatches.forEach((mismatch) => console.error(mismatch));
process.exitCode = comparison.mismatches.length > 0 ? 1 : 0;
