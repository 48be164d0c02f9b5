import { wobble } from '../../dev/support/builds';
import { messagesOf, queryFor, valuesOf } from '../../test/support/engineOver';
import { memoryEngine } from '../../test/support/memoryEngine';
import { configSchema } from '../model/config';
import { evaluate } from '../alerting/evaluate';
import { findChanges } from '../answers/changes';
import { listChoices } from '../answers/choices';
import { explainNames } from '../answers/names';
import { checkSlos } from '../answers/slo';
import { trend } from '../answers/trend';

const SPLIT = { splitBy: ['workers'] };
const days = (count: number) => [...Array(count).keys()];
/** In no order, as where two pipelines feed one job. */
const mixed = (day: number) => (Math.sin(day * day) > 0 ? 120 : 24);

function engineOf(values: number[], workersOn: (day: number) => number | undefined, config = {}, facts = () => ({})) {
  return memoryEngine({ load: { a: values } }, configSchema.parse(config), (_, day) => ({
    metadata: { ...(workersOn(day) && { workers: String(workersOn(day)) }), ...facts(day) },
  }));
}

describe('with a regression on the larger of two clusters', () => {
  const values = days(80).map((day) => mixed(day) * wobble(day) * (mixed(day) === 120 && day >= 60 ? 1.25 : 1));
  const firstBad = String(days(80).find((day) => day >= 60 && mixed(day) === 120));
  const labels = { Name: 'a', workers: '120' };

  test.each([
    ['the settings', SPLIT, {}],
    ['the question', {}, SPLIT],
  ])('a split in %s finds it', async (_, config, scope) => {
    expect(await findChanges(engineOf(values, mixed, config), queryFor(), scope)).toMatchObject({
      changes: [{ labels, verdict: 'regression', firstRun: { id: firstBad }, delta: expect.closeTo(0.25, 1) }],
      warnings: [],
    });
  });

  test('it alerts, and is listed in a window that holds only the other cluster', async () => {
    const engine = engineOf([...values, 24], (day) => (day === 80 ? 24 : mixed(day)), SPLIT);
    const [{ series }] = (await evaluate(engine)).jobs;
    expect(series.filter(({ regression }) => regression)).toMatchObject([{ labels }]);
    expect((await findChanges(engine, queryFor({ runs: { last: 1 } }), {})).changes).toMatchObject([{ labels }]);
  });

  test('each line of a chart has the levels of its own runs', async () => {
    const { series } = await trend(engineOf(values, mixed, SPLIT), queryFor({ overlays: ['levels'] }), {});
    expect(series.find((each) => each.labels.workers === '120').points.at(-1).level).toBeCloseTo(150, -1);
    expect(series.flatMap(({ points }) => points)).toHaveLength(80);
  });

  test('without a split, the key is proposed, with those that go with it', async () => {
    const facts = (day) => ({ cores: String(mixed(day) * 8), zone: 'abc'[day % 3], uuid: String(day) });
    const engine = engineOf(values, mixed, {}, facts);
    expect((await findChanges(engine, queryFor(), {})).warnings).toEqual([
      { code: 'mixed-runs', message: expect.stringMatching(/each workers \(24, 120\).*--split-by workers/) },
    ]);
    expect((await explainNames(engine, queryFor(), {})).splitProposals).toEqual([
      { job: 'load', metric: 'Latency', key: 'workers', values: ['24', '120'], alike: ['cores'] },
    ]);
  });
});

test.each([
  ['has nothing to do with the levels', (day) => (day % 3 ? 100 : 200), mixed],
  ['makes little difference', (day) => 1000 + mixed(day) / 4, mixed],
  ['changed once', (day) => (day < 30 ? 24 : 120), (day) => (day < 30 ? 24 : 120)],
])('a key that %s is not proposed', async (_, valueOn, workersOn) => {
  expect((await trend(engineOf(days(60).map(valueOn), workersOn), queryFor(), {})).warnings).toEqual([]);
});

describe('the label of a split', () => {
  const engine = engineOf([1, 2, 3, 4], (day) => [24, 120, undefined, 24][day], SPLIT);

  test('can be filtered on, and is absent where a run lacks the key', async () => {
    const where = (value: string) => queryFor({ filters: [{ label: 'workers', values: [value] }] });
    expect(valuesOf(await trend(engine, where('24'), {}))).toEqual([[1, 4]]);
    expect(valuesOf(await trend(engine, where(''), {}))).toEqual([[3]]);
    expect(messagesOf(await trend(engine, where('12'), {}))).toEqual([expect.stringContaining('Did you mean "120"')]);
  });

  test('fills a variable', async () => {
    const query = queryFor({ choices: { of: 'labelValues', key: 'workers' } });
    expect((await listChoices(engine, query, {})).choices).toEqual(['24', '120']);
  });

  test.each(['max', 'mean'])('outlasts a grouping by %s', async (across) => {
    const { series } = await trend(engine, queryFor({ groupBy: ['Name'], across }), {});
    expect(series.map(({ labels }) => labels.workers)).toEqual(['120', '24', undefined]);
  });

  test("does not replace a series' own", async () => {
    const named = engineOf(
      [1],
      () => 24,
      { splitBy: 'Name' },
      () => ({ Name: 'nightly' })
    );
    expect((await trend(named, queryFor(), {})).series[0].labels).toEqual({ Name: 'a', run_Name: 'nightly' });
  });

  test('that no run has is named', async () => {
    expect((await trend(engine, queryFor(), { splitBy: ['worker'] })).warnings).toEqual([
      { code: 'no-split', message: expect.stringContaining('no "worker". Did you mean "workers"?') },
    ]);
  });
});

test.each([
  [3, 0],
  [12, 12],
])('a breach on a cluster that has been absent for %d runs has %d runs since', async (absent, runsSince) => {
  const workersOn = (day: number) => (day < 10 && day % 2 ? 120 : 24);
  const slos = [{ name: 'own', limit: 100, unit: 'ms' }];
  const engine = engineOf(days(10 + absent).map(workersOn), workersOn, { ...SPLIT, slos });
  const { rows } = await checkSlos(engine, queryFor(), {});
  expect(rows.filter(({ status }) => status === 'breached')).toMatchObject([{ labels: { workers: '120' }, runsSince }]);
});
