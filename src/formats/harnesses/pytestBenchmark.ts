/** pytest-benchmark's `--benchmark-json`, and what it saves in `.benchmarks`. A test's name holds its parameters. */
import { field, keyIn, listOf, textOf } from '../fields';
import type { Format } from '../format';
import { labelsOf, reportedNumber } from '../items';
import { tablesOfRows } from '../plain/rows';
import { timeOf } from '../times';

export const pytestBenchmark: Format = ({ json }, report) => {
  const benchmarks = listOf(field(json, 'benchmarks')).filter(
    (each) => keyIn(each, 'fullname') && keyIn(each, 'stats')
  );
  if (benchmarks.length === 0 && !(keyIn(json, 'benchmarks') && keyIn(json, 'machine_info'))) {
    return undefined;
  }
  const rows = benchmarks.map((benchmark) => {
    const name = textOf(field(benchmark, 'fullname'));
    const value = reportedNumber(field(field(benchmark, 'stats'), 'median'), name, report);
    return { name, stat: 'p50', unit: 's', value };
  });
  const [machine, commit] = [field(json, 'machine_info'), field(json, 'commit_info')];
  // Outside a checkout the id is a word, such as `unversioned`.
  const [id] = /^[\da-f]{7,64}$/.exec(textOf(field(commit, 'id'))) ?? [];
  const metadata = labelsOf({
    ...Object.fromEntries(['node', 'machine', 'python_version'].map((key) => [key, field(machine, key)])),
    cpu: field(field(machine, 'cpu'), 'brand_raw'),
    branch: id && field(commit, 'branch'),
  });
  const run = { start: timeOf(field(json, 'datetime')), commit: id, metadata };
  return { metric: 'pytest', tables: tablesOfRows(rows), run };
};
