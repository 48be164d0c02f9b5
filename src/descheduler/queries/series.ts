/** The views over time: a stage's values with its threshold lines, and how many nodes have each verdict. */
import { max, sort } from 'd3-array';
import { gridOver } from '../grid';
import { JUDGED_STAGES } from '../stages';
import { LINE_TITLES, VERDICTS, type Cycle } from '../verdicts';
import type { Labels } from '../../model/labels';
import type { Query } from '../../model/query';
import { remarksOn, type Remarks } from './remarks';
import {
  foldNodes,
  openScope,
  readCycles,
  readNodes,
  type LiveSource,
  type NodeGroup,
  type NodeSamples,
  type ClusterScope,
} from './scope';

/** Nodes times points. A larger cluster gets a longer step. */
const MAX_SAMPLES = 500_000;
/** More lines than this freeze a panel. */
const MAX_GROUPS = 500;

export interface LiveSeries {
  /** The stage's title, a verdict, or the name of a threshold line. */
  title: string;
  shows: 'stage' | 'line' | 'verdict';
  labels: Labels;
  whatIf: boolean;
  /** One for each time; null is a gap. */
  values: Array<number | null>;
}

export interface LiveAnswer extends Remarks {
  times: number[];
  series: LiveSeries[];
}

export interface Span {
  from: number;
  to: number;
  maxPoints?: number;
}

export async function liveSeries(
  source: LiveSource,
  query: Query,
  { from, to, maxPoints = Infinity }: Span
): Promise<LiveAnswer> {
  const scope = await openScope(source, query, gridOver(from, to).times);
  const grid = gridOver(from, to, Math.min(maxPoints, MAX_SAMPLES / scope.survey.nodeCount));
  const samples = await readNodes(scope, grid);
  const { warnings, notes } = remarksOn(scope, [samples]);
  const shown = { ...samples, groups: highestGroups(samples) };
  if (shown.groups.length < samples.groups.length) {
    warnings.push({
      message: `Only the highest ${MAX_GROUPS} of ${samples.groups.length} nodes are drawn. Fold them by node group.`,
    });
  }
  const series =
    query.descheduler.view === 'verdicts'
      ? verdictCounts(shown, await readCycles(scope, samples))
      : [...stageSeries(scope, shown), ...(await thresholdLines(scope, samples))];
  return { times: grid.times, series, warnings, notes };
}

function highestGroups({ groups, values: [today] }: NodeSamples): NodeGroup[] {
  const peakOf = ({ nodes }: NodeGroup) => max(nodes, (node) => max(today.get(node) ?? []));
  const highest = new Set(sort(groups, (group) => -(peakOf(group) ?? 0)).slice(0, MAX_GROUPS));
  return groups.filter((group) => highest.has(group));
}

export function stageSeries({ stage, query }: ClusterScope, { grid, groups, values }: NodeSamples): LiveSeries[] {
  return groups.flatMap(({ labels, nodes }) =>
    values.map((variant, index) => ({
      title: stage.title,
      shows: 'stage',
      labels,
      whatIf: index > 0,
      values: grid.times.map((_, step) => foldNodes(variant, nodes, step, query.across)),
    }))
  );
}

async function thresholdLines(scope: ClusterScope, samples: NodeSamples): Promise<LiveSeries[]> {
  if (!scope.query.descheduler.lines || !JUDGED_STAGES.includes(scope.stage) || samples.groups.length === 0) {
    return [];
  }
  return (await readCycles(scope, samples)).flatMap((cycles, index) =>
    (['high', 'low'] as const).map((side) => ({
      title: LINE_TITLES[side],
      shows: 'line',
      labels: {},
      whatIf: index > 0,
      values: cycles.map((cycle) => cycle[side]),
    }))
  );
}

function verdictCounts({ groups }: NodeSamples, variants: Cycle[][]): LiveSeries[] {
  return groups.flatMap(({ labels, nodes }) =>
    variants.flatMap((cycles, index) =>
      VERDICTS.map((verdict) => ({
        title: verdict,
        shows: 'verdict',
        labels: { ...labels, verdict },
        whatIf: index > 0,
        values: cycles.map(({ verdicts }) =>
          nodes.some((node) => verdicts.has(node))
            ? nodes.filter((node) => verdicts.get(node) === verdict).length
            : null
        ),
      }))
    )
  );
}
