/** Links from a table's rows to the Trends and Incident dashboards. The runs around a row choose the range, not the panel's own. */
import { bisectLeft, bisectRight, extent, min, rollups } from 'd3-array';
import type { Incident } from '../../incidents/incident';
import { isSet, type Filter } from '../../model/filter';
import type { Finding } from '../../model/finding';
import type { Query } from '../../model/query';
import type { SeriesRef } from '../../model/series';
import { DAY_MS } from '../../model/units';
import { EVERY_RUN } from '../../results/results';
import { resolveJobs } from '../../series/jobs';
import { quietly, runsOf } from '../../series/selectRuns';
import { TRENDS_PAGE, trendsPageQuery } from '../../series/trendsPage';
import type { PanelContext } from '../kinds/queryKind';
import { adHocFilterText, RUN_KEY } from '../variables/withAdHocFilters';
import { stretchesOf, withMargins, type TimeSpan } from './stretches';
import type { RowLink } from './tableFrame';

/** Shown on either side of what a row is about. More give more to judge it by, and make it smaller. */
export const RUNS_AROUND = 30;

/** The links of further jobs open on a month. More fit more links to their runs, and cost a request or more each. */
const JOBS_READ = 12;

/** What a row is about. */
export interface ChartTarget extends SeriesRef {
  /** When it began; by default, at the newest run. */
  time?: number;
  recovery?: Finding['recovery'];
  /** In place of a range around `time`. */
  span?: TimeSpan;
  /** Drawn beside its own. */
  otherJobs?: string[];
}

export async function trendLink<Row>(
  panel: PanelContext,
  query: Query,
  rows: Row[],
  targetOf: (row: Row) => ChartTarget
): Promise<RowLink<Row>> {
  const spanOf = await spansFor(panel, rows.map(targetOf));
  const url = (row: Row) => chartQuery(panel, query, targetOf(row), spanOf(targetOf(row)));
  return { title: 'Open the chart', field: 'trendLink', prefix: `${TRENDS_PAGE}?`, url };
}

/** Keeps the panel's jobs, since they decide what the incident holds. */
export async function incidentLink(
  panel: PanelContext,
  query: Query,
  incidents: Incident[]
): Promise<RowLink<Incident>> {
  const targetsOf = ({ members }: Incident) => members.map((member) => ({ ...member, time: member.firstRun.start }));
  const spanOf = await spansFor(panel, incidents.flatMap(targetsOf));
  function url(incident: Incident): string {
    const [first, last] = extent(targetsOf(incident).flatMap((target) => spanOf(target) ?? []));
    const { from, to } = rangeOf(panel, first === undefined ? undefined : [first, last]);
    const jobs = query.jobs.length > 0 ? query.jobs : ['$__all'];
    const variables = [['datasource', panel.uid], ['incident', incident.id], ...jobs.map((job) => ['job', job])];
    const texts = variables.map(([name, value]) => `var-${name}=${encodeURIComponent(value)}`);
    return `${texts.join('&')}&from=${from}&to=${to}${filtersOf(panel, query)}`;
  }
  return { title: 'Open the incident', field: 'incidentLink', prefix: '/d/perftrends-incident?', url };
}

/** The query string that opens the Trends dashboard on a series. */
export function chartQuery(panel: PanelContext, query: Query, target: ChartTarget, span?: TimeSpan): string {
  const own = trendsPageQuery(target, { datasourceUid: panel.uid, ...rangeOf(panel, span) });
  const otherJobs = (target.otherJobs ?? []).map((job) => `&var-job=${encodeURIComponent(job)}`);
  return own + otherJobs.join('') + filtersOf(panel, query);
}

function rangeOf({ request: { range } }: PanelContext, span?: TimeSpan): { from: number; to: number } {
  const [from, to] = span ? withMargins(span) : [range.from.valueOf(), Infinity];
  // Runs after the panel's end would be judged too, and could give other verdicts.
  return { from, to: Math.min(to, range.to.valueOf()) };
}

/** The panel's ad hoc filters and run filters, as ad hoc filters. */
function filtersOf({ request: { filters: adHoc = [] } }: PanelContext, { filters, runs }: Query): string {
  const ofSeries = filters.filter(({ label }) => adHoc.some(({ key }) => key === label));
  const ofRuns = runs.filters.filter(isSet).map((filter): Filter => ({ ...filter, label: RUN_KEY + filter.label }));
  return [...ofSeries, ...ofRuns]
    .map((filter) => `&var-filters=${encodeURIComponent(adHocFilterText(filter))}`)
    .join('');
}

async function spansFor(
  panel: PanelContext,
  targets: ChartTarget[]
): Promise<(target: ChartTarget) => TimeSpan | undefined> {
  const unplaced = targets.filter(({ span }) => !span);
  const earliest = rollups(
    unplaced,
    (ofJob) => min(ofJob, ({ time }) => time),
    ({ job }) => job
  );
  const starts = new Map(
    await Promise.all(
      earliest.slice(0, JOBS_READ).map(async ([job, since]) => [job, await runStarts(panel, job, since)] as const)
    )
  );
  const end = panel.request.range.to.valueOf();
  const monthBefore = ({ time = end }: ChartTarget) => [time - 30 * DAY_MS, end];
  return (target) => target.span ?? spanAround(target, starts.get(target.job) ?? monthBefore(target));
}

/** Ascending, up to the panel's end, from some runs before `since`. */
async function runStarts({ engine, scope }: PanelContext, name: string, since?: number): Promise<number[]> {
  const context = quietly({ ...scope, warn() {} });
  const [job] = await resolveJobs(engine, [name], context);
  const to = scope.to ?? Infinity;
  const later = since === undefined ? [] : await runsOf(engine, job, { ...EVERY_RUN, from: since, to }, context);
  const earlier = await runsOf(engine, job, { ...EVERY_RUN, to: since ?? to, limit: RUNS_AROUND + 1 }, context);
  return [...new Set([...earlier, ...later].map(({ start }) => start))];
}

function spanAround({ time = Infinity, recovery }: ChartTarget, starts: number[]): TimeSpan | undefined {
  const first = Math.min(bisectLeft(starts, time), starts.length - 1);
  const end = recovery ? bisectRight(starts, recovery.firstRun.start) + RUNS_AROUND : Infinity;
  const shown = starts.slice(Math.max(0, first - RUNS_AROUND), end);
  // The run before a change is always shown, but not what lies years before that.
  const stretch = stretchesOf(shown).find(([, to]) => to >= starts[Math.max(0, first - 1)]);
  return stretch && [stretch[0], shown[shown.length - 1]];
}
