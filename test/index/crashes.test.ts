/** Stops a pass at each of its writes in turn, as a kill or a full disk would, and lets the next pass finish. */
import { cpSync } from 'node:fs';
import { tempDir } from '../../dev/support/tempDir';
import { filesIn, index } from './indexes';
import { stoppedAt } from './stoppedAt';
import { pointsIn, TASKS, type Task } from './tasks';

describe.each(TASKS)('during %s', (_, prepare) => {
  let task: Task;
  beforeAll(async () => (task = await prepare()));
  const copy = () => {
    const out = tempDir();
    cpSync(task.start, out, { recursive: true });
    return out;
  };

  test.each(['a kill', 'a full disk'] as const)('%s at any point loses nothing', async (how) => {
    const undisturbed = copy();
    const before = await pointsIn(undisturbed);
    await task.work(undisturbed);
    const after = await pointsIn(undisturbed);
    const lasting = before.filter((point) => after.includes(point));
    expect(lasting.length).toBeGreaterThan(5);

    let nth = 0;
    for (let out = copy(); await stoppedAt(nth, how, () => task.work(out)); out = copy(), nth++) {
      const now = await pointsIn(out);
      expect(lasting.filter((point) => !now.includes(point))).toEqual([]);
      expect(now.filter((point) => !before.includes(point) && !after.includes(point))).toEqual([]);
      expect(how === 'a kill' ? [] : filesIn(out, '.tmp')).toEqual([]);

      await task.work(out);
      await index(undefined, out);
      expect(await pointsIn(out)).toEqual(after);
      // SQL over the folder would count a leftover's rows twice.
      expect(filesIn(out, '/raw/').filter((path) => path.endsWith('.parquet')).length).toBeLessThanOrEqual(
        filesIn(undisturbed, '/raw/').length
      );
    }
    expect(nth).toBeGreaterThan(3);
  });
});
