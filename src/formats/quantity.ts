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

export const FAULT = /error|fail|lost|drop|restart|throttl|timeout/i;
export const SUCCESS = /success|availab|free/i;
const THROUGHPUT = /throughput|qps|PerSecond|^(pods|ops|[kmg]?i?(b|bytes|bits))\/s(ec)?$/i;
const COST =
  /\/op$|(^|[-_])([nuµm]?s|seconds|[kmg]?i?b|[kmg]i|(kilo|mega|giga)?bytes|(m|milli|nano|v)?(core|cpu)s?|allocs|cycles)$/i;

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
  return isCost(unit) && !SUCCESS.test(subject) ? 'lower' : undefined;
}

/** Also what a piece of work takes, as in `ns/elem`, `build-sec/block` or `B/row`. Bytes a second are no cost. */
function isCost(unit: string): boolean {
  const [spent, work] = unit.split(/\s*\/\s*| per /);
  const isTime = isDuration(spent.replace(/.*[-_ ]/, ''));
  return COST.test(unit) || (work !== undefined && (isTime || (COST.test(spent) && !isDuration(work))));
}

/** A benchmark reports the work that it did, so there anything per unit of time is a throughput. */
export function directionOfResult(unit: string, name: string): Direction | undefined {
  // `DropTable` in `ops/s` counts no faults.
  const known = directionOf(unit, THROUGHPUT.test(unit) ? '' : name);
  const isRate = isDuration(/(?:\/| per )\s*(\S+)$/.exec(unit)?.[1] ?? '') || /^(rps|tps|iops)$/i.test(unit);
  return known ?? (isRate ? 'higher' : unit === '' && /latency|duration/i.test(name) ? 'lower' : undefined);
}
