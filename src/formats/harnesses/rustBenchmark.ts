/** The `test NAME ... bench: 1,234 ns/iter (+/- 56)` of libtest, and of Criterion with `--output-format bencher`. */
import { excerpt, numberOf, textOf } from '../fields';
import type { Format } from '../format';
import { checkRowCount } from '../items';
import { contentsOf, type Row } from '../plain/rows';
import { linesOf } from '../textLines';

const TEST = /^\s*test\s(.{1,1000}?)\s\.\.\.(?:\s|$)/;
const RESULT = /\bbench:\s+(\S+)\s+(\S+\/iter)\b/;

export const rustBenchmark: Format = ({ json, text }, report) => {
  if (json !== undefined || !text.includes('bench:')) {
    return undefined;
  }
  const rows: Row[] = [];
  const failed: string[] = [];
  // Criterion prints the name before it measures, so its warnings can come between the name and the result.
  let name = '';
  for (const line of linesOf(text)) {
    name = textOf(TEST.exec(line)?.[1]) || name;
    const [, digits, unit] = RESULT.exec(line) ?? [];
    if (name && unit) {
      const value = numberOf(digits.replace(/,(?=\d{3}\b)/g, ''));
      checkRowCount(rows.push({ name, value, unit }));
      failed.push(...(Number.isNaN(value) ? [name] : []));
      name = '';
    } else if (name && line.endsWith('... FAILED')) {
      failed.push(name);
    }
  }
  if (rows.length === 0) {
    return undefined;
  }
  failed.forEach((each) => report(`${excerpt(each)} failed, or has no number.`));
  return contentsOf('RustBenchmark', rows);
};
