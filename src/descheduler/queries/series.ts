/** The views over time: a stage's values with its threshold lines, and how many nodes have each verdict. */
import { max, sort } from 'd3-array';
import type { Labels } from '../../model/labels';
import type { Warning } from '../../model/problems';
import type { Query } from '../../model/query';
import { gridOver } from '../grid';
import type { NodeValues } from '../nodeValues';
import { JUDGED_STAGES } from '../stages';
import { LINE_TITLES, VERDICTS, type Cycle } from '../verdicts';
import { remarksOn, type Remarks } from './remarks';
import {
  foldNodes,
  openScope,
  readCycles,
  readNodes,
  type ClusterScope,
  type LiveSource,
  type NodeSet,
  type StageValues,
} from './scope';

/** Nodes times points, so a larger cluster gets a longer step. More shows shorter spikes, and answers later. */
export const MAX_VALUES = 500_000;
/** More lines leave fewer nodes out, but freeze the panel. */
const MAX_LINES = 500;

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
  const grid = gridOver(from, to, Math.min(maxPoints, MAX_VALUES / scope.survey.nodeCount));
  const stageValues = await readNodes(scope, grid);
  const { warnings, notes } = remarksOn(scope, [stageValues]);
  const highest = highestSets(stageValues.sets, stageValues.values[0]);
  const shown = { ...stageValues, sets: highest.sets };
  const series =
    query.descheduler.view === 'verdicts'
      ? verdictCounts(shown, await readCycles(scope, stageValues))
      : [...stageSeries(scope, shown), ...(await thresholdLines(scope, stageValues))];
  return { times: grid.times, series, warnings: [...warnings, ...highest.warnings], notes };
}

export function highestSets(sets: NodeSet[], values: NodeValues): { sets: NodeSet[]; warnings: Warning[] } {
  const peakOf = ({ nodes }: NodeSet) => max(nodes, (node) => max(values.get(node) ?? []));
  const highest = new Set(sort(sets, (set) => -(peakOf(set) ?? 0)).slice(0, MAX_LINES));
  const message = `Only the highest ${MAX_LINES} of ${sets.length} nodes are drawn. Fold them by node group.`;
  return { sets: sets.filter((set) => highest.has(set)), warnings: sets.length > MAX_LINES ? [{ message }] : [] };
}

export function stageSeries({ stage, query }: ClusterScope, { grid, sets, values }: StageValues): LiveSeries[] {
  return sets.flatMap(({ labels, nodes }) =>
    values.map((variant, index) => ({
      title: stage.title,
      shows: 'stage',
      labels,
      whatIf: index > 0,
      values: grid.times.map((_, step) => foldNodes(variant, nodes, step, query.across)),
    }))
  );
}

async function thresholdLines(scope: ClusterScope, stageValues: StageValues): Promise<LiveSeries[]> {
  if (!scope.query.descheduler.lines || !JUDGED_STAGES.includes(scope.stage) || stageValues.sets.length === 0) {
    return [];
  }
  return (await readCycles(scope, stageValues)).flatMap((cycles, index) =>
    (['high', 'low'] as const).map((side) => ({
      title: LINE_TITLES[side],
      shows: 'line',
      labels: {},
      whatIf: index > 0,
      values: cycles.map((cycle) => cycle[side]),
    }))
  );
}

function verdictCounts({ sets }: StageValues, variants: Cycle[][]): LiveSeries[] {
  return sets.flatMap(({ labels, nodes }) =>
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
