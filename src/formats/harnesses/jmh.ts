/** JMH's `-rf json`. The mode is the stat, and only a throughput is better higher. */
import { field, keyIn, listOf, textOf } from '../fields';
import type { Format } from '../format';
import { labelsOf, reportedNumber } from '../items';
import { contentsOf } from '../plain/rows';

export const jmh: Format = ({ json }, report) => {
  const results = listOf(json).filter((result) => keyIn(result, 'benchmark') && keyIn(result, 'primaryMetric'));
  const rows = results.map((result) => {
    const [name, stat] = [textOf(field(result, 'benchmark')), textOf(field(result, 'mode'))];
    const primary = field(result, 'primaryMetric');
    return {
      name,
      stat,
      labels: labelsOf(field(result, 'params')),
      value: reportedNumber(field(primary, 'score'), name, report),
      unit: textOf(field(primary, 'scoreUnit')),
      better: stat === 'thrpt' ? ('higher' as const) : ('lower' as const),
    };
  });
  return rows.length > 0 ? contentsOf('JMH', rows) : undefined;
};
