import { parseFilter } from '../model/filter';
import { compileSelector, type Selectable } from '../model/selector';
import type { Slo } from '../model/settings';
import { convert } from '../model/units';

const API_LATENCY = ['APIResponsiveness*', 'APIServer/*Responsiveness*'];
// Only the dedicated latency pods: the create-phase and high-throughput measurements allow an hour.
const LATENCY_PODS = [
  'PodStartupLatency_PodStartupLatency*',
  'StatelessPodStartupLatency_PodStartupLatency*',
  'E2E/LoadPodStartup',
  'E2E/LoadStatelessPodStartup',
  'E2E/DensityPodStartup',
];

function official(name: string, metrics: string[], where: string, limit: number, allowedSlowCalls: number): Slo {
  return {
    name,
    jobs: [],
    metrics,
    stats: ['p99'],
    where: [parseFilter(where)],
    limit,
    unit: 'ms',
    bound: 'max',
    allowedSlowCalls,
  };
}

/** Kubernetes' own. Like ClusterLoader2, the API limits go by `Scope` alone and forgive one slow call. */
const OFFICIAL_SLOS = [
  official('api-call-single-object', API_LATENCY, 'Scope=resource', 1_000, 1),
  official('api-call-collection', API_LATENCY, 'Scope!=resource', 30_000, 1),
  official('pod-startup', LATENCY_PODS, 'Metric=pod_startup', 5_000, 0),
];

/** The user's SLOs come first. One with an official SLO's name overrides it, and keeps the fields that it leaves out. */
export function slosInForce(own: Slo[]): Slo[] {
  const completed = own.map((slo) => {
    const base = OFFICIAL_SLOS.find(({ name }) => name === slo.name);
    const either = <T>(given: T[], inherited: T[] = []) => (given.length > 0 ? given : inherited);
    return {
      ...slo,
      metrics: either(slo.metrics, base?.metrics),
      stats: either(slo.stats, base?.stats),
      where: [...slo.where, ...(base?.where ?? [])],
      unit: slo.unit ?? base?.unit,
      allowedSlowCalls: slo.allowedSlowCalls ?? base?.allowedSlowCalls,
    };
  });
  return [...completed, ...OFFICIAL_SLOS];
}

/** An SLO as it applies to one series. */
export interface SloLimit extends Pick<Slo, 'name' | 'bound'> {
  /** In the series' unit. */
  limit: number;
  allowedSlowCalls: number;
}

/** Gives the first SLO that covers a series and is in a unit of the same kind. */
export function compileSlos(own: Slo[]): (series: Selectable & { unit: string }) => SloLimit | undefined {
  const slos = slosInForce(own).map((slo) => ({ ...slo, covers: compileSelector(slo) }));
  return (series) => {
    for (const { covers, name, bound, limit, unit = series.unit, allowedSlowCalls = 0 } of slos) {
      const converted = covers(series) ? convert(limit, unit, series.unit) : undefined;
      if (converted !== undefined) {
        return { name, bound, limit: converted, allowedSlowCalls };
      }
    }
    return undefined;
  };
}
