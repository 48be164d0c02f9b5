import { groups } from 'd3-array';
import * as z from 'zod';
import { assess, decisionsOf } from '../incidents/assess';
import { compileKnown } from '../incidents/decide/decide';
import { activityOf } from '../incidents/health/activity';
import { referenceTimesOf, retiredOf } from '../incidents/health/state';
import { inCommitOrder } from '../incidents/load';
import { coverageOf, unjudgedSeries, whyJobUnjudged } from '../incidents/unjudged';
import type { Unjudged } from '../model/finding';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { pickMetrics } from '../model/selector';
import { withoutBrokenValues } from '../series/brokenValues';
import { createContext, type Answer, type Engine, type QueryContext, type QueryScope } from '../series/engine';
import { explainSelection } from '../series/explainMistakes';
import { warnIfIdle } from '../series/idleEntries';
import { countValues } from '../series/measurements';
import { planMetrics, readSeries, type MetricPlan } from '../series/loadSeries';
import { hasResults, quietly, selectRuns } from '../series/selectRuns';
import type { Series } from '../series/series';
import { compileSlos, hasSimpleTwin, sloRows, slosInForce, type SloRow } from '../series/slos';
import { caveatOf, onlyIn, quantityColumn, runColumn, seriesColumns } from './columns';
import { defineKind, type Sheet } from './kind';
import { flag, queryOf, requiredJob, seriesOptions, someOf, triageOption } from './options';

export interface SloAnswer extends Answer {
  /** Breaches first, then the least headroom. Series that have gone come last. */
  rows: SloRow[];
  unjudged: Unjudged[];
  /** The jobs whose breaches trip no gate, and those of them that were not asked for by name. */
  retired: string[];
  leftOut: string[];
}

export const sloKind = defineKind({
  usage: 'slo <source>',
  description: 'check the newest results against their SLOs',
  options: {
    ...seriesOptions,
    ...requiredJob,
    ...triageOption,
    repo: flag('<dir>', 'a local clone, whose commits put the runs in order', z.string().optional()),
    failOn: flag(
      '<what...>',
      'exit with 1 if the newest run breaches one, and with 3 where something is unjudged',
      someOf('breach', 'unjudged').optional()
    ),
  },
  async reply(options, { engine, scope }) {
    const answer = await checkSlos(engine, queryOf(options), scope);
    const { rows, unjudged, retired, leftOut, warnings } = answer;
    const json = rows.map(({ run, lastBreach, isUsual, ...rest }) => ({
      ...rest,
      run: run.id,
      lastBreach: lastBreach?.id,
    }));
    const breaches = rows.filter((row) => sloStatusText(row) === 'breached' && !retired.includes(row.job));
    const found = { breach: breaches.length, unjudged: unjudged.length };
    const gate = { selected: rows.length, found };
    return { result: { rows: json, unjudged, leftOut }, sheet: sloSheet(answer), gate, warnings };
  },
});

export async function checkSlos(engine: Engine, query: Query, scope: QueryScope): Promise<SloAnswer> {
  const context = createContext({ ...scope, isLight: true });
  const slos = slosInForce(engine.settings.slos);
  const jobs = await Promise.all(
    (await selectRuns(engine, query, context)).map((own) => inCommitOrder(engine, own, context))
  );
  const planned = { jobs, plans: await planMetrics(engine, query, jobs, context) };
  const plans = planned.plans.filter(
    ({ metric, selected }) =>
      slos.some(({ metrics }) => pickMetrics(metrics, [metric]).length > 0) &&
      (query.metrics.length > 0 || !hasSimpleTwin(metric, selected.runs))
  );
  const rows: SloRow[] = [];
  const unmeasured: Series[] = [];
  const sloOf = compileSlos(engine.settings.slos, context);
  for (const [done, plan] of plans.entries()) {
    scope.onProgress?.({ done, total: plans.length });
    // Each series alone, since a fold could hide a breach; and with every stat, since the allowance needs `SlowCount`.
    const { wants, regroup = (id) => id, across } = plan.shape;
    const whole = { ...plan, shape: { across, wants: () => true } };
    const all = (await readSeries(engine, whole, context, runsToCheck(plan))).map(withoutBrokenValues);
    unmeasured.push(...all.filter((series) => countValues(series.values) === 0 && wants(series) && sloOf(series)));
    const results = sloRows(all, engine.settings, context).filter(wants).sort(worstFirst);
    const grouped = results.map((row) => ({ ...row, labels: regroup(row).labels }));
    rows.push(
      ...groups(grouped, ({ labels, stat, unit }) => JSON.stringify([labels, stat, unit])).map(([, [worst]]) => worst)
    );
  }
  await markKnown(engine, query, rows, context);
  if (rows.length > 0 || query.filters.length + query.stats.length > 0) {
    await explainSelection(engine, query, rows, plans, context);
  }
  if (rows.length === 0 && context.warnings().length === 0) {
    const message =
      'No SLO covers these results. The official ones are for API call latency and pod startup; the settings can add others.';
    context.warn({ code: 'no-slo', message });
  }
  for (const slo of slos.slice(0, engine.settings.slos.length)) {
    await warnIfIdle(engine, `The SLO ${slo.name}`, slo, planned, context);
  }
  const active = jobs.map((own) => ({
    job: own.job.name,
    activity: activityOf(engine, own),
    unjudged: whyJobUnjudged(own),
  }));
  const retired = retiredOf(active, (await referenceTimesOf(engine, active, context)).sourceRanAt);
  const { leftOut, unjudged: ofJobs } = coverageOf(active, retired, query.jobs);
  const ofSeries = [
    ...rows.filter(isMissed).map((row) => unjudgedSeries(row, 'missing from the newest run')),
    ...unmeasured.map((series) => unjudgedSeries(series, 'reported only as 0')),
  ];
  const unjudged = [...ofJobs, ...ofSeries.filter(({ job }) => !retired.includes(job))];
  return { rows: rows.sort(worstFirst), unjudged, retired, leftOut, warnings: context.warnings() };
}

