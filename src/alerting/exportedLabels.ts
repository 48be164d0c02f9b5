/** How a series is named in Prometheus. These names are in users' rules, routes and silences: they never change. */
import { fingerprint } from '../model/fingerprint';
import type { Labels } from '../model/labels';
import type { SeriesRef } from '../model/series';

/** The scrape's labels that a restart of `serve` nearly always changes. */
export const PROCESS_LABELS = ['instance', 'pod'];

const RESERVED = new Set([
  ...['perf_job', 'metric', 'stat', 'unit', 'series_id', 'series', 'serve_url', 'slo'],
  ...['job', ...PROCESS_LABELS, 'le', 'quantile', 'alertname', 'alertstate', 'severity', 'grafana_folder'],
]);

/** The same in every process and at every run, so it keys both an alert and its links. */
export function seriesId({ job, metric, labels, stat, unit }: SeriesRef): string {
  return fingerprint([job, metric, labels, stat, unit]);
}

/** A canonical label's name as `promtool` accepts it: `Verb` stays, `PodName` is `Pod_Name`, `job` is `label_job`. */
export function exportedName(label: string): string {
  const name = label.replace(/\W/g, '_').replace(/([a-z])(?=[A-Z])/g, '$1_');
  return RESERVED.has(name) || !/^[A-Za-z]/.test(name) ? `label_${name}` : name;
}

export function exportedLabels(series: SeriesRef): Labels {
  const { job, metric, stat, unit, labels } = series;
  const exported = new Map(Object.entries({ perf_job: job, metric, stat, unit }));
  const isRenamed = (label: string) => Number(exportedName(label) !== label);
  // Where two names become one, the label that was always called so keeps it.
  for (const [label, value] of Object.entries(labels).sort(([a], [b]) => isRenamed(a) - isRenamed(b))) {
    let name = exportedName(label);
    for (let count = 2; exported.has(name); count++) {
      name = `${exportedName(label)}_${count}`;
    }
    exported.set(name, value);
  }
  return Object.fromEntries(exported.set('series_id', seriesId(series)));
}
