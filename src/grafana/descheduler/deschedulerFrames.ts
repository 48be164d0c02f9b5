import type { DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import type { Query } from '../../model/query';
import type { Remarks } from '../../descheduler/queries/remarks';
import { liveRuns } from '../../descheduler/queries/runs';
import type { LiveSource } from '../../descheduler/queries/scope';
import { liveSeries } from '../../descheduler/queries/series';
import { liveTable } from '../../descheduler/queries/table';
import { createNamer } from '../../names/namer';
import { createContext } from '../../series/engine';
import { counted } from '../../answers/columns';
import { listRuns } from '../../answers/runs';
import { delegatedPrometheus, NO_PROMETHEUS } from './delegatedPrometheus';
import { liveFrames, perRunFrames } from './liveFrames';
import { liveTableFrame } from './liveTableFrame';
import { withNotice, withNotices } from '../frames/notices';
import { lineFrame } from '../frames/summaries';
import type { PanelContext } from '../kinds/queryKind';

interface Drawing extends Remarks {
  frames: DataFrame[];
}

type LivePanel = Omit<PanelContext, 'engine'>;

export function withoutResults(panel: LivePanel, query: Query): Promise<DataFrame[]> {
  return framesOf(panel, query, (source) => draw(source, panel, query));
}

export function runByRun(panel: PanelContext, query: Query): Promise<DataFrame[]> {
  return framesOf(panel, query, (source) => drawRuns(source, panel, query));
}

async function framesOf({ options, scope }: LivePanel, query: Query, paint: (source: LiveSource) => Promise<Drawing>) {
  if (options.prometheusUid === '') {
    return query.layout === 'summary'
      ? [lineFrame(NO_PROMETHEUS, true)]
      : withNotice([], { severity: 'info', text: 'No Prometheus.' });
  }
  const context = createContext(scope);
  const prometheus = await delegatedPrometheus(options.prometheusUid, context);
  const { frames, warnings, notes } = await paint({ prometheus, namer: createNamer(options.namingRules) });
  return [...new Set(notes)].reduce(
    (noted, text) => withNotice(noted, { severity: 'info', text }),
    withNotices(frames, [...warnings, ...context.warnings()])
  );
}

async function draw(source: LiveSource, panel: LivePanel, query: Query): Promise<Drawing> {
  const { range, maxDataPoints } = panel.request;
  const span = { from: range.from.valueOf(), to: range.to.valueOf(), maxPoints: maxDataPoints };
  if (query.layout === 'summary') {
    const { columns, warnings, notes } = await liveTable(
      source,
      { ...query, descheduler: { ...query.descheduler, by: 'all' } },
      span.to
    );
    const healthy = [`${counted(Number(columns[0].cells[0] ?? 0), 'node')} at the end of this range.`, ...notes].join(
      ' '
    );
    return { frames: [lineFrame(warnings.at(0)?.message ?? healthy, warnings.length > 0)], warnings: [], notes: [] };
  }
  if (query.descheduler.view === 'table') {
    const table = await liveTable(source, query, span.to);
    return { ...table, frames: [liveTableFrame(table)] };
  }
  const answer = await liveSeries(source, query, span);
  return { ...answer, frames: liveFrames(answer, query) };
}

async function drawRuns(source: LiveSource, { engine, scope }: PanelContext, query: Query): Promise<Drawing> {
  const listed = await listRuns(engine, query, scope);
  // A run that left no results has no point in a trend.
  const withResults = listed.runs.filter(({ run }) => run.metrics.length > 0);
  const drawings = await Promise.all(
    groups(withResults, ({ job }) => job).map(async ([job, rows]) => {
      const runs = rows.map(({ run }) => run);
      const answer = await liveRuns(source, query, runs);
      return { ...answer, frames: perRunFrames(job, runs, answer, query) };
    })
  );
  return {
    frames: drawings.flatMap(({ frames }) => frames),
    warnings: [listed, ...drawings].flatMap(({ warnings }) => warnings),
    notes: drawings.flatMap(({ notes }) => notes),
  };
}
