/** Series with the lives of their changes. Every verdict starts here, so no two can disagree. */
import { count, max } from 'd3-array';
import { MIN_VALUES } from '../analysis/detectShifts';
import { trackChanges } from '../analysis/lives';
import { alertSpans, directionOf, isReturn, type Life } from '../analysis/lives/life';
import { giveWay } from '../model/giveWay';
import { formatLabels } from '../model/labels';
import type { Query } from '../model/query';
import type { Selectable } from '../model/selector';
import type { Watch } from '../model/watches';
import type { Engine, QueryContext } from '../series/engine';
import { readSeries, unfold, type MetricPlan } from '../series/loadSeries';
import { hasResults } from '../series/selectRuns';
import type { Series, SeriesRef } from '../series/series';
import { compileAccepted } from './accepted';
import { toChange, type Change } from './change';

/** Runs that are analysed however few are shown, so that every window sees the same changes. More cost reads. */
const ANALYSED_RUNS = 350;

export function analysedRuns({ watches }: Engine): number {
  return Math.max(ANALYSED_RUNS, 2 * (max(watches.all, ({ maxAgeRuns }) => maxAgeRuns) ?? 0));
}

export interface Tracked {
  /** Over each run of its job that left results, so that an alert ages when its metric is no longer measured. */
  series: Series;
  /** Absent where nothing alerts on it. */
  watch?: Watch;
  lives: Life[];
  changes: Change[];
}

/** `series` is its stat and labels. Where a whole job could not be judged, that and `metric` are empty. */
export interface Unjudged {
  job: string;
  metric: string;
  series: string;
  reason: string;
}

export function unjudgedSeries({ job, metric, stat, labels }: SeriesRef, reason: string): Unjudged {
  return { job, metric, series: [formatLabels(labels), stat].filter(Boolean).join(' '), reason };
}

export function whyUnjudged({ series }: Tracked): Unjudged[] {
  return count(series.values) < MIN_VALUES ? [unjudgedSeries(series, `fewer than ${MIN_VALUES} runs`)] : [];
}

const WORSE = { lower: 1, higher: -1, up: 1, down: -1, either: 0 };

/** 1 where a rise alerts, -1 where a fall does and 0 for both. */
export function alertingDirection({
  series: { better },
  watch,
}: Pick<Tracked, 'series' | 'watch'>): number | undefined {
  return watch && (watch.direction === 'worse' ? better && WORSE[better] : WORSE[watch.direction]);
}

/** Reads one metric of one job, and follows each of its series. */
export async function trackMetric(
  engine: Engine,
  query: Pick<Query, 'detection'>,
  plan: MetricPlan,
  context: QueryContext
): Promise<Tracked[]> {
  const { settings, watches } = engine;
  const history = plan.selected.history.filter(hasResults);
  const along = { runs: [...history, ...plan.selected.runs.filter(hasResults)], visibleFrom: history.length };
  const all = await readSeries(engine, plan, context, along);
  const membersOf = await unfold(engine, plan, context);
  const acceptanceOf = compileAccepted(settings.accepted);

  function track(series: Series, members: Selectable[]): Tracked {
    const watch = members.map(watches.of).find(Boolean);
    series.runs.forEach(({ id }, position) => watch?.excludedRuns.includes(id) && (series.values[position] = null));
    // A query's own terms win. A watch can ask for more than the table shows by default; asking for less only quiets it.
    const tableSize = query.detection.minSize ?? settings.detection.minSize;
    const alertSize = query.detection.minSize ?? watch?.minSize ?? tableSize;
    const lives = trackChanges(series.values, {
      sensitivity: query.detection.sensitivity ?? watch?.sensitivity ?? settings.detection.sensitivity,
      minSize: tableSize && Math.min(tableSize, alertSize ?? Infinity),
    });
    const alerting = alertingDirection({ series, watch });
    const worse = alerting ?? (series.better ? WORSE[series.better] : 0);
    const judged = lives.flatMap((life) => {
      const acceptance = acceptanceOf(life, series.runs, members);
      const isNews = !isReturn(life, worse);
      const alerts = watch && isNews && !acceptance && (alerting === 0 || alerting === directionOf(life));
      const spans = alerts ? alertSpans(life, series.runs.length, watch.maxAgeRuns, alertSize) : [];
      const status = life.recovery || !isNews ? 'recovered' : acceptance ? 'accepted' : 'open';
      const standing = { status, accepted: Boolean(acceptance), reason: acceptance?.reason, spans } as const;
      return life.faded && spans.length === 0 ? [] : { life, change: toChange(series, life, standing, settings) };
    });
    return { series, watch, lives: judged.map(({ life }) => life), changes: judged.map(({ change }) => change) };
  }

  const tracked: Tracked[] = [];
  for (const series of all) {
    await giveWay();
    context.signal?.throwIfAborted();
    tracked.push(track(series, membersOf(series)));
  }
  return tracked;
}
