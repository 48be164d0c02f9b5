import type { DataFrame } from '@grafana/data';
import type { Query } from '../../model/query';
import { listRuns } from '../../answers/runs';
import { trend as findTrend, type TrendAnswer } from '../../answers/trend';
import { resolveJobs } from '../../series/jobs';
import { TRENDS_PAGE } from '../../series/trendsPage';
import { TrendEditor } from '../editor/trendEditor';
import { KEEP_ESCAPES } from '../frames/keepEscapes';
import { withNotices } from '../frames/notices';
import { trendFrames } from '../frames/trendFrames';
import { chartQuery } from '../frames/trendLink';
import { trendSummary } from '../frames/trendSummary';
import type { SavedQuery } from '../options';
import { missingJobOrMetric, type PanelContext, type QueryKind } from './queryKind';

/** More lines than this freeze a panel, and nobody could read them. */
const MAX_DRAWN = 500;
/** Where the range has no run, a link offers this many of the newest. More cost reads. */
const RUNS_OFFERED = 50;

export const trend: QueryKind = {
  kind: 'trend',
  label: 'Trend',
  description: 'A metric from run to run',
  Editor: TrendEditor,
  layouts: ['summary'],
  alertable: true,
  missing: missingJobOrMetric,
  async run(panel, query) {
    if (query.layout === 'summary') {
      return [await summarise(panel, query)];
    }
    // Where only one of several jobs has such series, nothing else would say which.
    const jobs = await resolveJobs(panel.engine, query.jobs, { signal: panel.scope.signal, warn() {} });
    const named = [...(jobs.length > 1 ? ['job'] : []), ...labelsTellingApart(panel.request.targets)];
    const onPartial = (partial: TrendAnswer) => panel.show(draw(panel, query, named, partial));
    return draw(panel, query, named, await findTrend(panel.engine, query, { ...panel.scope, onPartial }));
  },
};

async function summarise({ engine, scope, request: { range } }: PanelContext, query: Query): Promise<DataFrame> {
  const answer = await findTrend(engine, { ...query, overlays: [] }, scope);
  const hasNoRuns = answer.series.length === 0 && answer.warnings.some(({ code }) => code === 'no-runs');
  const newest = { ...query, runs: { ...query.runs, last: RUNS_OFFERED } };
  const { runs } = hasNoRuns ? await listRuns(engine, newest, { signal: scope.signal }) : { runs: [] };
  return trendSummary(
    answer,
    [range.from.valueOf(), range.to.valueOf()],
    runs.map(({ run }) => run.start)
  );
}

function draw(
  panel: PanelContext,
  query: Query,
  alwaysNamed: string[],
  { series, warnings }: TrendAnswer
): DataFrame[] {
  const { request } = panel;
  const frames = trendFrames(series.slice(0, MAX_DRAWN), {
    legend: query.legend,
    ownChart: (each) => `${TRENDS_PAGE}?${chartQuery(panel, query, each)}${KEEP_ESCAPES}`,
    uid: panel.uid,
    alwaysNamed,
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
