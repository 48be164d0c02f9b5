import {
  DashboardCursorSync,
  LineInterpolation,
  StackingMode,
  VisibilityMode,
  type VariableModel,
} from '@grafana/schema';
import { DIMENSIONS } from '../../src/descheduler/stages';
import type { QueryInput } from '../../src/model/query';
import {
  chart,
  choice,
  dashboard,
  linkTo,
  SEVERAL,
  startingOn,
  summaryLine,
  table,
  textBox,
  WITH_THE_RANGE,
  type ChartStyle,
} from './parts';

const nodeGroups = ['$node_group'];
const usage = { jobs: ['$job'], metrics: ['ResourceUsageSummary_load'] };
const sampled = { ...usage, runs: { last: 5 } };
const judged = { stage: '$stage', thresholds: '$thresholds' };
const whatIf = { quantile: '$quantile', window: '$window', penalty: '$penalty', cooldown: '$cooldown' };

function live(descheduler: QueryInput['descheduler'], more: QueryInput = {}): QueryInput {
  return { kind: 'descheduler', nodeGroups, descheduler, ...more };
}

const byGroup = (stage: string, more?: QueryInput) => [live({ stage, by: 'nodeGroup' }, more)];
const fourOf = (part: 'deviation' | 'filtered') =>
  DIMENSIONS.map((each) => live({ stage: each[part].id, by: 'all' }, { legend: each.level.title }));

const lines = (axisSoftMax?: number): ChartStyle => ({
  defaults: { min: 0 },
  custom: { lineWidth: 1, showPoints: VisibilityMode.Never, axisSoftMax },
});

const cpuTrend: QueryInput = {
  kind: 'trend',
  ...usage,
  nodeGroups,
  filters: [
    { label: 'component', values: ['$component'] },
    { label: 'Resource', values: ['CPU'] },
  ],
  stats: ['p99'],
  groupBy: ['component'],
  legend: '{{component}} CPU, p99 of each run',
};

/** The trend on the left axis, and the score on the right. */
function twoAxes(scoreStyle: object = {}): ChartStyle {
  const override = (pattern: string, fixedColor: string, properties: object) => ({
    matcher: { id: 'byRegexp', options: pattern },
    properties: Object.entries({ color: { mode: 'fixed', fixedColor }, ...properties }).map(([id, value]) => ({
      id,
      value,
    })),
  });
  const onTheRight = {
    unit: 'none',
    'custom.axisPlacement': 'right',
    'custom.axisLabel': 'Score',
    'custom.axisSoftMax': 1,
  };
  return {
    ...lines(),
    overrides: [
      override('/.* CPU, .*/', 'blue', { ...POINTS, 'custom.lineWidth': 2, 'custom.axisLabel': 'CPU' }),
      override('/(Live|Mean) score.*/', 'orange', { ...onTheRight, ...scoreStyle }),
    ],
  };
}

const POINTS = { 'custom.showPoints': VisibilityMode.Always, 'custom.pointSize': 8 };

const variables: VariableModel[] = [
  choice('job', 'Job', 'jobs', {}),
  choice(
    'component',
    'Component',
    'labelValues',
    { ...sampled, choices: { key: 'component' } },
    {
      description: 'Whose CPU use is drawn beside the score.',
      ...startingOn('kube-proxy'),
    }
  ),
  choice(
    'node_group',
    'Node group',
    'nodeGroups',
    { choices: { live: true } },
    {
      description:
        "The live cluster's groups. They filter the scores and the trends. Verdicts still take every node into account.",
      ...SEVERAL,
      ...WITH_THE_RANGE,
    }
  ),
  {
    name: 'stage',
    label: 'Verdicts on',
    description:
      "The operator's default profile acts on the one-minute score; on OpenShift 4.19 and 4.20, on CPU use or pressure.",
    type: 'custom',
    query: 'Score : score,Filtered score : filteredScore,Actuation priority : priority,CPU use or pressure : combined',
    current: { text: 'Score', value: 'score' },
  },
  {
    name: 'thresholds',
    label: 'Thresholds',
    type: 'custom',
    query: 'AsymmetricLow,AsymmetricMedium,AsymmetricHigh,Low,Medium,High,FixedLow,FixedMedium,FixedHigh',
    ...startingOn('AsymmetricLow'),
  },
  textBox(
    'changed_at',
    'Changed at',
    "When the descheduler was changed: 2026-06-01 14:30, in the dashboard's time zone, or now-2h. Empty is the middle of the time range."
  ),
  textBox('quantile', 'What-if quantile', 'Today: p66.', 'p80'),
  textBox('window', 'What-if window', 'How far back the quantile looks. Today: 5m.', '5m'),
  textBox('penalty', 'What-if penalty', 'For each recent eviction. Today: 10%.', '25%'),
  textBox('cooldown', 'What-if cooldown', 'How long an eviction counts as recent. Today: 10m.', '10m'),
];

