import { formatFilterText } from '../model/filterText';
import { labelValue, NODE_GROUP } from '../model/labels';
import type { SeriesRef } from '../model/series';

/** The shipped Trends dashboard, below Grafana's root. */
export const TRENDS_PAGE = '/d/perftrends-trends';

const ALL = '$__all';

export interface TrendsView {
  datasourceUid?: string;
  from: number;
  to: number | 'now';
}

/** The query string that opens the Trends dashboard on one series. */
export function trendsPageQuery(series: SeriesRef, { datasourceUid, from, to }: TrendsView): string {
  const { [NODE_GROUP]: _, ...labels } = series.labels;
  const variables = {
    ...(datasourceUid !== undefined && { 'var-datasource': datasourceUid }),
    'var-job': series.job,
    'var-metric': series.metric,
    'var-stat': series.stat,
    'var-node_group': labelValue(series.labels, NODE_GROUP) || ALL,
    // The dashboard opens on one component and resource, which would hide any other series.
    'var-component': ALL,
    'var-resource': ALL,
    'var-series': formatFilterText(labels) || ALL,
    from,
    to,
  };
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
    .join('&');
}
