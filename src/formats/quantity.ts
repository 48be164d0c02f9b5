import type { Direction } from '../model/table';
import { dimensionOf, partsOfUnit } from '../model/units';

export function isDuration(unit: string): boolean {
  return dimensionOf(unit) === 'time';
}

/** A known unit without a full stop or wide letters, and a duration in lower case. Elsewhere `Mb` is not `MB`. */
export function unitName(typed: string): string {
  const plain = dimensionOf(typed) ? typed : typed.normalize('NFKC').replace(/\.$/, '');
  const unit = dimensionOf(plain) ? plain : typed;
  return isDuration(unit) ? unit.toLowerCase() : unit;
}

export const NANOSECONDS_PER_MS = 1e6;

/** What is known of a number. */
export interface Evidence {
  /** What the file, or the format itself, says. */
  stated?: Direction;
  unit: string;
  name: string;
}

/** The one rule for the good direction: what is stated, then the unit, and the name only where neither tells. */
export function directionOf({ stated, unit, name }: Evidence): Direction | undefined {
  if (stated) {
    return stated;
  }
  if (FAULT.test(wordsOf(unit))) {
    return 'lower';
  }
  if (isCost(unit)) {
    // Bytes and cores do not tell whether they are used or spare.
    return !isDuration(unit) && !unit.includes('/') && SPARE.test(wordsOf(name)) ? undefined : 'lower';
  }
  // A rate does not tell whether it counts work or faults. Only a name that says what is counted can, as
  // "failed requests" does. "drop table" and "error page" name the work.
  const words = wordsOf(name);
  if (COUNTED_FAULTS.test(words)) {
    return 'lower';
  }
  if (isRate(unit) || THROUGHPUT.test(words) || THROUGHPUT.test(wordsOf(unit))) {
    return 'higher';
  }
  return FAULT.test(words) || (unit === '' && /latency|duration/.test(words)) ? 'lower' : undefined;
}

const FAULT = /\b(err(ors?|s)?|fail(s|ed|ures?)?|faults|lost|drop(s|ped)?|restarts?|throttl\w+|timeouts?)\b/;
const FAULTY = 'failed|dropped|lost|throttled|rejected|timed out';
const COUNTED_FAULTS = new RegExp(
  [
    String.raw`\b(${FAULTY})( \w+)? \w+s\b`,
    String.raw`(?<!\b(with|without|no|on|after))(^| )(${FAULTY}|errors|failures|drops|timeouts|restarts)( per \w+| s| total)?$`,
    String.raw`\b(error|fail|failure|drop|loss|timeout) (rate|ratio|count)\b`,
  ].join('|')
);
const THROUGHPUT = /throughput|\bqps\b|per second/;
const RESOURCE = 'mem|memory|bytes|space|disk|cpu|capacity';
const SPARE = new RegExp(String.raw`\b((free|available) (${RESOURCE})|(${RESOURCE}) (free|available))\b`);
const COST =
  /\/(op|iter)$|(^|[-_])([nuµm]?s|seconds|[kmg]?i?b|[kmg]i|(kilo|mega|giga)?bytes|(m|milli|nano|v)?(core|cpu)s?|allocs|cycles)$/i;

/** `LostPackets`, `queries_lost` and `http-req.failed` as words in lower case. Only a name's start is looked at. */
export function wordsOf(name: string): string {
  return name
    .slice(0, 200)
    .replace(/(?<=[a-z\d])(?=[A-Z])|[\W_]+/g, ' ')
    .trim()
    .toLowerCase();
}

export function isRate(unit: string): boolean {
  const [counted, per = ''] = partsOfUnit(unit);
  return (isDuration(per) && !isTime(counted)) || /^([rqtpf]ps|iops|rpm)$/i.test(unit);
}

/** Also what a piece of work takes, as in `ns/elem`, `build-sec/block` or `B/row`. Bytes a second are no cost. */
function isCost(unit: string): boolean {
  const [spent, work] = partsOfUnit(unit);
  return (
    isDuration(unit) || COST.test(unit) || (work !== undefined && !isRate(unit) && (isTime(spent) || COST.test(spent)))
  );
}

/** Go's benchmarks put a word before it, as in `gc-ms`. */
function isTime(unit: string): boolean {
  return isDuration(unit.replace(/.*[-_ ]/, ''));
}
