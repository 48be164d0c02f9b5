import { count, flatGroup } from 'd3-array';
import { findChurn, type Churn } from '../names/churn';
import type { Series } from './series';

/** Labels whose values do not recur from run to run, judged for each job and metric by itself. */
export function churnIn(loaded: Series[]): Array<Churn & { metric: string }> {
  const perMetric = flatGroup(
    loaded,
    ({ job }) => job,
    ({ metric }) => metric
  );
  return perMetric.flatMap(([, metric, series]) => {
    const presence = series.map(({ labels, values }) => ({ labels, runs: count(values) }));
    const runsWithSamples = series[0].runs.filter((_, position) =>
      series.some(({ values }) => values[position] !== null)
    );
    return findChurn(presence, runsWithSamples.length).map((churn) => ({ ...churn, metric }));
  });
}
