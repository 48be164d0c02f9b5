import { formatFilterText } from '../../model/filterText';
import { labelValue, NODE_GROUP } from '../../model/labels';
import type { SeriesRef } from '../../query/series';
import type { QueryContext } from '../kinds/queryKind';
import type { RowLink } from './tableFrame';

export type LinkContext = Pick<QueryContext, 'uid' | 'request'>;

/** Opens a row's series in the Trends dashboard, over a range as long as the panel's and centred on `timeOf` if it can be. */
export function trendLink<Row extends SeriesRef>(
  { uid, request }: LinkContext,
  timeOf: (row: Row) => number = () => Infinity
): RowLink<Row> {
  const end = request.range.to.valueOf();
  const length = end - request.range.from.valueOf();
  return {
    title: 'Open the trend',
    field: 'trendLink',
    prefix: '/d/perftrends-trends?',
    url(row) {
      const { [NODE_GROUP]: _, ...labels } = row.labels;
      const to = Math.round(Math.min(end, timeOf(row) + length / 2));
      return Object.entries({
        'var-datasource': uid,
        'var-job': row.job,
        'var-metric': row.metric,
        'var-stat': row.stat,
        'var-node_group': labelValue(row.labels, NODE_GROUP) || '$__all',
        // The dashboard opens on one component and resource, which would hide any other series.
        'var-component': '$__all',
        'var-resource': '$__all',
        'var-series': formatFilterText(labels),
        from: to - length,
        to,
      })
        .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
        .join('&');
    },
  };
}
