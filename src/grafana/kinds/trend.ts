import type { DataFrame } from '@grafana/data';
import type { Query } from '../../model/query';
import { trend as findTrend, type TrendAnswer } from '../../answers/trend';
import { TrendEditor } from '../editor/trendEditor';
import { withNotices } from '../frames/notices';
import { trendFrames } from '../frames/trendFrames';
import type { SavedQuery } from '../options';
import { missingJobOrMetric, type PanelContext, type QueryKind } from './queryKind';

/** More lines than this freeze a panel, and nobody could read them. */
const MAX_DRAWN = 500;

export const trend: QueryKind = {
  kind: 'trend',
  label: 'Trend',
  description: 'A metric from run to run',
  Editor: TrendEditor,
  alertable: true,
  missing: missingJobOrMetric,
  async run(panel, query) {
    const onPartial = (partial: TrendAnswer) => panel.show(draw(panel, query, partial));
    return draw(panel, query, await findTrend(panel.engine, query, { ...panel.scope, onPartial }));
  },
};

function draw({ request }: PanelContext, { legend }: Query, { series, warnings }: TrendAnswer): DataFrame[] {
  const frames = trendFrames(series.slice(0, MAX_DRAWN), {
    legend,
    alwaysNamed: labelsTellingApart(request.targets),
    range: [request.range.from.valueOf(), request.range.to.valueOf()],
  });
  const cut = {
    message: `Only ${MAX_DRAWN} of ${series.length} series are drawn. Choose a stat, add a filter or group them.`,
  };
  return withNotices(frames, series.length > MAX_DRAWN ? [cut, ...warnings] : warnings);
}

/** What differs between a panel's queries belongs in the legend of each. */
function labelsTellingApart(targets: SavedQuery[]): string[] {
  const trends = targets.filter(({ hide, kind = trend.kind }) => !hide && kind === trend.kind);
  return (['job', 'metric', 'stat'] as const).filter(
    (label) => new Set(trends.map((target) => String(target[`${label}s`] ?? ''))).size > 1
  );
}
