const STAT_SYNONYMS = new Map([
  ['average', 'avg'],
  ['avg', 'avg'],
  ['max', 'max'],
  ['min', 'min'],
]);

/** `Perc99`, `perc99`, `P99` and `99` are all `p99`, and `Average` is `avg`. Other names stay as they are. */
export function statName(name: string): string {
  const percentile = /^(?:perc|p)?(\d{1,3}(?:\.\d+)?)$/i.exec(name);
  return percentile ? `p${Number(percentile[1])}` : (STAT_SYNONYMS.get(name.toLowerCase()) ?? name);
}

export function isPercentile(stat: string): boolean {
  return /^p[\d.]+$/.test(stat);
}

/** Whether a stat is one of those that sum up many samples. */
export function isSummaryStat(stat: string): boolean {
  return isPercentile(stat) || STAT_SYNONYMS.has(stat);
}
