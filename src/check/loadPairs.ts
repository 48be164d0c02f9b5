/** Each series of a check, with its history and its new results side by side. */
import { group } from 'd3-array';
import { inCommitOrder, loadMetric } from '../incidents/load';
import { formatLabels } from '../model/labels';
import { isProfile } from '../model/profile';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { pickMetrics, type Selectable } from '../model/selector';
import { inUnit, quantityKey } from '../series/acrossUnits';
import type { QueryContext } from '../series/engine';
import { explainSelection } from '../series/explainMistakes';
import { planMetrics, planSeries, readSeries, type MetricPlan } from '../series/loadSeries';
import { measuredIn, samplesAt, samplesOf } from '../series/measurements';
import { hasResults, metricsOf, selectRuns } from '../series/selectRuns';
import type { Series } from '../series/series';
import { selectBase, type Base, type BaseSelection } from './chooseBase';
import type { NewRuns } from './chooseRuns';
import { recordedCopy } from './recordedCopy';

export interface Pair {
  /** Over the base runs that left results. It has no values where the series is new. */
  base: Series;
  /** Over the new runs that have it, in the base's unit. */
  next: Series;
  /** What "group by" folded into it, since selectors apply before folding. */
  members: Selectable[];
}

export interface Sides {
  pairs: Pair[];
  /** Those that left results, oldest first. */
  baseRuns: Run[];
  selection: BaseSelection;
}

export async function loadPairs(
  { engine, job }: Base,
  query: Query,
  news: NewRuns[],
  context: QueryContext,
  ofNew: QueryContext
): Promise<Sides> {
  const selection = await selectBase({ engine, job }, query, news, context);
  const [selected] = await selectRuns(engine, selection.query, selection.context);
  const ordered = await inCommitOrder(engine, selected, context);
  const plans = await planMetrics(engine, selection.query, [ordered], selection.context);
  const baseRuns = ordered.runs.filter(hasResults);
  const baseMetrics = metricsOf(baseRuns);
  const fresh = await Promise.all(news.map((each) => readNew(each, query, baseMetrics, ofNew)));
  const newPlans = fresh.flatMap((each) => each.plans);
  const alike = plansLike(plans, newPlans, context);
  const pairs = new Map<string, Pair>();
  for (const plan of alike) {
    for (const base of await loadMetric(engine, plan, context)) {
      pairs.set(keyOf(base), { base, next: lacking(base), members: base.parts ?? [base] });
    }
  }
  const known = [...pairs.values()].map(({ base }) => base);
  await explainSelection(engine, selection.query, known, alike, context);
  const newSeries = fresh.flatMap((each) => each.series);
  for (const series of underBaseNames(newSeries, known, query, context)) {
    const key = keyOf(series);
    const pair = pairs.get(key) ?? newPair({ ...series, job: job.name, sourceJobs: job.sources });
    pair.next = joined(pair.next, series);
    pairs.set(key, pair);
  }
  const copy = recordedCopy([...pairs.values()]);
  if (copy) {
    const message = `Run ${copy.id} has the very numbers of the new results, and is left out of the base.`;
    context.warn({ code: 'pairing', message });
    const runs = { ...query.runs, exclude: [...query.runs.exclude, copy.id] };
    return loadPairs({ engine, job }, { ...query, runs }, news, context, ofNew);
  }
  return { pairs: [...pairs.values()], baseRuns, selection };
}

const lacking = (series: Series): Series => ({ ...series, runs: [], values: [], repetitions: undefined });

const newPair = (series: Series): Pair => ({ base: lacking(series), next: lacking(series), members: [series] });

const keyOf = (series: Series) => series.metric + quantityKey(series);

function onlyThese(runs: Run[]): Query['runs'] {
  return { filters: [{ label: 'id', operator: '=', values: runs.map(({ id }) => id) }], exclude: [] };
}

async function readNew({ engine, job, runs }: NewRuns, query: Query, baseMetrics: string[], context: QueryContext) {
  const own = metricsOf(runs);
  const picked = query.metrics.filter((name) => pickMetrics([name], own).length > 0);
  const unknown = own.filter((name) => !baseMetrics.includes(name) && !isProfile(name));
  const metrics = query.metrics.length > 0 ? [...picked, ...unknown] : [];
  if ((query.metrics.length > 0 ? metrics : own).length === 0) {
    return { plans: [], series: [] };
  }
  const selection = { ...query, jobs: [job.name], metrics, runs: onlyThese(runs) };
  const { plans } = await planSeries(engine, selection, { ...context, from: runs[0].start, to: runs.at(-1)?.start });
  const series = (await Promise.all(plans.map((plan) => readSeries(engine, plan, context)))).flat();
  return { plans, series };
}

/** A file's name gives its metric, so one that was saved under another name is known by its series. */
function underBaseNames(fresh: Series[], base: Series[], query: Query, context: QueryContext): Series[] {
  const [own, known] = [group(fresh, ({ metric }) => metric), group(base, ({ metric }) => metric)];
  return [...own].flatMap(([name, series]) => {
    if (known.has(name)) {
      return series;
    }
    const keys = new Set(series.map((each) => keyOf({ ...each, metric: '' })));
    const isAlike = (other: Series[]) =>
      2 * other.filter((each) => keys.has(keyOf({ ...each, metric: '' }))).length > Math.min(keys.size, other.length);
    const alike = [...known].flatMap(([metric, other]) => (!own.has(metric) && isAlike(other) ? metric : []));
    if (alike.length !== 1) {
      return pickMetrics(query.metrics, [name]).length > 0 ? series : [];
    }
    context.warn({ code: 'pairing', message: `The new results' ${name} is checked against the base's ${alike[0]}.` });
    return series.map((each) => ({ ...each, metric: alike[0] }));
  });
}

/** Under `splitBy`, the job's runs on other shapes of cluster are no part of this check. */
function plansLike(plans: MetricPlan[], newPlans: MetricPlan[], context: QueryContext): MetricPlan[] {
  const splitOf = ({ split = {} }: MetricPlan) => formatLabels(split);
  const wanted = new Set(newPlans.map(splitOf));
  const alike = plans.filter((plan) => wanted.size === 0 || wanted.has(splitOf(plan)));
  if (alike.length === 0 && plans.length > 0) {
    const [have, example] = [[...wanted][0] || 'none of the keys to split by', splitOf(plans[0])];
    const message = `No base run is like the new ones, which record ${have}. --meta tells it, as in ${example}.`;
    context.warn({ code: 'no-split', message });
  }
  return alike;
}

function joined(next: Series, more: Series): Series {
  const scaled = more.unit === next.unit ? more : inUnit(more, next.unit);
  const present = [...scaled.runs.keys()].filter((position) => scaled.values[position] !== null);
  // Copies, since a run that reports the series in two units comes twice, each time with repetitions of its own.
  const runs = [...next.runs, ...present.map((position) => ({ ...scaled.runs[position] }))];
  return {
    ...next,
    ...measuredIn(runs, [...samplesOf(next), ...present.map((position) => samplesAt(scaled, position))]),
  };
}
