const UNITS = new Map([
  ['ns', 'ns'],
  ['ns/op', 'ns'],
  ['us', 'µs'],
  ['µs', 'µs'],
  ['ms', 'ms'],
  ['s', 's'],
  ['sec/op', 's'],
  ['bytes', 'bytes'],
  ['B/op', 'bytes'],
  ['KiB', 'kbytes'],
  ['MiB', 'mbytes'],
  ['MB/s', 'MBs'],
  ['bytes/s', 'binBps'],
  ['kbytes/sec', 'KiBs'],
  ['%', 'percent'],
  ['ratio', 'percentunit'],
  ['1/s', 'cps'],
  ['count', 'short'],
  ['', 'short'],
]);

/** Grafana's id for a unit, so that it scales the numbers. Any other unit is written after them. */
export function grafanaUnit(unit: string): string {
  return UNITS.get(unit) ?? `suffix:${unit}`;
}
