/** The views over time: a stage's values with its threshold lines, and how many nodes have each verdict. */
import { gridOver } from '../descheduler/grid';
import { VERDICTS, type Cycle } from '../descheduler/verdicts';
import type { Labels } from '../model/labels';
import type { Query } from '../model/query';
import {
  foldNodes,
  openScope,
  readCycles,
  readNodes,
  remarksOn,
  type LiveSource,
  type NodeReading,
  type Remarks,
  type Scope,
} from './deschedulerScope';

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

export async function liveSeries(source: LiveSource, query: Query, span: Span): Promise<LiveAnswer> {
  const grid = gridOver(span.from, span.to, span.maxPoints);
  const scope = await openScope(source, query, grid.times);
  const reading = await readNodes(scope, grid);
  const { view, lines } = query.descheduler;
  const cycles = view === 'verdicts' || lines ? await readCycles(scope, reading) : [];
  const series = [
    ...(view === 'verdicts' ? verdictCounts(reading, cycles) : stageSeries(scope, reading)),
    ...(view === 'series' && reading.groups.length > 0 ? thresholdLines(cycles) : []),
  ];
  return { times: grid.times, series, ...remarksOn(scope, [reading]) };
}

export function stageSeries({ stage, query }: Scope, { grid, groups, values }: NodeReading): LiveSeries[] {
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

function thresholdLines(variants: Cycle[][]): LiveSeries[] {
  return variants.flatMap((cycles, index) =>
    (['high', 'low'] as const).map((side) => ({
      title: side === 'high' ? 'High line' : 'Low line',
      shows: 'line',
      labels: {},
      whatIf: index > 0,
      values: cycles.map((cycle) => cycle[side]),
    }))
  );
}

function verdictCounts({ groups }: NodeReading, variants: Cycle[][]): LiveSeries[] {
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
