import type { DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import type { Query } from '../../model/query';
import type { Remarks } from '../../query/deschedulerRemarks';
import { liveRuns } from '../../query/deschedulerRuns';
import type { LiveSource } from '../../query/deschedulerScope';
import { liveSeries } from '../../query/deschedulerSeries';
import { liveTable } from '../../query/deschedulerTable';
import { startAsking } from '../../query/engine';
import { listRuns } from '../../query/listRuns';
import { delegatedPrometheus } from '../descheduler/delegatedPrometheus';
import { DeschedulerEditor } from '../descheduler/deschedulerEditor';
import { liveFrames, perRunFrames } from '../descheduler/liveFrames';
import { liveTableFrame } from '../descheduler/liveTableFrame';
import { withNotice, withNotices } from '../frames/notices';
import { missingJob } from './missing';
import type { QueryContext, QueryKind } from './queryKind';

interface Drawing extends Remarks {
  frames: DataFrame[];
}

export const descheduler: QueryKind = {
  kind: 'descheduler',
  label: 'Descheduler',
  description: 'Live scores and verdicts from Prometheus',
  Editor: DeschedulerEditor,
  missing: (query) => (query.descheduler.view === 'runs' ? missingJob(query) : undefined),
  async run(context, query) {
    const asking = startAsking(context.ask);
    const source = {
      prometheus: await delegatedPrometheus(context.options.prometheusUid, asking),
      namer: context.engine.namer,
    };
    const { frames, warnings, notes } = await draw(source, context, query);
    return [...new Set(notes)].reduce(
      (noted, text) => withNotice(noted, { severity: 'info', text }),
      withNotices(frames, [...warnings, ...asking.warnings()])
    );
  },
};

async function draw(source: LiveSource, context: QueryContext, query: Query): Promise<Drawing> {
  const { range, maxDataPoints } = context.request;
  const span = { from: range.from.valueOf(), to: range.to.valueOf(), maxPoints: maxDataPoints };
  switch (query.descheduler.view) {
    case 'runs':
      return drawRuns(source, context, query);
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

async function drawRuns(source: LiveSource, { engine, ask }: QueryContext, query: Query): Promise<Drawing> {
  const listed = await listRuns(engine, query, ask);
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