/** A breach by a series whose incident someone is on fails no gate, as it raises no alert. */
async function markKnown(engine: Engine, query: Query, rows: SloRow[], context: QueryContext): Promise<void> {
  const breaches = rows.filter(({ status }) => status === 'breached');
  if (breaches.length > 0 && (await decisionsOf(engine, context)).length > 0) {
    const metrics = [...new Set(breaches.map(({ metric }) => metric))];
    const { all } = await assess(engine, { ...query, metrics, groupBy: [] }, { ...context, ...quietly(context) });
    const knownAs = compileKnown(all.members);
    breaches.forEach((row) => (row.knownAs = knownAs(row)));
  }
}

/** A call that only some runs make is not missed, unless it was in breach when last seen. */
const isMissed = ({ runsSince, isUsual, status }: SloRow) => runsSince > 0 && (isUsual || status === 'breached');

/** A test may leave a metric out of a run or two. After this many, it has gone. */
const MISSING_RUNS = 3;

function runsToCheck({ metric, selected: { runs } }: MetricPlan): Run[] {
  const own = runs.filter(({ metrics }) => metrics.includes(metric));
  const since = runs.slice(runs.indexOf(own[own.length - 1]) + 1).filter(hasResults);
  return since.length < MISSING_RUNS ? own : [...own, ...since];
}

/** A series that has gone neither meets nor breaches anything now. */
export const sloStatusText = ({ status, runsSince, knownAs }: SloRow) =>
  runsSince > 0 ? 'gone' : knownAs ? 'known' : status;

function worstFirst(a: SloRow, b: SloRow): number {
  const rank = (row: SloRow) => ({ breached: 0, known: 1, forgiven: 1, met: 1, gone: 2 })[sloStatusText(row)];
  return rank(a) - rank(b) || a.headroom - b.headroom;
}

export function sloSheet({ rows, unjudged, leftOut }: SloAnswer): Sheet<SloRow> {
  return {
    rows,
    columns: [
      {
        title: 'Status',
        value: sloStatusText,
        colours: { breached: 'red', known: 'orange', forgiven: 'orange', met: 'green' },
        width: 115,
      },
      { title: 'Headroom', type: 'percent', value: ({ headroom }) => headroom },
      ...seriesColumns(rows, (row) => ({ ...row, time: row.run.start })),
      quantityColumn('Latest', ({ value }) => value),
      quantityColumn('Limit', ({ slo }) => slo.limit),
      { title: 'Breaches', type: 'count', value: ({ breaches }) => breaches },
      { title: 'Runs', type: 'count', value: ({ runs }) => runs },
      ...onlyIn<SloRow>(
        'panel',
        { title: 'SLO', value: ({ slo }) => slo.name, minWidth: 200 },
        runColumn('Latest run', 'runLink', ({ run }) => run),
        runColumn('Last breach', 'lastBreachLink', ({ lastBreach }) => lastBreach)
      ),
    ],
    caveat: caveatOf(unjudged, leftOut),
  };
}
