import { statName } from '../formats/statName';
import { compileFilters, type Filter } from '../model/filter';
import { labelValue, NODE_GROUP, normalLabels } from '../model/labels';
import type { Query } from '../model/query';
import type { Fold, SeriesId } from '../model/series';
import type { MetricPick } from './selectMetrics';

export type SeriesRequest = Pick<Query, 'stats' | 'filters' | 'nodeGroups' | 'across' | 'groupBy'>;

/** Which of a metric's series a query wants, and how it folds them. */
export interface SeriesShape {
  wants(id: SeriesId): boolean;
  across: Fold;
  /** The series that one is folded into; absent without "group by". */
  regroup?(id: SeriesId): SeriesId;
}

export function labelFilters({ filters, nodeGroups }: SeriesRequest): Filter[] {
  return [...filters, { label: NODE_GROUP, operator: '=', values: nodeGroups }];
}

/** `Perc99` and `p99` are one stat. No stats means all. */
export function compileStats(stats: string[]): (stat: string) => boolean {
  const wanted = new Set([...stats, ...stats.map(statName)]);
  return (stat) => wanted.size === 0 || wanted.has(stat);
}

export function seriesShape(request: SeriesRequest, picks: MetricPick[]): SeriesShape {
  const tests = picks.map((pick) => {
    const hasLabels = compileFilters([...labelFilters(request), ...pick.filters]);
    const isStat = compileStats(request.stats.length > 0 ? request.stats : pick.stats);
    return ({ labels, stat }: SeriesId) => isStat(stat) && hasLabels(labels);
  });
  const { across, groupBy } = request;
  const regroup = (id: SeriesId) => ({
    ...id,
    labels: normalLabels(groupBy.map((name) => [name, labelValue(id.labels, name)])),
  });
  return { wants: (id) => tests.some((test) => test(id)), across, regroup: groupBy.length > 0 ? regroup : undefined };
}