const pipeline = [
  chart(
    {
      title: '1. Deviations',
      description: "How far the furthest selected node lies above the workers' mean, in each of four dimensions.",
    },
    [5, 8],
    fourOf('deviation'),
    lines(0.6)
  ),
  chart(
    { title: '2. Filtered', description: "Each deviation's 0.66 quantile over 5 minutes. Short spikes are gone." },
    [5, 8],
    fourOf('filtered'),
    lines(0.6)
  ),
  chart(
    {
      title: '3. Filtered score',
      description:
        "Three times the Euclidean length of the four filtered deviations, capped at 1. Each line is a node group's highest.",
    },
    [5, 8],
    byGroup('filteredScore'),
    lines(1)
  ),
  chart(
    {
      title: '4. Cooldown',
      description:
        "Falls by a tenth for each eviction of the last 10 minutes, down to 0.01. Each line is a node group's lowest.",
    },
    [4, 8],
    byGroup('cooldown', { across: 'min' }),
    lines(1)
  ),
  chart(
    {
      title: '5. Priority',
      description: "The filtered score times the cooldown. Each line is a node group's highest.",
    },
    [5, 8],
    byGroup('priority'),
    lines(1)
  ),
];

const verdicts = [
  table(
    {
      title: 'Why each node has its verdict now',
      description:
        "Points are the value times 100, truncated. A node is over above the high line, and under on or below the low line. Δ is its deviation above the workers' mean; the largest drives the score.",
    },
    [24, 10],
    live({ ...judged, view: 'table' }),
    ['Node group', 'Score']
  ),
  chart(
    {
      title: '${stage:text} of each node, and the threshold lines',
      description: 'The descheduler moves pods from nodes above the high line to nodes on or below the low line.',
    },
    [17, 9],
    [live({ ...judged, lines: true })],
    { ...lines(1), legend: { placement: 'right' } }
  ),
  chart(
    { title: 'Nodes by verdict', description: 'Evictions need at least one node that is over and one that is under.' },
    [7, 9],
    [live({ ...judged, view: 'verdicts', by: 'all' })],
    {
      defaults: { min: 0, decimals: 0 },
      custom: {
        lineWidth: 0,
        showPoints: VisibilityMode.Never,
        lineInterpolation: LineInterpolation.StepAfter,
        fillOpacity: 70,
        stacking: { mode: StackingMode.Normal, group: 'A' },
      },
    }
  ),
];

const besideTheTrend = [
  chart(
    {
      title: 'Trend and live score',
      description:
        'A point for each test run on the left axis; the highest live score of the selected nodes on the right.',
    },
    [12, 9],
    [cpuTrend, live({ stage: 'score', by: 'all' }, { legend: 'Live score' })],
    twoAxes()
  ),
  chart(
    {
      title: 'Trend and score, run by run',
      description:
        "The highest score of the selected nodes, averaged from each run's start to its end. Both points sit at the run's start.",
    },
    [12, 9],
    [
      cpuTrend,
      live({ stage: 'score', view: 'runs', by: 'all' }, { jobs: ['$job'], legend: 'Mean score over each run' }),
    ],
    twoAxes(POINTS)
  ),
];

const changedAt = '$changed_at';
const comparison = live({ ...judged, view: 'comparison', by: 'nodeGroup', changedAt });

const beforeAndAfter = [
  summaryLine(comparison),
  table(
    {
      title: 'Balance before and after',
      description:
        "Time overloaded is the share of node-time with the verdict over, by the same thresholds in both periods; pp are percentage points. Spread is the standard deviation between a group's nodes, averaged over time. A node is evicted from again if it loses pods at two separate times of a period.",
    },
    [15, 12],
    comparison
  ),
  chart(
    {
      title: 'Evictions so far',
      description: 'The pods that any strategy has evicted from each node since the start of the time range.',
    },
    [9, 12],
    [live({ view: 'evictions' })],
    {
      defaults: { min: 0, decimals: 0 },
      custom: { ...lines(5).custom, lineWidth: 2, lineInterpolation: LineInterpolation.StepAfter },
    }
  ),
  table(
    {
      title: 'Results of $job: the runs after (new) against those before (base)',
      description:
        'A run belongs to the period in which it started. Medians and a Mann-Whitney test, corrected for the number of rows. Each row is shown at the stat that moved most.',
    },
    [24, 8],
    {
      kind: 'compare',
      // No node group, which would leave out the latencies and throughputs of the whole cluster.
      jobs: ['$job'],
      filters: [{ label: 'component', operator: '!=', values: ['all-nodes'] }],
      comparison: { changedAt },
    }
  ),
];

const underTheWhatIf = [
  chart(
    {
      title: 'Priority, and dashed the what-if',
      description: "Each line is a node group's highest. The what-if takes its constants from the boxes at the top.",
    },
    [8, 10],
    [live({ stage: 'priority', by: 'nodeGroup', whatIf })],
    lines(1)
  ),
  table(
    {
      title: 'Verdict flips now',
      description: "Verdicts on the actuation priority, under today's constants and under the what-if's.",
    },
    [16, 10],
    live({ ...judged, stage: 'priority', view: 'table', whatIf }),
    ['Node group', 'What-if verdict']
  ),
];

export const descheduler = dashboard('Descheduler', {
  description:
    'Why the descheduler picks a node, how its score goes with a trend, whether a change helped, and what other constants would do.',
  graphTooltip: DashboardCursorSync.Crosshair,
  time: { from: 'now-6h', to: 'now' },
  refresh: '30s',
  links: [linkTo('Overview', ['job'], false), linkTo('Trends', ['job', 'node_group'], false)],
  variables,
  panels: [
    summaryLine(live({ stage: 'priority' })),
    { row: 'The pipeline, from left to right', panels: pipeline },
    { row: 'Verdicts', panels: verdicts },
    { row: 'Beside the trend', panels: besideTheTrend },
    { row: 'Did the change help?', panels: beforeAndAfter },
    { row: 'What-if: recorded evictions are replayed, not re-simulated', panels: underTheWhatIf },
  ],
});
