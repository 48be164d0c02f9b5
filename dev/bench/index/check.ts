import { range } from 'd3-array';
import { join } from 'node:path';
import { build, perfData } from '../../support/builds';
import { PERFTRENDS } from '../../support/perftrends';
import { tempDir, writeFiles } from '../../support/tempDir';
import { quietSeries } from '../noise';
import { atMost, type Row } from '../printRows';
import { childCost } from './childCost';
import { index, middle } from './indexing';

const ROUNDS = 5;

/** One new run of a synthetic job, against its index. */
export function checkCostRows(seriesCount = 2000, runs = 100): Row[] {
  const [tree, fresh, out] = [tempDir(), tempDir(), tempDir()];
  const series = range(seriesCount).map((seed) => quietSeries('gaussian', runs + 1, seed));
  for (const day of range(runs + 1)) {
    const items = series.map((values, name): Parameters<typeof perfData>[0] => [
      { Name: `n${name}` },
      { Perc99: values[day] },
    ]);
    writeFiles(day < runs ? tree : fresh, build(day, { artifacts: { Latency_load: perfData(...items) } }));
  }
  index(tree, out);
  const rounds = range(ROUNDS).map(() => ({
    start: childCost([PERFTRENDS, '--version']),
    check: childCost([PERFTRENDS, 'check', join(fresh, 'load'), '--against', out, '--format', 'json']),
  }));
  const name = `A check of ${seriesCount} series against ${runs} runs`;
  return [
    atMost(
      `${name}, s`,
      middle(rounds, ({ check }) => check.wallSeconds),
      1
    ),
    atMost(
      `${name}, CPU s`,
      middle(rounds, ({ check }) => check.cpuSeconds)
    ),
    atMost(
      `${name}, in starts of the command`,
      middle(rounds, ({ check, start }) => check.wallSeconds / start.wallSeconds)
    ),
  ];
}
