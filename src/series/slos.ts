import { TUNING } from '../analysis/tuning';
import { labelsKey, labelValue, type Labels } from '../model/labels';
import type { Run } from '../model/run';
import { compileSelector, type Selectable } from '../model/selector';
import type { SeriesRef } from '../model/series';
import type { Settings, Slo } from '../model/settings';
import { convert } from '../model/units';
import type { ReadContext } from '../results/results';
import { linked } from './links';
import { countValues } from './measurements';
import { metricsOf } from './selectRuns';
import { refOf, type Series } from './series';

const API_LATENCY = ['APIResponsiveness*', 'APIServer/*Responsiveness*'];
// Only the dedicated latency pods: the create-phase and high-throughput measurements allow an hour.
const LATENCY_PODS = [
  'PodStartupLatency_PodStartupLatency*',
  'StatelessPodStartupLatency_PodStartupLatency*',
  'E2E/LoadPodStartup',
  'E2E/LoadStatelessPodStartup',
  'E2E/DensityPodStartup',
];

/** An SLO, and the test for the series that it is about. */
export interface SloInForce extends Slo {
  covers(series: Selectable): boolean;
}

/** A write acts on one object, though the API server gives a new one the scope of its collection. */
const isOfOneObject = (labels: Labels) =>
  labelValue(labels, 'Scope') === 'resource' ||
  /^(POST|PUT|PATCH|APPLY|CREATE|UPDATE)$/.test(labelValue(labels, 'Verb'));

function official(
  name: string,
  metrics: string[],
  fits: (labels: Labels) => boolean,
  limit: number,
  slowCalls: number
) {
  const selector = { jobs: [], metrics, stats: ['p99'], where: [] };
  const slo: Slo = { name, ...selector, limit, unit: 'ms', bound: 'max', allowedSlowCalls: slowCalls };
  return { slo, fits };
}

/** Kubernetes' own. Like ClusterLoader2, the API limits forgive one slow call. */
const OFFICIAL_SLOS = [
  official('api-call-single-object', API_LATENCY, isOfOneObject, 1_000, 1),
  official('api-call-collection', API_LATENCY, (labels) => !isOfOneObject(labels), 30_000, 1),
  official('pod-startup', LATENCY_PODS, (labels) => labelValue(labels, 'Metric') === 'pod_startup', 5_000, 0),
];

/** The user's SLOs come first. One with an official SLO's name overrides it, and keeps the fields that it leaves out. */
export function slosInForce(own: Slo[]): SloInForce[] {
  return [...own, ...OFFICIAL_SLOS.map(({ slo }) => slo)].map((slo) => {
    const { slo: base, fits } = OFFICIAL_SLOS.find((each) => each.slo.name === slo.name) ?? {};
    const either = <T>(given: T[], inherited: T[] = []) => (given.length > 0 ? given : inherited);
    const completed = {
      ...slo,
      metrics: either(slo.metrics, base?.metrics),
      stats: either(slo.stats, base?.stats),
      unit: slo.unit ?? base?.unit,
      allowedSlowCalls: slo.allowedSlowCalls ?? base?.allowedSlowCalls,
    };
    const selects = compileSelector(completed);
    return { ...completed, covers: (series) => selects(series) && (fits?.(series.labels) ?? true) };
  });
}

/** An SLO as it applies to one series. */
export interface SloLimit extends Pick<Slo, 'name' | 'bound'> {
  /** In the series' unit. */
  limit: number;
  allowedSlowCalls: number;
}

/** Each metric of each job asks, and a selector remembers what it has worked out. */
const compiled = new WeakMap<Slo[], SloInForce[]>();

/** Gives the first SLO that covers a series and is in a unit of the same kind. */
export function compileSlos(own: Slo[], { warn }: ReadContext) {
  const slos = compiled.get(own) ?? slosInForce(own);
  compiled.set(own, slos);
  return (series: Selectable & { unit: string }): SloLimit | undefined => {
    for (const { covers, name, bound, limit, unit, allowedSlowCalls = 0 } of slos) {
      const converted = covers(series) ? convert(limit, unit ?? series.unit, series.unit) : undefined;
      if (converted !== undefined) {
        if (unit === undefined && series.unit !== '') {
          warn({
            code: 'assumed-unit',
            message: `The SLO ${name} gives no unit, so ${limit} ${series.unit} is assumed.`,
          });
        }
        return { name, bound, limit: converted, allowedSlowCalls };
      }
    }
    return undefined;
  };
}

/** Where a test takes both measurements of API latency, ClusterLoader2 enforces only the `_simple` one. */
export function hasSimpleTwin(metric: string, runs: Run[]): boolean {
  const twin = metric
    .replace(/^APIResponsivenessPrometheus_/, '$&simple_')
    .replace(/Responsiveness_Prometheus$/, '$&Simple');
  return twin !== metric && metricsOf(runs).includes(twin);
}

export interface SloRow extends SeriesRef {
  slo: SloLimit;
  /** The newest run that has a value; `value`, `status` and `headroom` are about it. */
  run: Run;
  /** How many newer runs have the metric but not this series. */
  runsSince: number;
  /** Nearly all runs up to that one have it. */
  isUsual: boolean;
  value: number;
  /** `forgiven` is over the limit, but within the allowance of slow calls. */
  status: 'breached' | 'forgiven' | 'met';
  /** The share of the limit that is left; negative past it. */
  headroom: number;
  /** How many of the selected runs have a value, and how many of those breach the limit. */
  runs: number;
  breaches: number;
  /** Breaches in a row, up to `run`. */
  streak: number;
  lastBreach?: Run;
  /** The id of the incident, marked as known, that this breach is part of. */
  knownAs?: string;
}

/** A row for each of one metric's series that an SLO covers. `SlowCount` must be among them for its allowance. */
export function sloRows(all: Series[], settings: Settings, context: ReadContext): SloRow[] {
  const sloOf = compileSlos(settings.slos, context);
  const slowCalls = new Map(
    all.flatMap(({ stat, labels, values }) => (stat === 'SlowCount' ? [[labelsKey(labels), values]] : []))
  );
  return all.flatMap((series) => {
    const slo = countValues(series.values) > 0 && sloOf(series);
    return slo ? sloRow(series, slo, slowCalls.get(labelsKey(series.labels)) ?? [], settings) : [];
  });
}

function sloRow(series: Series, slo: SloLimit, slowCalls: Array<number | null>, settings: Settings): SloRow {
  const judged = series.values.flatMap((value, position) => {
    if (value === null) {
      return [];
    }
    const margin = slo.bound === 'max' ? slo.limit - value : value - slo.limit;
    const forgiven = slo.allowedSlowCalls > 0 && (slowCalls[position] ?? Infinity) <= slo.allowedSlowCalls;
    const status: SloRow['status'] = margin >= 0 ? 'met' : forgiven ? 'forgiven' : 'breached';
    return { position, value, status, headroom: margin / (Math.abs(slo.limit) || 1) };
  });
  const breaches = judged.filter(({ status }) => status === 'breached');
  const { position, ...newest } = judged[judged.length - 1];
  const lastBreach = breaches.at(-1);
  return {
    ...refOf(series),
    slo,
    ...newest,
    run: linked(series.runs[position], settings),
    runsSince: series.runs.length - 1 - position,
    isUsual: judged.length >= (1 - TUNING.steadyShare) * (position + 1),
    runs: judged.length,
    breaches: breaches.length,
    streak: judged.length - 1 - judged.findLastIndex(({ status }) => status !== 'breached'),
    lastBreach: lastBreach && linked(series.runs[lastBreach.position], settings),
  };
}
