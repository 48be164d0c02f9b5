/** Whether a change helped: the balance of each set of nodes before it, and after it. */
import { sort } from 'd3-array';
import type { Query } from '../../model/query';
import { balanceOf, MIN_SAMPLES, type Balance, type MissingReason, type PeriodSamples } from '../balance';
import { readEvictions } from '../evictionCounts';
import { gridOver, lastEvaluation } from '../grid';
import { NOT_SCRAPED, remarksOn, type Remarks } from './remarks';
import { nodeSetsOf, openScope, readCycles, readNodes, type LiveSource, type NodeSet } from './scope';
import { MAX_VALUES } from './series';

/** The first period ends with `changedAt`, and the second starts just after it. */
export interface Periods {
  from: number;
  changedAt: number;
  to: number;
}

export interface BalanceChange extends NodeSet {
  before: Balance;
  after: Balance;
}

export interface LiveComparison extends Remarks {
  /** The largest set first. */
  rows: BalanceChange[];
}

const EXPLANATIONS: Array<[MissingReason, string]> = [
  ['too few samples', `A period needs ${MIN_SAMPLES} samples of a node group, which take at least 5 minutes.`],
  ['not scraped', NOT_SCRAPED],
];

export async function liveComparison(source: LiveSource, query: Query, periods: Periods): Promise<LiveComparison> {
  // What happened is compared, so a what-if plays no part.
  const whatIf = { quantile: '', window: '', penalty: '', cooldown: '' };
  const actual = { ...query, descheduler: { ...query.descheduler, whatIf } };
  const [before, after] = await Promise.all([
    readPeriod(source, actual, periods.from, periods.changedAt),
    readPeriod(source, actual, periods.changedAt, periods.to),
  ]);

  const sets = nodeSetsOf(
    { ...source, query },
    (node) => (after.nodes.has(node) ? after : before).stageValues.nodeRoles.roleOf(node),
    [...before.nodes, ...after.nodes]
  );
  const rows = sort(sets, ({ nodes }) => -nodes.length).map((set) => ({
    ...set,
    before: balanceOf(before.samples, set.nodes),
    after: balanceOf(after.samples, set.nodes),
  }));

  const measures = rows.flatMap((row) => [...Object.values(row.before), ...Object.values(row.after)]);
  const explanations = EXPLANATIONS.filter(([reason]) => measures.includes(reason)).map(([, message]) => ({ message }));
  const remarks = [after, before].map(({ scope }) => remarksOn(scope, [before.stageValues, after.stageValues]));
  return {
    rows,
    warnings: [...remarks.flatMap(({ warnings }) => warnings), ...explanations],
    notes: remarks.flatMap(({ notes }) => notes),
  };
}

/** Each period has its own steps, so that the hour since a change is not sampled as thinly as the month before it. */
async function readPeriod(source: LiveSource, query: Query, from: number, to: number) {
  const since = lastEvaluation(from);
  const scope = await openScope(source, query, gridOver(since + 1, to).times);
  const grid = gridOver(since + 1, to, MAX_VALUES / scope.survey.nodeCount);
  const [stageValues, evictions] = await Promise.all([
    readNodes(scope, grid),
    readEvictions(source.prometheus, since, grid),
  ]);
  const [cycles] = await readCycles(scope, stageValues);
  const [values] = stageValues.values;
  const samples: PeriodSamples = { since, times: grid.times, values, cycles, evictions };
  // A counter outlives its node, so only one that moved brings its node in.
  const evictedFrom = [...evictions.byNode].filter(([, counts]) => counts.some(Boolean)).map(([node]) => node);
  return { scope, stageValues, samples, nodes: new Set([...values.keys(), ...evictedFrom]) };
}
