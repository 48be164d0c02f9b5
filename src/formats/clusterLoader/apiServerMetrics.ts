/** MetricsForE2E: a scrape of the control plane, of which requests by client and watch init events are read. */
import { labelValue, normalLabels, type Labels } from '../../model/labels';
import { field, listOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import { labelsOf, reportedNumber, summed, tablesOf } from '../items';

export const apiServerMetrics: Format = ({ json }, report) => {
  const scrape = field(json, 'APIServerMetrics');
  if (scrape === undefined) {
    return undefined;
  }
  // Kubernetes 1.14 renamed the counter, and exposed both names for a while.
  const requests = field(scrape, 'apiserver_request_count') ?? field(scrape, 'apiserver_request_total');
  const initEvents = field(scrape, 'apiserver_init_events_total');
  const items = [
    ...summed(countsOf(requests, report), { stat: 'RequestCount', unit: 'count' }),
    ...summed(countsOf(initEvents, report), { stat: 'InitEventsCount', unit: 'count' }),
  ];
  return { metric: 'MetricsForE2E', tables: tablesOf(items) };
};

function countsOf(samples: unknown, report: ReportProblem) {
  return listOf(samples).map((sample) => ({
    labels: stableRequestLabels(labelsOf(field(sample, 'metric'))),
    value: reportedNumber(listOf(field(sample, 'value'))[1], 'value', report),
  }));
}

/** Drops `contentType`, and makes `kubelet/v1.12.3 (linux/amd64) kubernetes/435f92c` `kubelet (linux/amd64) kubernetes`. */
export function stableRequestLabels(labels: Labels): Labels {
  const client = labelValue(labels, 'client')
    .replace(/\/v?\d+\.\d+\.\d+[^\s/]*|\+[^\s/]+/, '')
    .replace(/kubernetes\/([0-9a-f]{7,40}|\$Format|unknown)/, 'kubernetes');
  return normalLabels([...Object.entries(labels), ['client', client], ['contentType', '']]);
}
