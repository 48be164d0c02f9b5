import { count, range } from 'd3-array';
import { withoutBrokenZeros } from '../../src/analysis/brokenZeros';
import { ruleOn } from '../../src/analysis/limits';
import type { Trial } from '../../src/analysis/limits/trial';
import { NOISE_KINDS, quietSeries, type NoiseKind } from './noise';
import { atMost, type Row } from './printRows';

const BASE_RUNS = 100;
/** Each history is followed by this many pull requests, which share its limits and so cost nothing more. */
const PULLS = 50;

function trialOf(values: number[], baseRuns: number): Trial {
  const history = withoutBrokenZeros(values.slice(0, baseRuns));
  const baseSamples = history.map((value) => (value === null ? [] : [value]));
  return { history, baseSamples, newSamples: [[values[baseRuns]]], worse: [1], minSize: 0.05, resolution: 0 };
}

/** The percentage of quiet pull requests, of one run each, that fail. */
export function falseFailures(kind: NoiseKind, seriesCount: number, histories: number, baseRuns = BASE_RUNS): number {
  const failures = range(histories).flatMap((job) => {
    const all = range(seriesCount).map((series) => quietSeries(kind, baseRuns + PULLS, job * seriesCount + series));
    const rulings = ruleOn(all.map((values) => trialOf(values, baseRuns)));
    return range(baseRuns, baseRuns + PULLS).map((run) =>
      all.some((values, series) => values[run] > rulings[series].limits[0])
    );
  });
  return (100 * count(failures, (failed) => (failed ? 1 : null))) / failures.length;
}

export function checkRows(): Row[] {
  const sizes = [
    { series: 20, histories: 200 },
    { series: 2000, histories: 20 },
  ];
  return sizes.flatMap(({ series, histories }) =>
    NOISE_KINDS.map((kind) =>
      atMost(`Quiet pull requests that fail, %: ${series} series, ${kind}`, falseFailures(kind, series, histories), 2)
    )
  );
}
