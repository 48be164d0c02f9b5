import { GraphDrawStyle, LegendDisplayMode, TooltipDisplayMode, VisibilityMode } from '@grafana/schema';
import type { QueryInput } from '../../src/model/query';
import {
  AD_HOC,
  chart,
  choice,
  dashboard,
  JOBS,
  linkTo,
  marks,
  SEVERAL,
  startingOn,
  summaryLine,
  table,
  WITH_ALL,
  WITH_THE_RANGE,
  type ChartStyle,
} from './parts';

export const TREND_STYLE: ChartStyle = {
  custom: {
    drawStyle: GraphDrawStyle.Line,
    lineWidth: 1,
    showPoints: VisibilityMode.Always,
    pointSize: 4,
    axisSoftMin: 0,
  },
  legend: { displayMode: LegendDisplayMode.Table, calcs: ['lastNotNull', 'min', 'max'] },
  tooltip: TooltipDisplayMode.Single,
};

const jobs = ['$job'];
const ofMetric = { jobs, metrics: ['$metric'] };
const recent = { ...ofMetric, runs: { last: 20 } };
const component = { label: 'component', values: ['$component'] };
const resource = { label: 'Resource', values: ['$resource'] };
const series = {
  ...ofMetric,
  nodeGroups: ['$node_group'],
  filters: [component, resource, { label: '$series', values: [] }],
};
const shown: QueryInput = { ...series, stats: ['$stat'] };
const several = (first?: string) => ({ ...SEVERAL, ...WITH_THE_RANGE, ...(first && startingOn([first])) });

export const trends = dashboard('Trends', {
  description: 'One metric from run to run, with the changes found in it.',
  links: [
    linkTo('Overview', ['job', 'filters']),
    linkTo('Compare', ['job', 'metric', 'stat', 'filters']),
    linkTo('Descheduler', [], false),
  ],
  // Each list follows those before it, and Grafana drops a choice that is no longer in its list.
  variables: [
    JOBS,
    choice(
      'metric',
      'Metric',
      'metrics',
      { jobs, runs: { last: 20 } },
      { ...WITH_THE_RANGE, ...startingOn('ResourceUsageSummary_load') }
    ),
    choice(
      'component',
      'Component',
      'labelValues',
      { ...recent, choices: { key: 'component' } },
      several('kube-proxy')
    ),
    choice('resource', 'Resource', 'labelValues', { ...recent, choices: { key: 'Resource' } }, several('memory')),
    choice('node_group', 'Node group', 'nodeGroups', { ...recent, filters: [component] }, several()),
    choice('stat', 'Stat', 'stats', recent, several('p99')),
    choice(
      'series',
      'Series',
      'labelValues',
      { ...recent, filters: [component, resource], choices: { key: '*' } },
      {
        ...WITH_ALL,
        description: 'One series, or filters of your own, such as Verb=LIST, Scope=cluster. Links from tables set it.',
      }
    ),
    AD_HOC,
  ],
  annotations: [
    marks('Changes', 'purple', true, { kind: 'changes', ...shown }),
    marks('Failed runs', 'red', false, { kind: 'runs', jobs, marks: 'failures' }),
    marks('New versions', 'blue', false, { kind: 'runs', jobs, marks: 'versions' }),
  ],
  panels: [
    summaryLine({ kind: 'trend', ...shown }),
    chart(
      {
        title: '$metric',
        description:
          'A point is a run: click it for its id, result and commit. Dashed lines are the fitted levels, and a red one is an SLO. ' +
          'Where a series has several members, such as a pod on each node, it shows the largest.',
      },
      [24, 13],
      [{ kind: 'trend', ...shown, overlays: ['levels', 'slo'] }],
      TREND_STYLE
    ),
    table({ title: 'Changes in these series' }, [24, 5], { kind: 'changes', ...shown }),
    table(
      {
        title: 'Raw names behind each series',
        description: 'Which names were merged in the last ten runs, and by which rule.',
      },
      [24, 7],
      { kind: 'names', ...series, runs: { last: 10 } }
    ),
    {
      row: 'Runs',
      collapsed: true,
      panels: [table({ title: 'Runs in this time range' }, [24, 10], { kind: 'runs', jobs })],
    },
  ],
});
