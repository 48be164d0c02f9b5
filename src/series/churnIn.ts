import { groups } from 'd3-array';
import { findChurn, type Churn } from '../names/churn';
import { countValues } from './measurements';
import type { Series } from './series';

/** Labels whose values do not recur from run to run, judged among the series that have the same runs. */
export function churnIn(loaded: Series[]): Array<Churn & { metric: string }> {
  return groups(loaded, ({ runs }) => runs).flatMap(([, series]) => {
    const [{ metric }] = series;
    const presence = series.map(({ labels, values }) => ({ labels, runs: countValues(values) }));
    const runsWithSamples = series[0].runs.filter((_, position) =>
      series.some(({ values }) => values[position] !== null)
    );
    return findChurn(presence, runsWithSamples.length).map((churn) => ({ ...churn, metric }));
  });
}
