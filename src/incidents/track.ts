/** Series with the lives of their changes. Every verdict starts here, so no two can disagree. */
import { count, groups, max, sort } from 'd3-array';
import { MIN_VALUES } from '../analysis/detectShifts';
import { trackChanges } from '../analysis/lives';
import type { Life } from '../analysis/lives/life';
import { giveWay } from '../model/giveWay';
import { formatLabels } from '../model/labels';
import { LIMITS } from '../model/limits';
import type { Query } from '../model/query';
import type { Watch } from '../model/watches';
import type { Engine, QueryContext } from '../series/engine';
import { readSeries, unfold, type MetricPlan } from '../series/loadSeries';
import { seriesIn } from '../series/readMetric';
import { hasResults, quietly } from '../series/selectRuns';
import type { Series, SeriesRef } from '../series/series';
import { compileSlos } from '../series/slos';
import { compileAccepted } from './accepted';
import { describeLife, type Change } from './change';
import { toFinding, type Story } from './finding';
import { acrossUnits } from '../series/acrossUnits';
import { evidenceFor, floorsOf, isBucket } from './prepare';
import { describePresences, findPresences, type Presence } from './presence';

/** Runs that are analysed however few are shown, so that every window sees the same changes. More cost reads. */
const ANALYSED_RUNS = 350;

export function analysedRuns({ watches }: Engine): number {
  return Math.max(ANALYSED_RUNS, 2 * (max(watches.all, ({ maxAgeRuns }) => maxAgeRuns) ?? 0));
}

export interface Tracked {
  /** Over each run of its job that left results, so that an alert ages when its metric is no longer measured. */
  series: Series;
  /** Its values, less those of broken and bad runs. */
  judged: Array<number | null>;
  /** Absent where nothing alerts on it. */
  watch?: Watch;
  lives: Life[];
  changes: Change[];
  presences: Presence[];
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

export function whyUnjudged({ series, judged }: Tracked): Unjudged[] {
  return count(judged) < MIN_VALUES ? [unjudgedSeries(series, `fewer than ${MIN_VALUES} runs`)] : [];
}

/** Reads one metric of one job, and follows each series that the plan wants. */
export async function trackMetric(
  engine: Engine,
  { detection }: Pick<Query, 'detection'>,
  plan: MetricPlan,
  context: QueryContext
): Promise<Tracked[]> {
  const { settings, watches } = engine;
  const all = await readWhole(engine, plan, context);
  const membersOf = await unfold(engine, plan, context);
  const members = all.map(membersOf);
  const watchOf = members.map((some) => some.map(watches.of).find(Boolean));
  const { runs = [] } = all.at(0) ?? {};
  all.forEach(({ values }, index) =>
    watchOf[index]?.excludedRuns.forEach((id) => runs.forEach((run, at) => run.id === id && (values[at] = null)))
  );
  const evidence = evidenceFor(all, detection.sensitivity ?? settings.detection.sensitivity);
  const comings = findPresences(all, (index) => watchOf[index]?.excludedRuns ?? []);
  const acceptanceOf = compileAccepted(settings.accepted);
  const sloOf = compileSlos(settings.slos, quietly(context));
  const jobRuns = [...plan.whole.history, ...plan.whole.runs];

  function track(series: Series, index: number): Tracked {
    const [{ values, vouched }, parts, watch] = [evidence[index], members[index], watchOf[index]];
    const found = (story: Story) =>
      toFinding(series, story, settings, (run) => jobRuns.length - 1 - jobRuns.indexOf(run));
    const { minSize: floor, resolution } = floorsOf(series);
    // A query's own terms win. A watch can ask for more than the table shows by default; asking for less only quiets it.
    const tableSize = detection.minSize ?? settings.detection.minSize ?? floor;
    const alertSize = detection.minSize ?? watch?.minSize ?? tableSize;
    const sensitivity = detection.sensitivity ?? watch?.sensitivity ?? settings.detection.sensitivity;
    const described = trackChanges(values, {
      sensitivity,
      minSize: Math.min(tableSize, alertSize),
      resolution,
      vouched,
    }).flatMap((life) => {
      const acceptance = acceptanceOf(life, runs, parts);
      const told = describeLife(life, series, values, { watch, alertSize, acceptance, slo: sloOf(series) });
      return told ? { life, change: { ...found(told.story), ...told.own } } : [];
    });
    const isAccepted = (first: number) =>
      Boolean(acceptanceOf({ shape: 'step', earliest: first, latest: first }, runs, parts));
    const presences = describePresences(comings[index], runs.length, watch, isAccepted);
    return {
      series,
      judged: values,
      watch,
      lives: described.map(({ life }) => life),
      changes: described.map(({ change }) => change),
      presences: presences.map(({ story, kind }) => ({ ...found(story), kind })),
    };
  }

  const isWanted = (series: Series) => plan.shape.regroup !== undefined || plan.shape.wants(series);
  const tracked: Tracked[] = [];
  for (const [index, series] of all.entries()) {
    await giveWay();
    context.signal?.throwIfAborted();
    if (isWanted(series) || isBucket(series)) {
      tracked.push(track(series, index));
    }
  }
  groups(
    tracked.filter(({ series }) => isBucket(series)),
    ({ series }) => JSON.stringify(series.labels)
  ).forEach(([, buckets]) => tellOnce(buckets));
  return tracked.filter(({ series }) => isWanted(series));
}

/** With the series that a filter leaves out, where there are not too many: they are evidence, and a filter must change no verdict. */
async function readWhole(engine: Engine, plan: MetricPlan, context: QueryContext): Promise<Series[]> {
  const history = plan.selected.history.filter(hasResults);
  const along = { runs: [...history, ...plan.selected.runs.filter(hasResults)], visibleFrom: history.length };
  const whole = { ...plan, shape: { ...plan.shape, wants: () => true } };
  const isWhole = plan.shape.regroup === undefined && (!plan.shape.narrows || (await fitsWhole(engine, plan, context)));
  return acrossUnits(await readSeries(engine, isWhole ? whole : plan, context, along));
}

async function fitsWhole(engine: Engine, plan: MetricPlan, context: QueryContext): Promise<boolean> {
  const ids = await seriesIn(engine, plan, quietly(context)).catch(() => undefined);
  return ids !== undefined && ids.length <= LIMITS.series;
}

/** A histogram that shifts moves many of its buckets. The one that showed it first, and most, stands for them. */
function tellOnce(buckets: Tracked[]): void {
  const clearestFirst = sort(
    buckets.flatMap(({ changes }) => changes),
    ({ confirmedRun }) => confirmedRun.start,
    ({ before, after }) => -Math.abs(after - before)
  );
  const kept = clearestFirst.filter(
    ({ reach }, index) =>
      !clearestFirst.slice(0, index).some(({ reach: [after, upTo] }) => after < reach[1] && reach[0] < upTo)
  );
  buckets.forEach((bucket) => (bucket.changes = bucket.changes.filter((change) => kept.includes(change))));
}
