const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** Four significant digits, and all of a large number's whole part. */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(4)));
}

export function formatValue(value: number, unit: string): string {
  if (unit !== 'bytes') {
    return `${formatNumber(value)} ${unit === 'count' ? '' : unit}`.trimEnd();
  }
  const scale = Math.max(
    0,
    BYTE_UNITS.findLastIndex((_, power) => Math.abs(value) >= 1024 ** power)
  );
  return `${formatNumber(value / 1024 ** scale)} ${BYTE_UNITS[scale]}`;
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
