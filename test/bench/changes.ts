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
console.table(
  Object.fromEntries(
    rows.map((row) => [
      row.name,
      { result: Number(row.value.toPrecision(3)), must: against(row.must, row), goal: against(row.goal, row) },
    ])
  )
);
comparison.mismatches.forEach((mismatch) => console.error(mismatch));
process.exitCode = comparison.mismatches.length > 0 ? 1 : 0;
