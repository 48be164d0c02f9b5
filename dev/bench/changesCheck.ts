import { mean, range } from 'd3-array';
import { fitModels, testSeries } from '../../src/analysis/thresholds';
import { NOISE_KINDS, quietSeries, type NoiseKind } from './noise';
import { atMost, type Row } from './printRows';

const BASE_RUNS = 100;
/** Each history is followed by this many pull requests, which share its models. */
const PULLS = 50;

/** The percentage of quiet pull requests, of one run each, that get this verdict for some series. */
export function quietPullRequests(
  verdict: 'worse' | 'undecided',
  kind: NoiseKind,
  series: number,
  jobs: number
): number {
  const outcomes = range(jobs).flatMap((job) => {
    const all = range(series).map((index) => quietSeries(kind, BASE_RUNS + PULLS, job * series + index));
    const models = fitModels(
      all.map((values) => ({ history: values.slice(0, BASE_RUNS), worse: [1], minSize: 0.05, resolution: 0 }))
    );
    return range(BASE_RUNS, BASE_RUNS + PULLS).map((run) =>
      Number(models.some((model, index) => testSeries(model, [all[index][run]]).verdict === verdict))
    );
  });
  return 100 * (mean(outcomes) ?? NaN);
}

export function checkRows(): Row[] {
  const sizes = [
    { series: 20, jobs: 200 },
    { series: 2000, jobs: 10 },
  ];
  return sizes.flatMap(({ series, jobs }) =>
    NOISE_KINDS.map((kind) =>
      atMost(
        `Quiet pull requests that fail, %: ${series} series, ${kind}`,
        quietPullRequests('worse', kind, series, jobs),
        2
      )
    )
  );
}
