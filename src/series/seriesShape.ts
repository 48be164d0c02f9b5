import { isSet, type Filter } from '../model/filter';
import { labelValue, NODE_GROUP, normalLabels } from '../model/labels';
import type { Query } from '../model/query';
import { compilePicks, type MetricPick } from '../model/selector';
import type { Fold, SeriesId } from '../model/series';

export type SeriesRequest = Pick<Query, 'stats' | 'filters' | 'nodeGroups' | 'across' | 'groupBy'>;

/** Which of a metric's series a query wants, and how it folds them. */
export interface SeriesShape {
  wants(id: SeriesId): boolean;
  across: Fold;
  /** Whether `wants` may leave any out. */
  narrows?: boolean;
  /** The series that one is folded into; absent without "group by". */
  regroup?(id: SeriesId): SeriesId;
}

export function labelFilters({ filters, nodeGroups }: SeriesRequest): Filter[] {
  return [...filters, { label: NODE_GROUP, operator: '=', values: nodeGroups }];
}

export function seriesShape(request: SeriesRequest, picks: MetricPick[]): SeriesShape {
  const { across, groupBy } = request;
  const regroup = (id: SeriesId) => ({
    ...id,
    labels: normalLabels(groupBy.map((name) => [name, labelValue(id.labels, name)])),
  });
  const wants = compilePicks(picks, { stats: request.stats, where: labelFilters(request) });
  const choices = [
    request.stats,
    labelFilters(request).filter(isSet),
    ...picks.flatMap(({ stats, filters }) => [stats, filters]),
  ];
  return { wants, across, narrows: choices.flat().length > 0, regroup: groupBy.length > 0 ? regroup : undefined };
}
