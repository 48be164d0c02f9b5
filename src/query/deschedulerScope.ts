/** What every descheduler view starts from: the nodes' values, their verdicts, and the groups that they are shown in. */
import { readWhatIf, TODAY, type Constants } from '../descheduler/constants';
import { sampleNodes, type Grid, type NodeValues } from '../descheduler/grid';
import type { Prometheus } from '../descheduler/prometheus';
import { isChangedBy, queryOf } from '../descheduler/promql';
import { readRoster, type Roster } from '../descheduler/roster';
import { JUDGED_STAGES, stageNamed, type Stage } from '../descheduler/stages';
import { surveyCluster, type Survey } from '../descheduler/survey';
import { judge, presetNamed, type Cycle, type Thresholds } from '../descheduler/verdicts';
import { compareText, NODE_GROUP, type Labels } from '../model/labels';
import { UserError, type Warning } from '../model/problems';
import type { Query } from '../model/query';
import type { Fold } from '../model/series';
import type { Namer } from '../names/namer';
import { fold } from './fold';

const CORDONED = 'max by (node) (kube_node_spec_unschedulable == 1)';

export interface LiveSource {
  prometheus: Prometheus;
  namer: Namer;
}

export interface Scope extends LiveSource {
  query: Query;
  stage: Stage;
  thresholds: Thresholds;
  /** Today's constants, then the what-if's if there is one. */
  variants: Constants[];
  survey: Survey;
}

/** What an answer says besides its numbers. */
export interface Remarks {
  warnings: Warning[];
  notes: string[];
}

/** Checks the query, then looks at the cluster around these ascending times. */
export async function openScope(source: LiveSource, query: Query, times: number[]): Promise<Scope> {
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

export function readStage(scope: Scope, stage: Stage, constants: Constants, grid: Grid): Promise<NodeValues> {
  return sampleNodes(scope.prometheus, queryOf(stage, constants, scope.survey), grid);
}

/** The nodes behind one line or row. */
export interface NodeGroup {
  labels: Labels;
  nodes: string[];
}

/** The query's stage over one grid. */
export interface NodeReading {
  grid: Grid;
  roster: Roster;
  /** One for each of the scope's variants. They hold every node, selected or not. */
  values: NodeValues[];
  /** The selected nodes, as the query folds them. */
  groups: NodeGroup[];
}

export async function readNodes(scope: Scope, grid: Grid): Promise<NodeReading> {
  const [roster, ...values] = await Promise.all([
    readRoster(scope.prometheus, grid),
    ...scope.variants.map((constants) => readStage(scope, scope.stage, constants, grid)),
  ]);
  const { nodeGroups, descheduler } = scope.query;
  const groups = new Map<string, NodeGroup>();
  for (const node of [...new Set(values.flatMap((nodes) => [...nodes.keys()]))].sort(compareText)) {
    const nodeGroup = scope.namer.nodeGroupOf(node, roster.roleOf(node));
    if (nodeGroups.length === 0 || nodeGroups.includes(nodeGroup)) {
      const labels = { node: { node, [NODE_GROUP]: nodeGroup }, nodeGroup: { [NODE_GROUP]: nodeGroup }, all: {} }[
        descheduler.by
      ];
      const key = JSON.stringify(labels);
      const group = groups.get(key) ?? { labels, nodes: [] };
      group.nodes.push(node);
      groups.set(key, group);
    }
  }
  return { grid, roster, values, groups: [...groups.values()] };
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
export async function readCycles(scope: Scope, { grid, roster, values }: NodeReading): Promise<Cycle[][]> {
  if (!JUDGED_STAGES.includes(scope.stage)) {
    const judged = JUDGED_STAGES.map(({ id }) => id).join(', ');
    throw new UserError(`The stage ${scope.stage.id} has no verdicts or threshold lines. These have: ${judged}.`);
  }
  const cordoned = await sampleNodes(scope.prometheus, CORDONED, grid, 'node');
  return values.map((nodes) => {
    const handled = [...nodes].filter(([node]) => roster.isHandled(node));
    return grid.times.map((_, step) => {
      const candidates = handled
        .filter(([, series]) => !Number.isNaN(series[step]))
        .map(([node, series]) => ({ node, value: series[step], cordoned: cordoned.get(node)?.[step] === 1 }));
      return judge(candidates, scope.thresholds);
    });
  });
}

export function remarksOn(scope: Scope, readings: NodeReading[]): Remarks {
  const { stage, variants, survey, query } = scope;
  const problems = survey.problemsOf(stage);
  const notes: string[] = [];
  if (readings.every(({ values }) => values[0].size === 0)) {
    if (problems.length === 0) {
      problems.push(
        'Prometheus has no node metrics (node_cpu_seconds_total) for this time. Check that it scrapes node-exporter.'
      );
    }
  } else if (readings.every(({ groups }) => groups.length === 0)) {
    notes.push(`No live node is in the node group ${query.nodeGroups.join(' or ')}.`);
  }
  if (!survey.names.has(stage.record)) {
    notes.push(
      `The cluster records ${survey.names.size} descheduler rules throughout this time. What they lack is computed.`
    );
  }
  if (variants.length > 1) {
    notes.push(whatIfNote(stage, variants[1]));
  }
  return { warnings: problems.map((message) => ({ message })), notes };
}

function whatIfNote(stage: Stage, constants: Constants): string {
  if (!isChangedBy(stage, constants)) {
    return `The what-if leaves this stage (${stage.title}) as it is today.`;
  }
  return 'Recorded evictions are replayed, not re-simulated: under other constants other pods would have moved.';
}
