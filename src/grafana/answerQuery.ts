import type { DataFrame } from '@grafana/data';
import { migrateQuery } from '../model/query';
import type { QueryScope } from '../series/engine';
import { withNotices } from './frames/notices';
import type { PanelContext } from './kinds/queryKind';
import { kindNamed } from './kinds/queryKinds';
import type { SavedQuery } from './options';
import type { QueryMonitor } from './streamAnswers';
import { interpolateQuery } from './variables/interpolateQuery';
import { withAdHocFilters } from './variables/withAdHocFilters';

/** Annotations arrive through the same `query` as panels, and this `queryType` tells them apart. */
export const ANNOTATION = 'annotation';

export type Connection = Pick<PanelContext, 'engine' | 'options'>;

interface Caller extends Pick<PanelContext, 'uid' | 'request'> {
  connect(): Promise<Connection>;
  monitor: QueryMonitor;
}

/** The way from a saved query to its frames, for panels, variables and annotations alike. */
export async function answerQuery(saved: SavedQuery, { uid, connect, request, monitor }: Caller): Promise<DataFrame[]> {
  const migrated = migrateQuery(saved);
  const kind = kindNamed(migrated.kind);
  const missing = kind.missing?.(migrated);
  if (missing) {
    return withNotices([], [], missing);
  }
  const query = withAdHocFilters(interpolateQuery(migrated, request.scopedVars), request.filters);
  const scope: QueryScope = {
    from: request.range.from.valueOf(),
    to: request.range.to.valueOf(),
    signal: monitor.signal,
  };
  const panel = { ...(await connect()), uid, request, scope, show: monitor.show };
  if (saved.queryType === ANNOTATION && kind.annotate) {
    return kind.annotate(panel, query);
  }
  scope.onProgress = ({ done, total }) => monitor.tell(`Still reading: ${Math.floor((100 * done) / total)}% so far.`);
  return kind.run(panel, query);
}
