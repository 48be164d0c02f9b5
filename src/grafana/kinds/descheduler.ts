import type { DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import type { Query } from '../../model/query';
import type { Remarks } from '../../descheduler/queries/remarks';
import { liveRuns } from '../../descheduler/queries/runs';
import type { LiveSource } from '../../descheduler/queries/scope';
import { liveSeries } from '../../descheduler/queries/series';
import { liveTable } from '../../descheduler/queries/table';
import { createContext } from '../../series/engine';
import { listRuns } from '../../answers/runs';
import { delegatedPrometheus } from '../descheduler/delegatedPrometheus';
import { DeschedulerEditor } from '../descheduler/deschedulerEditor';
import { liveFrames, perRunFrames } from '../descheduler/liveFrames';
import { liveTableFrame } from '../descheduler/liveTableFrame';
import { withNotice, withNotices } from '../frames/notices';
import { missingJob, type PanelContext, type QueryKind } from './queryKind';

interface Drawing extends Remarks {
  frames: DataFrame[];
}

export const descheduler: QueryKind = {
  kind: 'descheduler',
  label: 'Descheduler',
  description: 'Live scores and verdicts from Prometheus',
  Editor: DeschedulerEditor,
  missing: (query) => (query.descheduler.view === 'runs' ? missingJob(query) : undefined),
  async run(panel, query) {
    const context = createContext(panel.scope);
    const source = {
      prometheus: await delegatedPrometheus(panel.options.prometheusUid, context),
      namer: panel.engine.namer,
    };
    const { frames, warnings, notes } = await draw(source, panel, query);
    return [...new Set(notes)].reduce(
      (noted, text) => withNotice(noted, { severity: 'info', text }),
      withNotices(frames, [...warnings, ...context.warnings()])
    );
  },
};

async function draw(source: LiveSource, panel: PanelContext, query: Query): Promise<Drawing> {
  const { range, maxDataPoints } = panel.request;
  const span = { from: range.from.valueOf(), to: range.to.valueOf(), maxPoints: maxDataPoints };
  switch (query.descheduler.view) {
    case 'runs':
      return drawRuns(source, panel, query);
    case 'table': {
      const table = await liveTable(source, query, span.to);
      return { ...table, frames: [liveTableFrame(table)] };
    }
    default: {
      const answer = await liveSeries(source, query, span);
      return { ...answer, frames: liveFrames(answer, query) };
    }
  }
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
