import { median, sum } from 'd3-array';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { perftrendsJson, PERFTRENDS } from '../../support/perftrends';
import { tempDir } from '../../support/tempDir';
import { startWebServer } from '../../support/webServer';
import { atLeast, atMost, type Row } from '../printRows';
import { childCost, costOf, preloading, type Cost } from './childCost';
import { METRICS, writeFleetTree } from './fleetTree';
import { bytesIn, filesIn, firstIndexRounds, index, middle } from './indexing';

const IDLE_CYCLES = 3;
const PROBE_EVERY_MS = 25;
/** A little more than a second's probes cost. */
const QUIET_CPU_SECONDS = 0.1;

export function smallArtifactRows(jobs = 60, runs = 50): Row[] {
  const [tree, out] = [tempDir(), tempDir()];
  writeFleetTree(tree, jobs, runs);
  const rounds = firstIndexRounds(tree, out);
  const named = (name: string) => `${jobs} jobs of ${runs} runs: ${name}`;
  return [
    atMost(
      named('floor, CPU s'),
      middle(rounds, ({ floor }) => floor.cpuSeconds)
    ),
    atMost(
      named('first index, CPU in floors'),
      middle(rounds, ({ floor, first }) => first.cpuSeconds / floor.cpuSeconds),
      10,
      4
    ),
    atLeast(
      named('cores in use'),
      middle(rounds, ({ first }) => first.cpuSeconds / first.wallSeconds)
    ),
    atLeast(named('artifacts for each file of the index'), (jobs * runs * METRICS) / filesIn(out).length, 10, 50),
    atMost(named('size of the index, as a share of the tree'), bytesIn(out) / bytesIn(tree), 0.2, 0.1),
  ];
}

export function longAnswerRows(runs = 10_000): Row[] {
  const [tree, out] = [tempDir(), tempDir()];
  writeFleetTree(tree, 1, runs, 1);
  index(tree, out);
  return ['json', 'csv'].map((format) => {
    const query = ['query', out, '--job', 'ci-job-0', '--metric', '*', '--runs', String(runs), '--format', format];
    return atMost(`${runs} runs of 100 series as ${format}, peak MB`, childCost([PERFTRENDS, ...query]).peakMegabytes);
  });
}

export async function fleetRows(jobs = 300, runs = 100): Promise<Row[]> {
  const [tree, out] = [tempDir(), tempDir()];
  writeFleetTree(tree, jobs, runs);
  const first = index(tree, out);
  const rows = [
    atMost('first index, peak MB', first.peakMegabytes),
    atLeast('first index, cores in use', first.cpuSeconds / first.wallSeconds),
    ...(await servingRows(tree, out)),
  ];
  return [...rows, ...(await incidentRows(out))].map((row) => ({
    ...row,
    name: `${jobs} jobs of ${runs} runs: ${row.name}`,
  }));
}

export async function servingRows(tree: string, out: string): Promise<Row[]> {
  const report = preloading(`process.on('message', () => process.send(process.resourceUsage()))`);
  const args = [...report, PERFTRENDS, 'serve', tree, '--index', out, '--listen', '0', '--interval', '1h'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
  async function cost(): Promise<Cost> {
    child.send('');
    return costOf((await once(child, 'message'))[0]);
  }
  try {
    const url = /http\S+/.exec(String(await once(child.stdout!, 'data')))?.[0];
    const get = async (path: string) => (await fetch(url + path)).text();
    await get('/healthz');
    let slowestMs = 0;
    /** Probes the server until it has all but stopped using the CPU. */
    async function untilQuiet(): Promise<void> {
      for (let used = Infinity; used > QUIET_CPU_SECONDS;) {
        const before = await cost();
        for (const end = performance.now() + 1000; performance.now() < end; await sleep(PROBE_EVERY_MS)) {
          const start = performance.now();
          await get('/healthz');
          slowestMs = Math.max(slowestMs, performance.now() - start);
        }
        used = (await cost()).cpuSeconds - before.cpuSeconds;
      }
    }
    await untilQuiet();
    const cycles: number[] = [];
    while (cycles.length < IDLE_CYCLES) {
      const [before, start] = [await cost(), performance.now()];
      child.kill('SIGHUP');
      await untilQuiet();
      const metrics = await get('/metrics');
      cycles.push((await cost()).cpuSeconds - before.cpuSeconds);
      const age = Number(/^perftrends_evaluation_age_seconds (.+)/m.exec(metrics)?.[1]);
      if (!(age * 1000 < performance.now() - start) || !metrics.includes('\nperftrends_source_up 1')) {
        throw new Error('The cycle did not end, or failed.');
      }
    }
    return [
      atMost('an idle cycle of serve and a scrape, CPU s', median(cycles) ?? NaN, 3, 1),
      atMost('peak of serve, MB', (await cost()).peakMegabytes, 384, 200),
      atMost('the slowest /healthz, ms', slowestMs, 100, 20),
    ];
  } finally {
    child.kill();
  }
}

export async function incidentRows(out: string): Promise<Row[]> {
  const server = await startWebServer({ root: out, listing: false });
  const { incidents } = await perftrendsJson('incidents', server.url).finally(server.close);
  const sizeOf = (path: string) => statSync(join(out, decodeURIComponent(path)), { throwIfNoEntry: false })?.size;
  return [
    atLeast('incidents of all jobs', incidents.length, 1),
    atMost('their requests', server.requests.length, 5, 2),
    atMost('their kB, from a host that compresses nothing', sum(server.requests, sizeOf) / 1000, 200),
  ];
}
