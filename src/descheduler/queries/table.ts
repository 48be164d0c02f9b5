/** The table of now: each node's value and verdict, and either what made them or what a what-if makes of them. */
import { greatest } from 'd3-array';
import { labelValue, NODE_GROUP } from '../../model/labels';
import type { Query } from '../../model/query';
import { TODAY } from '../constants';
import { gridOver } from '../grid';
import type { NodeValues } from '../nodeValues';
import { DIMENSIONS, JUDGED_STAGES, withInputs, type Stage } from '../stages';
import { LINE_TITLES, toPoints, VERDICTS, type Cycle } from '../verdicts';
import { remarksOn, type Remarks } from './remarks';
import { foldNodes, openScope, readCycles, readNodes, type ClusterScope, type LiveSource, type NodeSet } from './scope';

export type LiveCell = string | number | null;

export interface LiveColumn {
  title: string;
  holds: 'name' | 'text' | 'verdict' | 'value' | 'count';
  cells: LiveCell[];
}

export interface LiveTable extends Remarks {
  /** Rows run from the highest value down. */
  columns: LiveColumn[];
}

type ColumnRecipe = Omit<LiveColumn, 'cells'> & { cellOf(row: NodeSet): LiveCell };

export async function liveTable(source: LiveSource, query: Query, time: number): Promise<LiveTable> {
  const grid = gridOver(time, time);
  const scope = await openScope(source, query, grid.times);
  const stageValues = await readNodes(scope, grid);
  const cycles = JUDGED_STAGES.includes(scope.stage) ? (await readCycles(scope, stageValues)).flat() : [];
  const [today, whatIf] = stageValues.values;
  const read = (stage: Stage) => stageValues.readStage(stage, TODAY);

  const columns = [
    ...nameColumns(scope),
    valueColumn(scope, scope.stage.title, today),
    ...(whatIf ? [valueColumn(scope, 'What-if', whatIf), ...flipColumns(scope, cycles)] : []),
    ...(whatIf ? [] : [...verdictColumns(scope, today, cycles), ...(await causeColumns(scope, today, read))]),
  ];
  const rank = ({ nodes }: NodeSet) => foldNodes(today, nodes, 0, query.across) ?? -Number.MAX_VALUE;
  const rows = stageValues.sets.toSorted((a, b) => rank(b) - rank(a));
  return {
    columns: columns.map(({ cellOf, ...column }) => ({ ...column, cells: rows.map(cellOf) })),
    ...remarksOn(scope, [stageValues]),
  };
}

function nameColumns({ query }: ClusterScope): ColumnRecipe[] {
  const node: ColumnRecipe = { title: 'Node', holds: 'name', cellOf: ({ labels }) => labelValue(labels, 'node') };
  const group: ColumnRecipe = {
    title: 'Node group',
    holds: 'name',
    cellOf: ({ labels }) => labelValue(labels, NODE_GROUP),
  };
  const size: ColumnRecipe = { title: 'Nodes', holds: 'count', cellOf: ({ nodes }) => nodes.length };
  return { node: [node, group], nodeGroup: [group, size], all: [size] }[query.descheduler.by];
}

function valueColumn({ query }: ClusterScope, title: string, values: NodeValues): ColumnRecipe {
  return { title, holds: 'value', cellOf: ({ nodes }) => foldNodes(values, nodes, 0, query.across) };
}

/** A node has a verdict; a group has so many nodes of each. */
function verdictColumn({ query }: ClusterScope, title: string, { verdicts }: Cycle): ColumnRecipe[] {
  if (query.descheduler.by === 'node') {
    return [{ title, holds: 'verdict', cellOf: ({ nodes }) => verdicts.get(nodes[0]) ?? 'not handled' }];
  }
  return VERDICTS.map((verdict) => ({
    title: `${title}: ${verdict}`,
    holds: 'count',
    cellOf: ({ nodes }) => nodes.filter((node) => verdicts.get(node) === verdict).length,
  }));
}

function verdictColumns(scope: ClusterScope, values: NodeValues, [cycle]: Cycle[]): ColumnRecipe[] {
  if (!cycle) {
    return [];
  }
  const pointsOf = ({ nodes }: NodeSet) => {
    const highest = foldNodes(values, nodes, 0, 'max');
    return highest === null ? null : toPoints(highest);
  };
  const line = (value: number | null) => (value === null ? null : Number((100 * value).toFixed(2)));
  return [
    ...verdictColumn(scope, 'Verdict', cycle),
    { title: scope.query.descheduler.by === 'node' ? 'Points' : 'Top points', holds: 'count', cellOf: pointsOf },
    { title: LINE_TITLES.low, holds: 'count', cellOf: () => line(cycle.low) },
    { title: LINE_TITLES.high, holds: 'count', cellOf: () => line(cycle.high) },
  ];
}

function flipColumns(scope: ClusterScope, [today, whatIf]: Cycle[]): ColumnRecipe[] {
  if (!today) {
    return [];
  }
  const flipped = ({ nodes }: NodeSet) =>
    nodes.filter((node) => today.verdicts.get(node) !== whatIf.verdicts.get(node));
  const describe = (node: string) => `${today.verdicts.get(node) ?? 'none'} → ${whatIf.verdicts.get(node) ?? 'none'}`;
  return [
    ...verdictColumn(scope, 'Verdict', today),
    ...verdictColumn(scope, 'What-if verdict', whatIf),
    scope.query.descheduler.by === 'node'
      ? { title: 'Flip', holds: 'text', cellOf: (row) => flipped(row).map(describe).join() }
      : { title: 'Flips', holds: 'count', cellOf: (row) => flipped(row).length },
  ];
}

/** The four deviations behind a stage and the largest of them, then the factors of a priority. */
async function causeColumns(
  scope: ClusterScope,
  values: NodeValues,
  read: (stage: Stage) => Promise<NodeValues>
): Promise<ColumnRecipe[]> {
  const behind = withInputs(scope.stage.inputs);
  const sides = DIMENSIONS.flatMap(({ level, filtered, deviation }) => {
    const stage = [filtered, deviation].find((side) => behind.includes(side));
    return stage ? [{ name: level.title, stage }] : [];
  });
  if (sides.length < DIMENSIONS.length) {
    return [];
  }
  const factors = scope.stage.factors ?? [];
  const parts = await Promise.all([...sides.map(({ stage }) => stage), ...factors].map(read));

  function driverOf({ nodes }: NodeSet): LiveCell {
    const top = greatest(nodes, (node) => values.get(node)?.[0]) ?? '';
    const lengths = sides.map(({ name }, index) => ({ name, length: parts[index].get(top)?.[0] ?? NaN }));
    return (
      greatest(
        lengths.filter(({ length }) => length > 0),
        ({ length }) => length
      )?.name ?? ''
    );
  }
  const titles = [...sides.map(({ name }) => `Δ ${name}`), ...factors.map(({ title }) => title)];
  return [
    { title: 'Driven by', holds: 'text', cellOf: driverOf },
    ...titles.map((title, index) => valueColumn(scope, title, parts[index])),
  ];
}
