import { range } from 'd3-array';
import { builds, perfData } from '../../dev/support/builds';
import { perftrendsProcess } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';

const [RUNS, SERIES] = [20, 500];

test('an answer of many pieces comes whole and in order, as JSON and as CSV', async () => {
  const itemsOf = (day: number) =>
    range(SERIES).map((row): Parameters<typeof perfData>[0] => [
      { n: `${1000 + row}` },
      { Perc99: 1 + row * RUNS + day },
    ]);
  const tree = tempDir(builds(RUNS, (day) => ({ artifacts: { Latency_load: perfData(...itemsOf(day)) } })));
  const printed = async (format: string) =>
    (await perftrendsProcess(['query', tree, '--job', 'load', '--metric', '*', '--format', format])).stdout;
  const expected = range(1, RUNS * SERIES + 1);

  const { series } = JSON.parse(await printed('json'));
  expect(series.flatMap(({ points }) => points.map(({ value }) => value))).toEqual(expected);
  const [header, ...rows] = (await printed('csv'))
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  expect(rows.map((cells) => Number(cells[header.indexOf('value')]))).toEqual(expected);
});
