/** kube-burner's dump of a Prometheus query: a document for each sample of each series, and no unit. */
import { groups, max, mean } from 'd3-array';
import { labelsKey, labelValue, normalLabels, type Labels } from '../../model/labels';
import type { Direction } from '../../model/table';
import { field, keyIn, listOf, textOf } from '../fields';
import type { Content, Format, ReportProblem } from '../format';
import { checkRowCount, labelsOf, reportedNumber, tablesOf, type Item } from '../items';
import { eachRunOf, jobOf, metricOf, runOf } from './summaries';
import { directionOf, isDuration, isRate } from '../quantity';

export const kubeBurnerDump: Format = ({ json }, report) => {
  const all = listOf(json).filter((document) => metricOf(document) && keyIn(document, 'value'));
  return eachRunOf(all, (documents) => dumpOf(documents, report));
};

function dumpOf(documents: unknown[], report: ReportProblem): Content {
  const metric = metricOf(documents[0]);
  const series = seriesOf(documents, metric);
  const items = series.map(({ labels, samples }): Item => {
    const [document] = samples;
    const values = samples.map((sample) => reportedNumber(field(sample, 'value'), 'value', report));
    const query = textOf(field(document, 'query'));
    const unit = unitOf(query, metricOf(document));
    const better = directionOfDump(unit, metricOf(document), labels);
    return {
      labels,
      measures: [
        { stat: 'avg', unit, better, value: mean(values) ?? NaN },
        { stat: 'max', unit, better, value: max(values) ?? NaN },
      ],
    };
  });
  // A series' first sample is its earliest.
  const run = runOf(series.map(({ samples }) => samples[0]));
  const version = metric === 'clusterVersion' ? labelValue(series[0].labels, 'version') : '';
  return { metric, tables: tablesOf(items), run: { ...run, version: run.version ?? (version || undefined) } };
}

/** Labels are read once for each way that they are written, and not for each of a series' samples. */
function seriesOf(documents: unknown[], metric: string): Array<{ labels: Labels; samples: unknown[] }> {
  const writtenAlike = groups(documents, (document) =>
    JSON.stringify([field(document, 'labels'), jobOf(document), metricOf(document)])
  );
  checkRowCount(writtenAlike.length);
  const labelled = writtenAlike.map(([, samples]) => {
    const [first] = samples;
    const other = metricOf(first) === metric ? {} : { metricName: metricOf(first) };
    const labels = normalLabels(Object.entries({ ...labelsOf(field(first, 'labels')), ...jobOf(first), ...other }));
    return { labels, samples };
  });
  return groups(labelled, ({ labels }) => labelsKey(labels)).map(([, same]) => ({
    labels: same[0].labels,
    samples: same.flatMap(({ samples }) => samples),
  }));
}

/** By Prometheus' naming conventions. The first that fits the query, without its selectors, gives the unit. */
const UNITS: Array<[RegExp, string]> = [
  [/^count\b/, 'count'],
  [/_seconds_(bucket|sum\b.*\/.*_count)/, 's'],
  [/_bytes_(bucket|sum\b.*\/.*_count)/, 'bytes'],
  // Any other arithmetic could mean any unit, but for CPU time made a percentage.
  [/^[^/]*rate\(\w*cpu\w*_seconds_total[^/]*\* ?100\b[^/]*$/, '%'],
  [/[*/]|_bucket\b/, ''],
  [/rate\(\w*cpu\w*_seconds_total/, 'cores'],
  [/rate\(\w*_bytes(_total)?\b/, 'bytes/s'],
  [/rate\(\w*_seconds/, ''],
  [/rate\(/, '1/s'],
  [/_bytes(_total)?\b|_memory_(rss|cache|swap)\b/, 'bytes'],
  [/(duration|latency)_seconds\b/, 's'],
  [/:ratio\b/, 'ratio'],
];

function unitOf(query: string, metric: string): string {
  const bare = query
    .replace(/"(?:[^"\\]|\\.)*"/g, '')
    // A join, as in `* on (node) group_left kube_node_role`, multiplies by one.
    .replace(/\*\s*(on|ignoring)\b/g, ' ')
    .replace(/\s+/g, ' ')
    .replaceAll('( ', '(')
    .slice(0, 1000);
  const byName = /Seconds$/.test(metric) ? 's' : /Bytes$/.test(metric) ? 'bytes' : '';
  return query === '' ? byName : (UNITS.find(([pattern]) => pattern.test(bare))?.[1] ?? '');
}

/** CPU and memory that a cluster has, and does not use. */
const SPARE = /idle|cache|buffer|mem(ory)?total|capacity|allocatable|success|availab|free/i;

/** The query's rates of requests and bytes follow the load, so they are no evidence. Its name can tell of a cost. */
function directionOfDump(unit: string, metric: string, labels: Labels): Direction | undefined {
  const isSpare = !isDuration(unit) && (SPARE.test(metric) || labelValue(labels, 'mode') === 'idle');
  const known = directionOf({ unit: isRate(unit) || isSpare ? 'count' : unit, name: metric });
  return known ?? (!isSpare && /cpu|memory|rss|latency|duration|LeaderChanges/i.test(metric) ? 'lower' : undefined);
}
