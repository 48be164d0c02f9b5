/** Cumulative histograms of seconds, read as the percentage of operations within each bound. */
import { groups, sum } from 'd3-array';
import { entriesOf, field, isObject, keyIn, listOf, numberOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import { labelsOf, reportedNumber, tablesOf, type Item, type Measure } from '../items';

const HISTOGRAMS = ['backendCommitDuration', 'snapshotSaveTotalDuration', 'peerRoundTripTime', 'walFsyncDuration'];

export const BUCKET_SHARE = { unit: '%', better: 'higher' } as const;

export const etcdMetrics: Format = ({ json }, report) => {
  if (!HISTOGRAMS.some((name) => keyIn(json, name))) {
    return undefined;
  }
  const histograms = HISTOGRAMS.flatMap((name) =>
    listOf(field(json, name)).map((histogram) => ({
      labels: { ...labelsOf(field(histogram, 'labels')), Metric: name },
      measures: percentages(field(histogram, 'buckets'), name, report),
    }))
  );
  const bytes = reportedNumber(field(json, 'maxDatabaseSize'), 'maxDatabaseSize', report);
  const size: Item = {
    labels: { Metric: 'maxDatabaseSize' },
    measures: [{ stat: 'max', unit: 'bytes', better: 'lower', value: bytes || NaN }],
  };
  return { metric: 'EtcdMetrics', tables: tablesOf([...histograms, size]) };
};

/** NegLatency has a histogram for each operation, and CiliumEndpointPropagationDelay one for each ten minutes. */
export const namedHistograms: Format = ({ name, json }, report) => {
  const histograms = entriesOf(json);
  const hasTotal = ([, buckets]: [string, unknown]) => keyIn(buckets, '+Inf') !== undefined;
  const isOwn = /^(NegLatency|CiliumEndpointPropagationDelay)/.test(name) || histograms.some(hasTotal);
  if (!isOwn || !isObject(json) || !histograms.every(([, buckets]) => isObject(buckets))) {
    return undefined;
  }
  const filled = histograms.filter(([, buckets]) => entriesOf(buckets).length > 0);
  // Times differ in each run, so their histograms are added up.
  const items = groups(filled, ([key]) => (Number.isNaN(numberOf(key)) ? key : '')).map(([Metric, own]) => {
    const bounds = groups(
      own.flatMap(([, buckets]) => entriesOf(buckets)),
      ([bound]) => bound
    );
    const counts = bounds.map(([bound, each]) => [
      bound,
      sum(each, ([, count]) => reportedNumber(count, bound, report)),
    ]);
    return { labels: { Metric }, measures: percentages(Object.fromEntries(counts), Metric || name, report) };
  });
  return { metric: 'Histograms', tables: tablesOf(items) };
};

function percentages(buckets: unknown, name: string, report: ReportProblem): Measure[] {
  const total = numberOf(field(buckets, '+Inf'));
  if (Number.isNaN(total)) {
    report(`A histogram of ${name} has no "+Inf" bucket to give its total.`);
    return [];
  }
  return entriesOf(buckets)
    .filter(([bound]) => !Number.isNaN(numberOf(bound)))
    .sort(([a], [b]) => Number(a) - Number(b))
    .map(([bound, count]) => ({
      stat: `<= ${bound}s`,
      ...BUCKET_SHARE,
      value: (reportedNumber(count, bound, report) / (total || NaN)) * 100,
    }));
}
