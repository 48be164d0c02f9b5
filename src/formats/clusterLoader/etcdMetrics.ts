/** EtcdMetrics: cumulative histograms, read as the percentage of operations within each bound. */
import { entriesOf, field, keyIn, listOf, numberOf } from '../fields';
import type { JsonFormat, ReportProblem } from '../format';
import { labelsOf, reportedNumber, tablesOf, type Item, type Measure } from '../items';

const HISTOGRAMS = ['backendCommitDuration', 'snapshotSaveTotalDuration', 'peerRoundTripTime', 'walFsyncDuration'];

export const BUCKET_SHARE = { unit: '%', better: 'higher' } as const;

export const etcdMetrics: JsonFormat = (json, report) => {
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
