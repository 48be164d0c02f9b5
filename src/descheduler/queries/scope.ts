/** What every descheduler view starts from: the nodes' values, their verdicts, and the sets that they are shown in. */
import { groups } from 'd3-array';
import { compileFilters } from '../../model/filter';
import { compareText, NODE_GROUP, type Labels } from '../../model/labels';
import { UserError } from '../../model/problems';
import type { Query } from '../../model/query';
import type { Fold } from '../../model/series';
import type { Namer } from '../../names/namer';
import { fold } from '../../series/fold';
import { readWhatIf, TODAY, type Constants } from '../constants';
import { evaluateOnGrid, type Grid, type Prometheus } from '../grid';
import type { NodeValues } from '../nodeValues';
import { readNodeRoles, type NodeRoles } from '../nodeRoles';
import { stageReader, type ReadStage } from '../stageReader';
import { JUDGED_STAGES, stageNamed, type Stage } from '../stages';
import { surveyCluster, type Survey } from '../survey';
import { simulateCycle, presetNamed, type Cycle, type Thresholds } from '../verdicts';

const KEPT_LABELS = { node: ['node', NODE_GROUP], nodeGroup: [NODE_GROUP], all: [] } as const;
const CORDONED = 'max by (node) (kube_node_spec_unschedulable == 1)';

export interface LiveSource {
  prometheus: Prometheus;
  namer: Namer;
}

export interface ClusterScope extends LiveSource {
  query: Query;
  stage: Stage;
  thresholds: Thresholds;
  /** Today's constants, then the what-if's if there is one. */
  variants: Constants[];
  survey: Survey;
}

/** Checks the query, then looks at the cluster around these ascending times. */
export async function openScope(source: LiveSource, query: Query, times: number[]): Promise<ClusterScope> {
  const stage = stageNamed(query.descheduler.stage);
  const thresholds = presetNamed(query.descheduler.thresholds);
  const whatIf = readWhatIf(query.descheduler.whatIf);
  const variants = whatIf ? [TODAY, whatIf] : [TODAY];
  // A what-if reads its own window's worth of recorded deviations from before the first step.
  const survey = await surveyCluster(
    source.prometheus,
    whatIf ? [times[0] - whatIf.windowSeconds * 1000, ...times] : times
  );
  return { ...source, query, stage, thresholds, variants, survey };
}

/** The nodes behind one line or row. */
export interface NodeSet {
  labels: Labels;
  nodes: string[];
}

/** The query's stage over one grid. */
export interface StageValues {
  grid: Grid;
  nodeRoles: NodeRoles;
  /** One for each of the scope's variants. They hold every node, selected or not. */
  values: NodeValues[];
  /** The selected nodes, as the query folds them. */
  sets: NodeSet[];
  /** For other stages over the same grid. */
  readStage: ReadStage;
}

export async function readNodes(scope: ClusterScope, grid: Grid): Promise<StageValues> {
  const readStage = stageReader(scope.prometheus, scope.survey, grid, scope.variants);
  const [nodeRoles, ...values] = await Promise.all([
    readNodeRoles(scope.prometheus, grid),
    ...scope.variants.map((constants) => readStage(scope.stage, constants)),
  ]);
  const nodes = values.flatMap((variant) => [...variant.keys()]);
  return { grid, nodeRoles, values, sets: nodeSetsOf(scope, nodeRoles.roleOf, nodes), readStage };
}

export function nodeSetsOf(
  { query, namer }: Pick<ClusterScope, 'query' | 'namer'>,
  roleOf: NodeRoles['roleOf'],
  nodes: string[]
): NodeSet[] {
  // Ad hoc filters arrive among the filters. Those on other labels are meant for the trends.
  const isSelected = compileFilters([
    { label: NODE_GROUP, operator: '=', values: query.nodeGroups },
    ...query.filters.filter(({ label }) => label === NODE_GROUP),
  ]);
  const selected = [...new Set(nodes)]
    .sort(compareText)
    .map((node) => ({ node, [NODE_GROUP]: namer.nodeGroupOf(node, roleOf(node)) }))
    .filter(isSelected);
  const kept = KEPT_LABELS[query.descheduler.by];
  return groups(selected, (labels) => kept.map((name) => labels[name]).join()).map(([, members]) => ({
    labels: Object.fromEntries(kept.map((name) => [name, members[0][name]])),
    nodes: members.map(({ node }) => node),
  }));
}

export function foldNodes(values: NodeValues, nodes: string[], step: number, how: Fold): number | null {
  return foldPresent(
    nodes.map((node) => values.get(node)?.[step] ?? null),
    how
  );
}

/** Leaves out the gaps, and gives a gap if there is nothing else. */
export function foldPresent(values: Array<number | null>, how: Fold): number | null {
  const present = values.filter((value): value is number => Number.isFinite(value));
  return present.length > 0 ? fold(present, how) : null;
}

/** For each variant, a cycle at each step. All handled nodes take part, so that a filter moves no verdict. */
export async function readCycles(scope: ClusterScope, { grid, nodeRoles, values }: StageValues): Promise<Cycle[][]> {
  if (!JUDGED_STAGES.includes(scope.stage)) {
    const judged = JUDGED_STAGES.map(({ id }) => id).join(', ');
    throw new UserError(`The stage ${scope.stage.id} has no verdicts or threshold lines. These have: ${judged}.`);
  }
  const cordoned = await evaluateOnGrid(scope.prometheus, CORDONED, grid, 'node');
  return values.map((nodes) => {
    const handled = [...nodes].filter(([node]) => nodeRoles.isHandled(node));
    return grid.times.map((_, step) => {
      const handledNodes = handled
        .filter(([, series]) => !Number.isNaN(series[step]))
        .map(([node, series]) => ({ node, value: series[step], cordoned: cordoned.get(node)?.[step] === 1 }));
      return simulateCycle(handledNodes, scope.thresholds);
    });
  });
}
