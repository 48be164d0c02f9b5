/** Slow, so it runs with the tests that start other programs. */
import fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { trend } from '../../src/answers/trend';
import { awsUsage, build, idOf, latency } from '../../dev/support/builds';
import { engineOver, queryFor, valuesOf } from '../support/engineOver';
import { PERFTRENDS, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';

const KILLS = 100;
const RUNS_PER_ROUND = 2;

const indexedDays = async (out: string) => {
  const answer = await trend((await engineOver(out)).engine, queryFor({ metrics: ['Latency_load'] }), {});
  expect(answer.warnings).toEqual([]);
  return valuesOf(answer)[0];
};

test('killing the indexer at 100 random moments loses nothing, even of runs that the source then drops', async () => {
  const [tree, out] = [tempDir(), tempDir()];
  let days = 0;
  const addRuns = () => {
    for (const end = days + RUNS_PER_ROUND; days < end; days++) {
      writeFiles(tree, build(days, { artifacts: { ...latency(days + 1), ResourceUsageSummary_load: awsUsage(days) } }));
    }
  };
  addRuns();
  await perftrendsJson('index', tree, out);
  let published = await indexedDays(out);
  let kills = 0;

  for (const delayMs of fc.sample(fc.noBias(fc.nat(120)), { seed: 7, numRuns: 4 * KILLS })) {
    addRuns();
    const indexer = spawn(process.execPath, [PERFTRENDS, 'index', tree, out], { stdio: 'ignore' });
    const exited = once(indexer, 'exit');
    // Counted from its first write, or most kills would fall in Node's start-up.
    const watcher = watch(join(out, 'jobs/load/raw/Latency_load'));
    await Promise.race([once(watcher, 'change'), exited]);
    watcher.close();
    await setTimeout(delayMs);
    indexer.kill('SIGKILL');
    const [status, signal] = await exited;
    expect(signal ?? status).toBe(signal ? 'SIGKILL' : 0);

    const now = await indexedDays(out);
    expect(now.length).toBeGreaterThanOrEqual(published.length);
    expect(now).toEqual(now.map((_, day) => day + 1));
    published = now;
    published.forEach((_, day) => rmSync(join(tree, 'load', idOf(day)), { recursive: true, force: true }));
    kills += Number(signal !== null);
    if (kills === KILLS) {
      break;
    }
  }

  expect(kills).toBe(KILLS);
  await perftrendsJson('index', tree, out, '--verify');
  expect(await indexedDays(out)).toEqual(Array.from({ length: days }, (_, day) => day + 1));
}, 900_000);
