/** Numbers that are in a file, and that were never measured or cannot be true. */
import { perfData } from '../../dev/support/builds';
import { readOne } from '../../test/support/readOne';
import { tableNumbers } from '../../test/support/tableNumbers';

async function read(json: unknown) {
  const { tables, problems } = await readOne(JSON.stringify(json), 'result.json');
  return { numbers: tableNumbers(tables)[0], problems };
}

const phases = (p99s: Record<string, number>, labels = {}) =>
  Object.entries(p99s).map(([Metric, Perc99]) => [{ ...labels, Metric }, { Perc99 }]);
const keptPhases = (numbers: object) => Object.keys(numbers).map((key) => /Metric=(\w+)/.exec(key)[1]);
const quantiles = (...documents: object[]) =>
  documents.map((fields) => ({ metricName: 'podLatencyQuantilesMeasurement', quantileName: 'Ready', ...fields }));

describe('a phase of zeros', () => {
  const zeros = { create_to_schedule: 0, schedule_to_run: 0, run_to_watch: 0, schedule_to_watch: 0, pod_startup: 0 };

  test.each([
    [{ schedule_to_run: 7000 }, ['create_to_schedule', 'schedule_to_run']],
    [{ run_to_watch: 800, pod_startup: 900 }, ['create_to_schedule', 'schedule_to_run', 'run_to_watch', 'pod_startup']],
  ])('is a gap where a part of it took time: %j', async (measured, kept) => {
    const { numbers, problems } = await read(perfData(...phases({ ...zeros, ...measured })));
    expect(keptPhases(numbers)).toEqual(kept);
    expect(problems).toEqual([expect.stringMatching(/^Not measured.*schedule_to_watch/)]);
  });

  test('is an answer where no part of it took time', async () => {
    const { numbers, problems } = await read(
      perfData(...phases({ ...zeros, create_to_schedule: 40, pod_startup: 50 }))
    );
    expect([keptPhases(numbers), problems]).toEqual([Object.keys(zeros), []]);
  });

  test('is a gap in the life of anything else whose phases are named so', async () => {
    const { numbers } = await read(perfData(...phases({ create_to_start: 0, start_to_end: 5000, create_to_end: 0 })));
    expect(keptPhases(numbers)).toEqual(['create_to_start', 'start_to_end']);
  });

  test('is judged only by the phases of the same pods', async () => {
    const items = [
      ...phases({ schedule_to_run: 0, schedule_to_watch: 0 }, { Pool: 'a' }),
      ...phases({ schedule_to_run: 2000, schedule_to_watch: 2500 }, { Pool: 'b' }),
    ];
    expect(Object.values((await read(perfData(...items))).numbers)).toEqual([0, 0, 2000, 2500]);
  });

  test("is a gap among kube-burner's pod conditions too", async () => {
    const p99s = { PodScheduled: 1000, PodReadyToStartContainers: 0, Ready: 3000 };
    const { numbers } = await read(
      quantiles(...Object.entries(p99s).map(([quantileName, P99]) => ({ quantileName, P99 })))
    );
    expect(numbers).toEqual({
      'quantileName=PodScheduled p99 ms lower': 1000,
      'quantileName=Ready p99 ms lower': 3000,
    });
  });
});

describe('a duration', () => {
  test.each([
    ['Wait', -(2 ** 63) / 1e6, 'ms', /overflow/],
    ['Wait', 2 ** 63, 'ns', /overflow/],
    ['Wait', 1_770_000_000, 's', /never set/],
    ['RoundTrip', -0.4, 'ms', /clocks/],
    ['schedule_to_run', -4000, 'ms', /clocks/],
  ])('%s of %d %s is a gap', async (Metric, Perc50, unit, cause) => {
    const { numbers, problems } = await read(perfData([{ Metric }, { Perc50, Perc99: 5 }, unit]));
    expect([Object.values(numbers), problems]).toEqual([[5], [expect.stringMatching(cause)]]);
  });

  test.each([
    ['schedule_to_run', -950, 'ms'],
    ['ClockOffset', -3, 'ms'],
    ['Soak', 30 * 86_400, 's'],
    ['Balance', -7, 'pods'],
  ])('%s of %d %s stays', async (Metric, Perc50, unit) => {
    const { numbers, problems } = await read(perfData([{ Metric }, { Perc50 }, unit]));
    expect([Object.values(numbers), problems]).toEqual([[Perc50], []]);
  });

  test.each([
    ['below zero', { avg: -9e10, max: 4000 }, [900, 4000]],
    ['far past the maximum', { avg: 9e9, max: 4000 }, [900, 4000]],
    ['beside a maximum that overflowed', { avg: 9e8, max: 2 ** 63 / 1e6 }, [900]],
  ])('that is an average %s is a gap, and the other stats stay', async (_, stats, kept) => {
    const { numbers, problems } = await read(quantiles({ P50: 900, ...stats }));
    expect([Object.values(numbers), problems]).toEqual([kept, [expect.stringMatching(/avg.*overflow/)]]);
  });
});
