import type { DataFrame } from '@grafana/data';
import { migrateQuery } from '../model/query';
import type { Engine, QueryScope } from '../series/engine';
import { withNotices } from './frames/notices';
import { tableFrame } from './frames/tableFrame';
import type { PanelContext } from './kinds/queryKind';
import { kindNamed } from './kinds/queryKinds';
import { missingSource, readOptions, type SavedOptions, type SavedQuery } from './options';
import type { QueryMonitor } from './streamAnswers';
import { interpolateQuery } from './variables/interpolateQuery';
import { withAdHocFilters } from './variables/withAdHocFilters';

/** Annotations arrive through the same `query` as panels, and this `queryType` tells them apart. */
export const ANNOTATION = 'annotation';

interface Caller extends Pick<PanelContext, 'uid' | 'request'> {
  jsonData: SavedOptions;
  open(): Promise<Engine>;
  monitor: QueryMonitor;
}

/** The way from a saved query to its frames, for panels, variables and annotations alike. */
export async function answerQuery(
  saved: SavedQuery,
  { uid, jsonData, open, request, monitor }: Caller
): Promise<DataFrame[]> {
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
  const context = { options: readOptions(jsonData), uid, request, scope, show: monitor.show };
  const live = kind.runLive?.(context, query);
  if (live) {
    return live;
  }
  const lack = missingSource(context.options);
  if (lack) {
    // No error: a data source that is set up for live scores alone is not broken. A variable needs a field.
    return withNotices([tableFrame('Nothing', [], [{ name: 'text', value: () => '' }])], [{ message: lack }]);
  }
  const panel = { ...context, engine: await open() };
  if (saved.queryType === ANNOTATION && kind.annotate) {
    return kind.annotate(panel, query);
  }
  scope.onProgress = ({ done, total }) => monitor.tell(`Still reading: ${Math.floor((100 * done) / total)}% so far.`);
  return kind.run(panel, query);
}
