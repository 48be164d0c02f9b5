import type { DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import { messageOf } from '../../model/problems';
import type { Query } from '../../model/query';
import { liveComparison } from '../../descheduler/queries/comparison';
import { liveEvictions } from '../../descheduler/queries/evictions';
import { liveNodeGroups } from '../../descheduler/queries/nodeGroups';
import type { Remarks } from '../../descheduler/queries/remarks';
import { liveRuns } from '../../descheduler/queries/runs';
import type { LiveSource } from '../../descheduler/queries/scope';
import { liveSeries } from '../../descheduler/queries/series';
import { liveTable } from '../../descheduler/queries/table';
import { createNamer } from '../../names/namer';
import type { ReadContext } from '../../results/results';
import { createContext } from '../../series/engine';
import { counted } from '../../answers/columns';
import { listRuns } from '../../answers/runs';
import { balanceFrame, namesEvictedAgain } from './balanceFrame';
import { delegatedPrometheus, NO_PROMETHEUS } from './delegatedPrometheus';
import { liveFrames, perRunFrames } from './liveFrames';
import { liveTableFrame } from './liveTableFrame';
import { withNotice, withNotices } from '../frames/notices';
import { lineFrame } from '../frames/summaries';
import { tableFrame } from '../frames/tableFrame';
import type { PanelContext } from '../kinds/queryKind';
import { formatTime, periodsOf } from '../periods';

interface Drawing extends Remarks {
  frames: DataFrame[];
}

type LivePanel = Omit<PanelContext, 'engine'>;

export async function withoutResults(panel: LivePanel, query: Query): Promise<DataFrame[]> {
  if (query.layout === 'summary' && query.descheduler.view === 'comparison') {
    return [periodsLine(panel, query)];
  }
  return framesOf(panel, query, (source) => draw(source, panel, query));
}

export function runByRun(panel: PanelContext, query: Query): Promise<DataFrame[]> {
  return framesOf(panel, query, (source) => drawRuns(source, panel, query));
}

/** A variable needs its field even where there is nothing to list. */
export async function nodeGroupFrames({ options, scope, request: { range } }: LivePanel): Promise<DataFrame[]> {
  const span = { from: range.from.valueOf(), to: range.to.valueOf() };
  const names =
    options.prometheusUid === '' ? [] : await liveNodeGroups(await sourceOf(options, createContext(scope)), span);
  return [tableFrame('Choices', names, [{ name: 'text', value: (name) => name }])];
}

/** Where a comparison's periods lie. A time that cannot be used is explained here, since its table can only fail. */
function periodsLine({ request }: LivePanel, { descheduler }: Query): DataFrame {
  try {
    const periods = periodsOf(descheduler.changedAt, request);
    const [from, changedAt, to] = [periods.from, periods.changedAt, periods.to].map((at) => formatTime(at, request));
    const hint = descheduler.changedAt.trim() === '' ? ' Fill in "Changed at" to split the range elsewhere.' : '';
    return lineFrame(`Before: ${from} to ${changedAt}. After: ${changedAt} to ${to}.${hint}`, false);
  } catch (error) {
    return lineFrame(messageOf(error), true);
  }
}

async function sourceOf(
  { prometheusUid, namingRules }: LivePanel['options'],
  context: ReadContext
): Promise<LiveSource> {
  return { prometheus: await delegatedPrometheus(prometheusUid, context), namer: createNamer(namingRules) };
}

async function framesOf({ options, scope }: LivePanel, query: Query, paint: (source: LiveSource) => Promise<Drawing>) {
  if (options.prometheusUid === '') {
    return query.layout === 'summary'
      ? [lineFrame(NO_PROMETHEUS, true)]
      : withNotice([], { severity: 'info', text: 'No Prometheus.' });
  }
  const context = createContext(scope);
  const { frames, warnings, notes } = await paint(await sourceOf(options, context));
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
  if (query.descheduler.view === 'comparison') {
    const periods = periodsOf(query.descheduler.changedAt, panel.request);
    const { rows, warnings, notes } = await liveComparison(source, query, periods);
    return { frames: [balanceFrame(rows)], warnings, notes: [...namesEvictedAgain(rows), ...notes] };
  }
  const answer = await (query.descheduler.view === 'evictions' ? liveEvictions : liveSeries)(source, query, span);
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
