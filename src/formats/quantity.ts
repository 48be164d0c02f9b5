import type { Direction } from '../model/table';

const STAT_SYNONYMS = new Map([
  ['average', 'avg'],
  ['avg', 'avg'],
  ['max', 'max'],
  ['min', 'min'],
]);

/** `Perc99`, `perc99`, `P99` and `99` are all `p99`, and `Average` is `avg`. Other names stay as they are. */
export function normalStat(name: string): string {
  const percentile = /^(?:perc|p)?(\d{1,3}(?:\.\d+)?)$/i.exec(name);
  return percentile ? `p${Number(percentile[1])}` : (STAT_SYNONYMS.get(name.toLowerCase()) ?? name);
}

export function isPercentile(stat: string): boolean {
  return /^p[\d.]+$/.test(stat);
}

/** Whether a normal stat is one of those that sum up many samples. */
export function isSummaryStat(stat: string): boolean {
  return isPercentile(stat) || STAT_SYNONYMS.has(stat);
}

export function isDuration(unit: string): boolean {
  return /^([nuµm]?s|sec|(nano|micro|milli)?seconds?)$/i.test(unit);
}

export const NANOSECONDS_PER_MS = 1e6;

const FAULT = /error|fail|lost|drop|restart|throttl|timeout/i;
const SUCCESS = /success|availab|free/i;
const THROUGHPUT = /throughput|qps|PerSecond|^(pods|ops|[kmg]?i?(b|bytes|bits))\/s(ec)?$/i;
const COST = /\/op$|(^|[-_])([nuµm]?s|seconds|[kmg]?i?b|bytes|(milli)?cores?)$/i;

/** The good direction, where the unit or the words that name the number tell it. */
export function directionOf(unit: string, subject: string): Direction | undefined {
  if (FAULT.test(subject) || FAULT.test(unit)) {
    return 'lower';
  }
  if (isDuration(unit)) {
    // ClusterLoader2 gives packets per second the unit `second`.
    return /PerSecond/i.test(subject) ? 'higher' : 'lower';
  }
  if (THROUGHPUT.test(subject) || THROUGHPUT.test(unit)) {
    return 'higher';
  }
  return COST.test(unit) && !SUCCESS.test(subject) ? 'lower' : undefined;
}
