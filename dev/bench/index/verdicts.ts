/** Costs that must grow no faster than the job, each against a like command in the same round. */
import { range } from 'd3-array';
import { join } from 'node:path';
import { build, idOf } from '../../support/builds';
import { PERFTRENDS } from '../../support/perftrends';
import { tempDir, writeFiles } from '../../support/tempDir';
import { plateaus, quietSeries, withNoise } from '../noise';
import { atMost, type Row } from '../printRows';
import { childCost } from './childCost';
import { middle } from './indexing';

const ROUNDS = 3;

/** A job of plain results, with a value of each series in each run. */
function treeOf(series: number[][]): string {
  const tree = tempDir();
  for (const day of series[0].keys()) {
    const rows = series.map((values, name) => ({ name: `n${name}`, value: values[day], unit: 'ms' }));
    writeFiles(tree, { ...build(day), [`load/${idOf(day)}/artifacts/results.json`]: JSON.stringify(rows) });
  }
  return tree;
}

function cpuRatio(command: string[], like: string[]): number {
  const cpuOf = (args: string[]) => childCost([PERFTRENDS, ...args]).cpuSeconds;
  return middle(range(ROUNDS), () => cpuOf(command) / cpuOf(like));
}

export function verdictCostRows(): Row[] {
  const doubled = treeOf(range(3000).map((seed) => withNoise(plateaus([100, 25], [200, 15]), 2, seed)));
  const bimodal = range(500).map((seed) => quietSeries('bimodal', 400, seed));
  const counts = treeOf(bimodal.map((values) => values.map((value) => (value > 115 ? 101 : 100))));
  const reals = treeOf(range(500).map((seed) => quietSeries('gaussian', 400, seed)));
  return [
    atMost(
      'A report of 3000 regressed series, CPU as a multiple of incidents',
      cpuRatio(['report', doubled, '--out', join(tempDir(), 'report.html')], ['incidents', doubled]),
      2,
      1.2
    ),
    atMost(
      'Changes of 500 series that are 100 or 101, CPU as a multiple of real values',
      cpuRatio(['changes', counts], ['changes', reals]),
      2
    ),
  ];
}
