/** Google Benchmark's `--benchmark_out`. Repetitions are samples; where only aggregates were kept, one stands for them. */
import { groups } from 'd3-array';
import { excerpt, field, keyIn, listOf, textOf } from '../fields';
import type { Format } from '../format';
import { labelsOf, reportedNumber } from '../items';
import { tablesOfRows } from '../plain/rows';
import { timeOf } from '../times';

/** Before 1.5 only its name marked an aggregate. */
const AGGREGATE = /_(mean|median|stddev|cv|BigO|RMS)$/;

export const googleBenchmark: Format = ({ json }, report) => {
  const benchmarks = listOf(field(json, 'benchmarks'));
  if (!benchmarks.some((entry) => keyIn(entry, 'real_time') && keyIn(entry, 'cpu_time'))) {
    return undefined;
  }
  const text = (entry: unknown, key: string) => textOf(field(entry, key));
  const nameOf = (entry: unknown) => text(entry, 'run_name') || text(entry, 'name').replace(AGGREGATE, '');
  const aggregateOf = (entry: unknown) =>
    keyIn(entry, 'run_type') ? text(entry, 'aggregate_name') : (AGGREGATE.exec(text(entry, 'name'))?.[1] ?? '');

  const rows = groups(benchmarks, nameOf).flatMap(([name, entries]) => {
    const failed = entries.find((entry) => text(entry, 'error_occurred') === 'true');
    if (failed) {
      report(`${excerpt(name)} failed: ${excerpt(text(failed, 'error_message'))}.`);
    }
    const timed = entries.filter((entry) => ![text(entry, 'error_occurred'), text(entry, 'skipped')].includes('true'));
    const kind = ['', 'median', 'mean'].find((wanted) => timed.some((entry) => aggregateOf(entry) === wanted));
    return timed
      .filter((entry) => aggregateOf(entry) === kind)
      .flatMap((entry) =>
        ['real', 'cpu'].map((stat) => {
          const value = reportedNumber(field(entry, `${stat}_time`), name, report);
          return { name, stat, value, unit: text(entry, 'time_unit') || 'ns' };
        })
      );
  });
  const context = field(json, 'context');
  const facts = ['host_name', 'num_cpus', 'library_build_type'].map((key) => [key, field(context, key)]);
  const run = { start: timeOf(field(context, 'date')), metadata: labelsOf(Object.fromEntries(facts)) };
  return { metric: 'GoogleBenchmark', tables: tablesOfRows(rows), run };
};
