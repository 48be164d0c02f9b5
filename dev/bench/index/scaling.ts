import { range } from 'd3-array';
import { build, instanceId, perfData, usage } from '../../support/builds';
import { PERFTRENDS } from '../../support/perftrends';
import { tempDir } from '../../support/tempDir';
import { atMost, type Row } from '../printRows';
import { childCost } from './childCost';

/** Each makes an artifact of so many rows; the count is what a large real one has. */
const ARTIFACTS: Array<[name: string, usualRows: number, make: (rows: number) => unknown]> = [
  [
    'containers',
    50_000,
    (rows) => usage(Object.fromEntries(range(rows).map((row) => [`kube-proxy-${instanceId(0, row)}/main`, row + 1]))),
  ],
  [
    'series',
    4_000,
    (rows) =>
      perfData(
        ...range(rows).map((row): Parameters<typeof perfData>[0] => [{ Name: `case${row}` }, { Perc99: row + 1 }])
      ),
  ],
];

/** Start-up is taken off both sides, or it would hide growth that is worse than linear. */
export function scalingRows(): Row[] {
  return ARTIFACTS.flatMap(([name, usualRows, make]) => {
    const [least, usual, tenfold] = [1, usualRows, 10 * usualRows].map((rows) => {
      const tree = tempDir(build(0, { artifacts: { Large_load: make(rows) } }));
      return childCost([PERFTRENDS, 'query', tree, '--job', 'load', '--metric', 'Large_load', '--format', 'json']);
    });
    const growth = (key: 'cpuSeconds' | 'peakMegabytes') => (tenfold[key] - least[key]) / (usual[key] - least[key]);
    return [
      atMost(`Ten times the ${name} in one artifact, CPU as a multiple`, growth('cpuSeconds'), 12),
      atMost(`Ten times the ${name} in one artifact, memory as a multiple`, growth('peakMegabytes'), 12),
    ];
  });
}
