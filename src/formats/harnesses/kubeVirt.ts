/** KubeVirt's `results.json`, as its ci-performance-benchmarks repository publishes it: an audit for each test. */
import { formatNumber } from '../../model/formatNumbers';
import { limitKeyOf } from '../../model/run';
import { statName } from '../../model/statName';
import type { Quantity } from '../../model/table';
import { entriesOf, field, keyIn, textOf } from '../fields';
import type { Format } from '../format';
import { reportedNumber, tablesOf, type Item } from '../items';

const CREATED = 'JobDirCreationTime';

/** An audit states no units. The first pattern that fits a measure's name gives it one. */
const QUANTITIES: Array<[RegExp, Omit<Quantity, 'stat'>]> = [
  // How many machines were in a phase at the end, which follows the test's size.
  [/-phase-count$/, { unit: 'count' }],
  // Calls to the API server, by verb and resource.
  [/-count$/, { unit: 'count', better: 'lower' }],
  [/Seconds|Latency/, { unit: 's', better: 'lower' }],
  // Its values are whole pages when taken as MiB.
  [/InMB$/, { unit: 'MiB', better: 'lower' }],
  [/CPUUsage$/, { unit: 'cores', better: 'lower' }],
  [/AddRate$/, { unit: '1/s', better: 'lower' }],
  [/Depth$/, { unit: 'count', better: 'lower' }],
];

export const kubeVirt: Format = ({ json }, report) => {
  if (!keyIn(json, CREATED)) {
    return undefined;
  }
  const all = entriesOf(json).flatMap(([Test, audit]) =>
    entriesOf(field(audit, 'Values')).map(([Name, measured]) => ({ labels: { Test, Name }, measured }))
  );
  const items = all.map(({ labels, measured }): Item => ({
    labels,
    measures: [{ ...quantityOf(labels.Name), value: reportedNumber(field(measured, 'value'), labels.Name, report) }],
  }));
  const limits = all.flatMap(({ labels, measured }) => {
    const limit = field(field(measured, 'thresholdResult'), 'thresholdValue');
    return typeof limit === 'number' ? [[limitKeyOf(labels), formatNumber(limit)]] : [];
  });
  // This is when the results were collected, and stands in for a build id that tells no time. Go's zero time is none.
  const start = Date.parse(textOf(field(json, CREATED)));
  return {
    metric: 'KubeVirt',
    tables: tablesOf(items),
    run: { start: start > 0 ? start : undefined, isWhole: start > 0, metadata: Object.fromEntries(limits) },
  };
};

function quantityOf(name: string): Quantity {
  const [stat = 'value'] = /^(?:avg|min|max)(?=[A-Z])|P\d\d(?!\d)/.exec(name) ?? [];
  return { stat: statName(stat), unit: '', ...QUANTITIES.find(([pattern]) => pattern.test(name))?.[1] };
}
