/** The one table of units, and the one reader of durations. */

export const MIB = 2 ** 20;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Spellings, size in the dimension's smallest unit, and Grafana's id where it has one. */
type UnitRow = [spellings: string, size: number, grafanaId?: string];

const DIMENSIONS: Record<string, UnitRow[]> = {
  time: [
    ['ns nsec nanos nanosecond nanoseconds', 1, 'ns'],
    ['us µs μs usec micros microsecond microseconds', 1e3, 'µs'],
    ['ms msec millis millisecond milliseconds', 1e6, 'ms'],
    ['s sec secs second seconds', 1e9, 's'],
    ['min mins minute minutes', 60e9, 'm'],
    ['h hour hours', 3_600e9, 'h'],
    ['d day days', 86_400e9, 'd'],
  ],
  bytes: [
    ['B byte bytes Bytes', 1, 'bytes'],
    ['KiB Ki', 2 ** 10, 'kbytes'],
    ['MiB Mi', MIB, 'mbytes'],
    ['GiB Gi', 2 ** 30, 'gbytes'],
    ['kB KB', 1e3, 'deckbytes'],
    ['MB', 1e6, 'decmbytes'],
    ['GB', 1e9, 'decgbytes'],
  ],
  cpu: [
    ['mCPU mcpu millicore millicores', 1],
    ['CPU cpu core cores', 1e3],
  ],
  bandwidth: [
    ['B/s bytes/s', 1, 'binBps'],
    ['KiB/s kbytes/sec', 2 ** 10, 'KiBs'],
    ['MB/s', 1e6, 'MBs'],
  ],
  share: [
    ['% percent', 1, 'percent'],
    ['ratio', 100, 'percentunit'],
  ],
  rate: [['1/s', 1, 'cps']],
  count: [['count', 1, 'short']],
};

interface Unit {
  dimension: string;
  size: number;
  grafanaId?: string;
}

const UNITS = new Map<string, Unit>(
  Object.entries(DIMENSIONS).flatMap(([dimension, rows]) =>
    rows.flatMap(([spellings, size, grafanaId]) =>
      spellings.split(' ').map((spelling) => [spelling, { dimension, size, grafanaId }] as const)
    )
  )
);

/** Times may be written in any case. In other units case matters: `Mb` is not `MB`. */
function listed(unit: string): Unit | undefined {
  const lowerCase = UNITS.get(unit.toLowerCase());
  return lowerCase?.dimension === 'time' ? lowerCase : UNITS.get(unit);
}

/** `ns/elem` or `ms per pod` as what is counted, and what it is counted per. */
export function partsOfUnit(unit: string): [counted: string, per?: string] {
  const [counted, ...rest] = unit.split(/\/| per /);
  return rest.length > 0 ? [counted.trim(), rest.join('/').trim()] : [unit];
}

/** What harnesses call one execution of a benchmark. The cost of one is a plain time or size. */
const OPERATION = /^(op|operation|iter|iteration|it)s?$/i;

function lookUp(unit: string): Unit | undefined {
  return listed(unit) ?? quotient(unit);
}

/** A unit that is not listed may be a quotient, such as `us/iter` or `ops/ms`, and scales as its parts do. */
function quotient(unit: string): Unit | undefined {
  const [counted, per] = partsOfUnit(unit);
  if (per === undefined) {
    return undefined;
  }
  const [top, bottom] = [listed(counted), listed(per)];
  const work = (name: string) => (OPERATION.test(name) ? 'op' : name.toLowerCase().replace(/s$/, ''));
  if (bottom?.dimension !== 'time') {
    return top && (OPERATION.test(per) ? top : { dimension: `${top.dimension}/${work(per)}`, size: top.size });
  }
  const perSecond = (top?.size ?? 1) * (1e9 / bottom.size);
  // Any other count keeps its case, since `Mb/s` is not `MB/s`.
  const what = top?.dimension ?? (counted.length > 2 || OPERATION.test(counted) ? work(counted) : counted);
  return { dimension: what === 'bytes' ? 'bandwidth' : what === '1' ? 'rate' : `${what}/time`, size: perSecond };
}

/** What a unit measures, such as `time`, `bytes` or `cpu`. */
export function dimensionOf(unit: string): string | undefined {
  return lookUp(unit)?.dimension;
}

/** Undefined unless the two units are the same, or measure the same thing. */
export function convert(value: number, from: string, to: string): number | undefined {
  const [source, target] = [lookUp(from), lookUp(to)];
  if (from === to || (source && source === target)) {
    return value;
  }
  return source && source.dimension === target?.dimension ? (value * source.size) / target.size : undefined;
}

/** Grafana's id for a unit, so that it scales the numbers. Any other unit is written after them. */
export function grafanaUnit(unit: string): string {
  return lookUp(unit || 'count')?.grafanaId ?? `suffix:${unit}`;
}

const DURATION_PART = /(\d{1,20}(?:\.\d{1,20})?)([nuµm]?s|[mhdw])/g;

/** Reads a duration as Go and Prometheus write it (`90s`, `1h30m`, `1m2.5s`, `2w`), and gives seconds. */
export function parseDuration(typed: string): number | undefined {
  let seconds: number | undefined;
  const rest = typed.replaceAll(' ', '').replace(DURATION_PART, (_, amount: string, unit: string) => {
    const [count, known] = unit === 'w' ? [Number(amount) * 7, 'd'] : [Number(amount), unit === 'm' ? 'min' : unit];
    seconds = (seconds ?? 0) + (convert(count, known, 's') ?? NaN);
    return '';
  });
  return rest === '' ? seconds : undefined;
}
