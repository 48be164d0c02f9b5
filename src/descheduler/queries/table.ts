/** The table of now: each node's value and verdict, and either what made them or what a what-if makes of them. */
import { greatest } from 'd3-array';
import { TODAY } from '../constants';
import { gridOver, type NodeValues } from '../grid';
import { DIMENSIONS, JUDGED_STAGES, withInputs, type Stage } from '../stages';
import { LINE_TITLES, toPoints, VERDICTS, type Cycle } from '../verdicts';
import { labelValue, NODE_GROUP } from '../../model/labels';
import type { Query } from '../../model/query';
import { remarksOn, type Remarks } from './remarks';
import {
  foldNodes,
  openScope,
  readCycles,
  readNodes,
  readStage,
  type LiveSource,
  type NodeGroup,
  type ClusterScope,
} from './scope';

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

type Column = Omit<LiveColumn, 'cells'> & { cellOf(row: NodeGroup): LiveCell };

export async function liveTable(source: LiveSource, query: Query, time: number): Promise<LiveTable> {
  const grid = gridOver(time, time);
  const scope = await openScope(source, query, grid.times);
  const samples = await readNodes(scope, grid);
  const cycles = JUDGED_STAGES.includes(scope.stage) ? (await readCycles(scope, samples)).flat() : [];
  const [today, whatIf] = samples.values;
  const read = (stage: Stage) => readStage(scope, stage, TODAY, grid);

  const columns = [
    ...nameColumns(scope),
    valueColumn(scope, scope.stage.title, today),
    ...(whatIf ? [valueColumn(scope, 'What-if', whatIf), ...flipColumns(scope, cycles)] : []),
    ...(whatIf ? [] : [...verdictColumns(scope, today, cycles), ...(await causeColumns(scope, today, read))]),
  ];
  const rank = ({ nodes }: NodeGroup) => foldNodes(today, nodes, 0, query.across) ?? -Number.MAX_VALUE;
  const rows = samples.groups.toSorted((a, b) => rank(b) - rank(a));
  return {
    columns: columns.map(({ cellOf, ...column }) => ({ ...column, cells: rows.map(cellOf) })),
    ...remarksOn(scope, [samples]),
  };
}

function nameColumns({ query }: ClusterScope): Column[] {
  const node: Column = { title: 'Node', holds: 'name', cellOf: ({ labels }) => labelValue(labels, 'node') };
  const group: Column = { title: 'Node group', holds: 'name', cellOf: ({ labels }) => labelValue(labels, NODE_GROUP) };
  const size: Column = { title: 'Nodes', holds: 'count', cellOf: ({ nodes }) => nodes.length };
  return { node: [node, group], nodeGroup: [group, size], all: [size] }[query.descheduler.by];
}

function valueColumn({ query }: ClusterScope, title: string, values: NodeValues): Column {
  return { title, holds: 'value', cellOf: ({ nodes }) => foldNodes(values, nodes, 0, query.across) };
}

/** A node has a verdict; a group has so many nodes of each. */
function verdictColumn({ query }: ClusterScope, title: string, { verdicts }: Cycle): Column[] {
  if (query.descheduler.by === 'node') {
    return [{ title, holds: 'verdict', cellOf: ({ nodes }) => verdicts.get(nodes[0]) ?? 'not handled' }];
  }
  return VERDICTS.map((verdict) => ({
    title: `${title}: ${verdict}`,
    holds: 'count',
    cellOf: ({ nodes }) => nodes.filter((node) => verdicts.get(node) === verdict).length,
  }));
}

function verdictColumns(scope: ClusterScope, values: NodeValues, [cycle]: Cycle[]): Column[] {
  if (!cycle) {
    return [];
  }
  const pointsOf = ({ nodes }: NodeGroup) => {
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

function flipColumns(scope: ClusterScope, [today, whatIf]: Cycle[]): Column[] {
  if (!today) {
    return [];
  }
  const flipped = ({ nodes }: NodeGroup) =>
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
): Promise<Column[]> {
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

  function driverOf({ nodes }: NodeGroup): LiveCell {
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
