import type { Direction } from '../model/table';
import { dimensionOf } from '../model/units';

export function isDuration(unit: string): boolean {
  return dimensionOf(unit) === 'time';
}

/** Durations in lower case. In other units case matters: `Mb` is not `MB`. */
export function unitName(unit: string): string {
  return isDuration(unit) ? unit.toLowerCase() : unit;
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
