/** Links from a table's rows to the Trends dashboard. The runs around a row choose the range, not the panel's own. */
import { bisectLeft, bisectRight, groups, min } from 'd3-array';
import { isSet, type Filter } from '../../model/filter';
import type { Query } from '../../model/query';
import type { Run } from '../../model/run';
import { EVERY_RUN } from '../../results/results';
import { resolveJobs } from '../../series/jobs';
import { quietly, runsOf } from '../../series/selectRuns';
import type { SeriesRef } from '../../series/series';
import { TRENDS_PAGE, trendsPageQuery } from '../../series/trendsPage';
import type { PanelContext } from '../kinds/queryKind';
import { adHocFilterText, RUN_KEY } from '../variables/withAdHocFilters';
import { stretchesOf, withMargins, type TimeSpan } from './stretches';
import type { RowLink } from './tableFrame';

/** Shown on either side of what a row is about. More give more to judge it by, and make it smaller. */
const RUNS_AROUND = 30;

/** What a row is about. */
export interface ChartTarget extends SeriesRef {
  /** When it began; by default, at the newest run. */
  time?: number;
  recoveredRun?: Run;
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
  const unplaced = rows.map(targetOf).filter(({ span }) => !span);
  const starts = new Map(
    await Promise.all(
      groups(unplaced, ({ job }) => job).map(
        async ([job, targets]) =>
          [
            job,
            await runStarts(
              panel,
              job,
              min(targets, ({ time }) => time)
            ),
          ] as const
      )
    )
  );
  return {
    title: 'Open the chart',
    field: 'trendLink',
    prefix: `${TRENDS_PAGE}?`,
    url(row) {
      const target = targetOf(row);
      return chartQuery(panel, query, target, target.span ?? spanAround(target, starts.get(target.job) ?? []));
    },
  };
}

/** The query string that opens a series, under the ad hoc filters and run filters that the panel had. */
export function chartQuery({ uid, request }: PanelContext, query: Query, target: ChartTarget, span?: TimeSpan): string {
  const { range, filters: adHoc = [] } = request;
  const [from, to] = span ? withMargins(span) : [range.from.valueOf(), Infinity];
  const ofRuns = query.runs.filters
    .filter(isSet)
    .map((filter): Filter => ({ ...filter, label: RUN_KEY + filter.label }));
  const ofSeries = query.filters.filter(({ label }) => adHoc.some(({ key }) => key === label));
  const more = [
    ...(target.otherJobs ?? []).map((job) => `&var-job=${encodeURIComponent(job)}`),
    ...[...ofSeries, ...ofRuns]
      .filter(isSet)
      .map((filter) => `&var-filters=${encodeURIComponent(adHocFilterText(filter))}`),
  ];
  // Runs after the panel's end would be judged too, and could tell another story.
  const view = { datasourceUid: uid, from, to: Math.min(to, range.to.valueOf()) };
  return keepingEscapes(trendsPageQuery(target, view) + more.join(''));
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

function spanAround({ time = Infinity, recoveredRun }: ChartTarget, starts: number[]): TimeSpan | undefined {
  const first = Math.min(bisectLeft(starts, time), starts.length - 1);
  const end = recoveredRun ? bisectRight(starts, recoveredRun.start) + RUNS_AROUND : Infinity;
  const shown = starts.slice(Math.max(0, first - RUNS_AROUND), end);
  // The run before a change is always shown, but not what lies years before that.
  const stretch = stretchesOf(shown).find(([, to]) => to >= starts[Math.max(0, first - 1)]);
  return stretch && [stretch[0], shown[shown.length - 1]];
}

/**
 * Grafana's link sanitiser percent-decodes an address, which would split a label at its `&`. It leaves alone one that
 * cannot be decoded, so a lone `%` is added where decoding would change the meaning.
 */
function keepingEscapes(query: string): string {
  return /%(23|25|26|2B|5C)/.test(query) ? `${query}&%` : query;
}
