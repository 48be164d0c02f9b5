import type { SeriesRef } from '../../series/series';
import { TRENDS_PAGE, trendsPageQuery } from '../../series/trendsPage';
import type { PanelContext } from '../kinds/queryKind';
import type { RowLink } from './tableFrame';

export type LinkContext = Pick<PanelContext, 'uid' | 'request'>;

/** Opens a row's series in the Trends dashboard, over a range as long as the panel's and centred on its time if it can be. */
export function trendLink<Row>(
  { uid, request }: LinkContext,
  seriesOf: (row: Row) => SeriesRef & { time?: number }
): RowLink<Row> {
  const end = request.range.to.valueOf();
  const length = end - request.range.from.valueOf();
  return {
    title: 'Open the trend',
    field: 'trendLink',
    prefix: `${TRENDS_PAGE}?`,
    url(row) {
      const { time = Infinity, ...series } = seriesOf(row);
      const to = Math.round(Math.min(end, time + length / 2));
      return keepingEscapes(trendsPageQuery(series, { datasourceUid: uid, from: to - length, to }));
    },
  };
}

/**
 * Grafana's link sanitiser percent-decodes an address, which would split a label at its `&`. It leaves alone one that
 * cannot be decoded, so a lone `%` is added where decoding would change the meaning.
 */
function keepingEscapes(query: string): string {
  return /%(23|25|26|2B|5C)/.test(query) ? `${query}&%` : query;
}
