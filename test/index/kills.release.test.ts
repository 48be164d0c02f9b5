/** Real kills, at random moments. `crashes.test.ts` is the quick version, which stops a pass at each write. */
import fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PERFTRENDS } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { index } from './indexes';
import { pointsIn, TASKS } from './tasks';

const KILLS = 100;

/** Gives how long the command ran after its first write, or nothing if the kill came first. */
async function killedAfter(delayMs: number, args: string[], out: string): Promise<number | undefined> {
  const command = spawn(process.execPath, [PERFTRENDS, ...args], { stdio: 'ignore' });
  const exited = once(command, 'exit');
  // Counted from its first write, or most kills would fall in Node's start-up.
  const watchers = ['rollups', 'raw/Latency_load'].map((folder) => watch(join(out, 'jobs/load', folder)));
  await Promise.race([...watchers.map((watcher) => once(watcher, 'change')), exited]);
  watchers.forEach((watcher) => watcher.close());
  const start = performance.now();
  await Promise.race([setTimeout(delayMs, undefined, { ref: false }), exited]);
  command.kill('SIGKILL');
  const [status, signal] = await exited;
  expect(signal ?? status).toBe(signal ? 'SIGKILL' : 0);
  // A later pass would wait five seconds for a killed one's lock to go stale.
  ['jobs/load/manifest.json', 'perftrends-index.json'].forEach((file) =>
    rmSync(join(out, `${file}.lock`), { recursive: true, force: true })
  );
  return signal ? undefined : performance.now() - start;
}

test.each(TASKS)(
  `during %s, its share of ${KILLS} kills loses nothing`,
  async (_, prepare) => {
    const task = await prepare();
    const copy = () => {
      const out = tempDir();
      cpSync(task.start, out, { recursive: true });
      return out;
    };
    const undisturbed = copy();
    const before = await pointsIn(undisturbed);
    let workMs = Number(await killedAfter(60_000, task.args(undisturbed), undisturbed));
    const after = await pointsIn(undisturbed);
    const lasting = before.filter((point) => after.includes(point));

    let kills = 0;
    for (const percent of fc.sample(fc.noBias(fc.nat(80)), { seed: 7, numRuns: KILLS })) {
      const out = copy();
      const tookMs = await killedAfter((workMs * percent) / 100, task.args(out), out);
      workMs = tookMs ?? workMs;
      const now = await pointsIn(out);
      expect(lasting.filter((point) => !now.includes(point))).toEqual([]);
      await task.work(out);
      await index(undefined, out);
      expect(await pointsIn(out)).toEqual(after);
      if (tookMs === undefined && ++kills === KILLS / TASKS.length) {
        break;
      }
    }
    expect(kills).toBe(KILLS / TASKS.length);
  },
  300_000
);
