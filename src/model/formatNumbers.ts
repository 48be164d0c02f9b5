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

/** A fraction as `+1022%` or `-3.5%`; null is a change from zero. */
export function formatDelta(delta: number | null): string {
  if (delta === null) {
    return 'from 0';
  }
  return `${delta < 0 ? '' : '+'}${(delta * 100).toFixed(Math.abs(delta) < 1 ? 1 : 0)}%`;
}
