import { convert, dimensionOf, partsOfUnit } from './units';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** Four significant digits, and all of a large number's whole part. */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(4)));
}

export function formatValue(value: number, unit: string): string {
  if (unit !== 'bytes') {
    return `${formatNumber(value)} ${unit === 'count' ? '' : unit}`.trimEnd();
  }
  const { size, name } = byteUnitFor(value);
  return `${formatNumber(value / size)} ${name}`;
}

/** The largest of which `bytes` is at least one. */
export function byteUnitFor(bytes: number): { size: number; name: string } {
  const power = Math.max(
    0,
    BYTE_UNITS.findLastIndex((_, each) => Math.abs(bytes) >= 1024 ** each)
  );
  return { size: 1024 ** power, name: BYTE_UNITS[power] };
}

const SCALES = [
  ['ns', 'µs', 'ms', 's'],
  ['B', 'KiB', 'MiB', 'GiB', 'TiB'],
  ['millicores', 'cores'],
];

/** Levels as a title gives them: in the unit that suits their size, and with only the digits that tell them apart. */
export function formatLevels(levels: number[], unit: string): string[] {
  const [counted, per] = partsOfUnit(unit);
  const scale = SCALES.find(([smallest]) => convert(1, counted, smallest) !== undefined)?.flatMap((each) =>
    per === undefined ? each : dimensionOf(counted) === 'time' ? `${each}/${per}` : []
  );
  const scaled = levels.map((level) => {
    const fitting = scale?.findLast((each) => Math.abs(convert(level, unit, each) ?? 0) >= 1) ?? unit;
    return { value: convert(level, unit, fitting) ?? level, unit: fitting };
  });
  // Rounding must not hide the change: it may take a twentieth of it.
  const change = Math.abs(levels[levels.length - 1] - levels[0]);
  return scaled.map(({ value, unit: own }, index) => {
    const isClose = (digits: number) =>
      Math.abs(Number(value.toPrecision(digits)) / value - 1) * Math.abs(levels[index]) <= change / 20;
    const digits = [2, 3, 4, 5].find(isClose) ?? 6;
    const rounded = Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));
    return `${rounded} ${own === 'count' ? '' : own}`.trimEnd();
  });
}

/** From here on a percentage is harder to read than a factor, and a factor says only that the base was next to zero. */
const [LARGE_DELTA, HUGE_DELTA] = [100, 1e6];

/** A fraction as `+1022%` or `-3.5%`, or as a factor such as `×250`; null is a change from zero. */
export function formatDelta(delta: number | null): string {
  if (delta === null || Math.abs(delta) >= HUGE_DELTA) {
    return delta === null ? 'from 0' : 'from near 0';
  }
  if (Math.abs(delta) >= LARGE_DELTA) {
    return `×${(1 + delta).toFixed(0)}`;
  }
  return `${delta < 0 ? '' : '+'}${(delta * 100).toFixed(Math.abs(delta) < 1 ? 1 : 0)}%`;
}

/** As a title gives it: whole percents from 10% on, and a factor from tenfold on. A fall of 99.6% is not one of 100%. */
export function formatRoundDelta(delta: number): string {
  if (delta >= 9 && delta < HUGE_DELTA) {
    return `×${(1 + delta).toFixed(0)}`;
  }
  return Math.abs(delta) >= 0.1 && delta > -0.99
    ? formatDelta(Math.round(100 * delta) / 100).replace('.0', '')
    : formatDelta(delta);
}
