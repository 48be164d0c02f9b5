import type { DataFrame, DataQueryRequest } from '@grafana/data';
import { migrateQuery } from '../model/query';
import type { Ask } from '../query/engine';
import { ANNOTATION } from './annotationSupport';
import { withNotices } from './frames/notices';
import { kindNamed } from './kinds/queryKinds';
import type { SavedQuery } from './savedQuery';
import type { Connect } from './source/connector';
import type { Watch } from './streamAnswers';
import { interpolateQuery } from './variables/interpolateQuery';
import { withAdHocFilters } from './variables/withAdHocFilters';

interface Asker {
  uid: string;
  connect: Connect;
  request: DataQueryRequest<SavedQuery>;
  watch: Watch;
}

/** The way from a saved query to its frames, for panels, variables and annotations alike. */
export async function answerQuery(saved: SavedQuery, { uid, connect, request, watch }: Asker): Promise<DataFrame[]> {
  const migrated = migrateQuery(saved);
  const kind = kindNamed(migrated.kind);
  const missing = kind.missing?.(migrated);
  if (missing) {
    return withNotices([], [], missing);
  }
  const query = withAdHocFilters(interpolateQuery(migrated, request.scopedVars), request.filters);
  const ask: Ask = { from: request.range.from.valueOf(), to: request.range.to.valueOf(), signal: watch.signal };
  const context = { ...(await connect()), uid, request, ask, show: watch.show };
  if (saved.queryType === ANNOTATION && kind.annotate) {
    return kind.annotate(context, query);
  }
  ask.onProgress = ({ done, total }) => watch.tell(`Still reading: ${Math.floor((100 * done) / total)}% so far.`);
  return kind.run(context, query);
}
