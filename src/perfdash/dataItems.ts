/** Our series in the units and spellings of perf-dash's `/buildsdata`. It undoes what `chartItems` does. */
import { groups } from 'd3-array';
import { POD_NAME, type Labels } from '../model/labels';
import type { SeriesId } from '../model/series';
import { MIB } from '../model/units';
import { etcdHistogramOf } from '../model/perfDashNames';

export interface DataItem {
  data: Record<string, number>;
  unit: string;
  labels?: Labels;
}

/** One series' value in one run. */
export interface Measured extends SeriesId {
  metric: string;
  value: number;
}

const UNITS = new Map([
  ['pods/s', '1/s'],
  ['count', ''],
]);
const STATS = new Map([
  ['avg', 'Average'],
  ['max', 'Max'],
  ['min', 'Min'],
  ['Count', 'RequestCount'],
]);

/** One build's items of a chart. */
export function dataItems(chart: string, values: Measured[]): DataItem[] {
  const spelled = values.map((each) => inTermsOf(chart, each));
  return groups(spelled, ({ labels, unit }) => JSON.stringify([labels, unit])).map(([, members]) => {
    const { labels, unit } = members[0];
    // Several members of one stat are the components that share a container's name.
    const byStat = groups(members, ({ stat }) => stat);
    const data = byStat.map(([stat, alike]) => [stat, Math.max(...alike.map(({ value }) => value))]);
    return { data: Object.fromEntries(data), unit, ...(Object.keys(labels).length > 0 && { labels }) };
  });
}

function inTermsOf(chart: string, measured: Measured): Measured {
  const { labels, stat, unit, value, metric } = measured;
  if (/\/\w*Resources$/.test(chart)) {
    const { component, container, ...rest } = labels;
    const named = { [POD_NAME]: [component, container].filter(Boolean).join('/'), ...rest };
    const amount = unit === 'bytes' && { unit: 'MiB', value: value / MIB };
    return { ...measured, labels: named, stat: stat.replace(/^p(?=\d)/, ''), ...amount };
  }
  if (/(^|_)SystemPodMetrics\//.test(chart)) {
    return { ...measured, labels: { RestartCount: 'RestartCount' }, stat: labels.container ?? stat, unit: '' };
  }
  if (etcdHistogramOf(chart)) {
    const { Metric, ...rest } = labels;
    return { ...measured, labels: rest };
  }
  if (/^(Other|GenericMeasurements)\//.test(chart)) {
    return { ...measured, stat: stat.replace(/^p(?=\d)/, 'Perc') };
  }
  return {
    ...measured,
    labels: /\/(Load)?Scheduling/.test(chart) ? { ...labels, TestName: testNameOf(metric) } : labels,
    stat: STATS.get(stat) ?? stat.replace(/^p(?=\d)/, 'Perc'),
    unit: UNITS.get(unit) ?? unit,
  };
}

/** perf-dash's scheduler charts tell the test by a label, where we tell it by the metric's name. */
function testNameOf(metric: string): string {
  const test = metric.replace(/^[^_]*_(density_)?/, '');
  return metric.includes('Prometheus_') ? `${test}-prometheus` : test;
}
