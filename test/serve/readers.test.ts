import { configSchema } from '../../src/model/config';
import { openSource } from '../../src/node/openSource';
import { createEngine } from '../../src/series/engine';
import { trend } from '../../src/answers/trend';
import { build, builds, latency } from '../../dev/support/builds';
import { queryFor, valuesOf } from '../support/engineOver';
import { eventually } from '../support/eventually';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startServe } from './startServe';

const READERS = 50;
const FIRST_RUNS = 125;
/** They take the job past the sealing of a segment. */
const REFRESHES = 6;

test('50 readers get whole, right answers while refreshes publish, and memory levels off', async () => {
  const source = tempDir(builds(FIRST_RUNS, (day) => ({ artifacts: latency(day + 1) })));
  const server = await startServe(source, tempDir(), '--interval', '0.05');
  await server.ready();
  const runCounts = new Set<number>();
  let refreshing = true;
  const stopReading = () => (refreshing = false);

  async function read(): Promise<void> {
    while (refreshing) {
      const engine = createEngine(await openSource(server.url), configSchema.parse({}));
      const answer = await trend(engine, queryFor({ metrics: ['Latency_load'] }), {});
      const [values] = valuesOf(answer);
      expect([answer.warnings, values.join()]).toEqual([[], values.map((_, day) => day + 1).join()]);
      runCounts.add(values.length);
      // The engine would retry a failure, and so hide it.
      expect((await (await server.get('/jobs/load/manifest.json')).json()).job).toBe('load');
    }
  }

  async function publish(): Promise<number[]> {
    const memory: number[] = [];
    for (let day = FIRST_RUNS; day < FIRST_RUNS + REFRESHES; day++) {
      writeFiles(source, build(day, { artifacts: latency(day + 1) }));
      await eventually(async () => expect(await server.gauge('perftrends_latest_value')).toBe(day + 1));
      memory.push(await server.gauge('process_resident_memory_bytes'));
    }
    return memory;
  }

  const [memory] = await Promise.all([
    publish().finally(stopReading),
    ...Array.from({ length: READERS }, read),
  ]).finally(stopReading);
  expect(runCounts.size).toBeGreaterThan(REFRESHES / 2);
  expect(memory.at(-1)).toBeLessThan(1.5 * memory[0]);
  expect(server.log()).not.toMatch(/failed|not /);
  expect(await server.stop()).toBe(0);
});
