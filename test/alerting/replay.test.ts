import { join } from 'node:path';
import { idOf } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { levels, story } from './stories';

const source = tempDir(story(levels([30, 100], [6, 140], [20, 100], [5, 200])));
const replay = ['changes', source, '--job', 'load', '--replay'];

test('--replay says when each alert fired, and when and why it resolved', async () => {
  expect((await perftrendsJson(...replay)).alerts).toMatchObject([
    { firstRun: idOf(30), firedRun: idOf(32), resolvedRun: idOf(38), reason: 'recovered' },
    { firstRun: idOf(56), firedRun: idOf(58), resolvedRun: null },
  ]);
  expect((await perftrends(replay)).stdout).toMatch(/recovered .*\n.*still firing .*\n\n2 alerts in 1 watched series/);
});

test('a short range shows the alerts firing within it, judged with the runs before it', async () => {
  expect((await perftrendsJson(...replay, '--runs', '2')).alerts).toMatchObject([{ firedRun: idOf(58) }]);
});

test("it follows the config's watches, and an option wins over them", async () => {
  const config = ['--config', join(tempDir({ 'c.yml': 'alerts: { watches: [{ minSize: 0.6 }] }' }), 'c.yml')];
  expect((await perftrendsJson(...replay, ...config)).alerts.length).toBe(1);
  expect((await perftrendsJson(...replay, ...config, '--min-size', '10%')).alerts.length).toBe(2);
});
