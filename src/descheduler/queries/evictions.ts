/** Evictions as running totals, which unlike bars read the same at any step. They are counted as the comparison's are. */
import { cumsum, sum } from 'd3-array';
import type { Query } from '../../model/query';
import { readEvictions } from '../evictionCounts';
import { gridOver, lastEvaluation } from '../grid';
import { readNodeRoles } from '../nodeRoles';
import { surveyCluster } from '../survey';
import { NOT_SCRAPED } from './remarks';
import { nodeSetsOf, type LiveSource } from './scope';
import { highestSets, MAX_VALUES, type LiveAnswer, type LiveSeries, type Span } from './series';

export async function liveEvictions(source: LiveSource, query: Query, { from, to }: Span): Promise<LiveAnswer> {
  const { prometheus } = source;
  const since = lastEvaluation(from);
  const { nodeCount } = await surveyCluster(prometheus, gridOver(from, to).times);
  const grid = gridOver(since + 1, to, MAX_VALUES / nodeCount);
  const [{ byNode, known }, nodeRoles] = await Promise.all([
    readEvictions(prometheus, since, grid),
    readNodeRoles(prometheus, grid),
  ]);
  if (!known.includes(true)) {
    return { times: grid.times, series: [], warnings: [{ message: NOT_SCRAPED }], notes: [] };
  }

  const totals = new Map([...byNode].map(([node, counts]) => [node, cumsum(counts)]));
  const evictedFrom = [...totals].filter(([, total]) => total.at(-1)).map(([node]) => node);
  const selected = nodeSetsOf({ ...source, query }, nodeRoles.roleOf, evictedFrom);
  const { sets, warnings } = highestSets(selected, totals);
  // No evictions are a line at 0, since an empty panel would say that they are unknown.
  const series = (sets.length > 0 ? sets : [{ labels: {}, nodes: [] }]).map(({ labels, nodes }): LiveSeries => ({
    title: nodes.length > 0 ? 'Evictions' : 'No evictions',
    shows: 'stage',
    labels,
    whatIf: false,
    values: known.map((isKnown, step) => (isKnown ? sum(nodes, (node) => totals.get(node)?.[step]) : null)),
  }));
  return { times: grid.times, series, warnings, notes: [] };
}
