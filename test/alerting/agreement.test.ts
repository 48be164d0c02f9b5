import fc from 'fast-check';
import { ramp, withNoise } from '../../dev/bench/noise';
import { FIRST_START, DAY_MS } from '../../dev/support/builds';
import { configSchema } from '../../src/model/config';
import { evaluate } from '../../src/alerting/evaluate';
import { changesKind } from '../../src/answers/changes';
import { trend } from '../../src/answers/trend';
import { ask } from '../../src/node/ask';
import { queryFor } from '../support/engineOver';
import { memoryEngine } from '../support/memoryEngine';

const stretch = fc.record({
  to: fc.constantFrom(100, 100, 104, 110, 140, 90),
  runs: fc.integer({ min: 1, max: 45 }),
  gradual: fc.boolean(),
});
const series = fc
  .tuple(fc.array(stretch, { maxLength: 5 }), fc.constantFrom(0, 1, 5), fc.nat(), fc.array(fc.nat(150)))
  .map(([stretches, deviation, seed, gaps]) => {
    const levels = stretches.reduce(
      (all, { to, runs, gradual }) => [...all, ...ramp(gradual ? all.at(-1)! : to, to, runs)],
      Array<number>(20).fill(100)
    );
    return withNoise(levels, deviation, seed).map((value, run) =>
      gaps.includes(run) && run < levels.length - 1 ? null : value
    );
  });
const settings = fc.record({
  accepted: fc.array(fc.record({ run: fc.nat(150).map(String) }), { maxLength: 1 }),
  alerts: fc.record({ watches: fc.tuple(fc.record({ maxAgeRuns: fc.integer({ min: 1, max: 40 }) })) }),
});

test('table, gate, replay, live alerts and overlay agree on any series and window', async () => {
  const seen = { failing: 0, firing: 0, recovered: 0, drifts: 0 };
  const property = fc.asyncProperty(series, settings, fc.integer({ min: 1, max: 200 }), async (values, given, runs) => {
    const engine = memoryEngine({ load: { latency: values } }, configSchema.parse(given));
    const answer = async (options: object) => ask(changesKind, options, engine, async () => engine, {});
    const gated = await answer({ runs, failOn: 'regression' });
    const { changes } = gated.result;
    const { alerts } = (await answer({ runs, replay: true })).result;
    const { changes: everything } = (await answer({ runs: 1000 })).result;
    const [{ regression: live }] = (await evaluate(engine)).jobs[0].series;
    const open = changes.filter(({ verdict, status }) => verdict === 'regression' && status === 'open');
    const firing = alerts.filter(({ resolvedRun }) => resolvedRun === null);
    const firstRuns = (rows) => rows.map(({ firstRun }) => firstRun);

    expect(gated.exitStatus === 1).toBe(open.length > 0);
    expect(firstRuns(changes)).toEqual(expect.arrayContaining(firstRuns(alerts)));
    expect(firstRuns(alerts)).toEqual(expect.arrayContaining(firstRuns(open)));
    expect(firstRuns(open)).toEqual(expect.arrayContaining(firstRuns(firing)));
    expect(everything).toEqual(expect.arrayContaining(changes));
    expect(Boolean(live)).toBe(firing.length > 0);
    if (live) {
      expect(firing).toContainEqual(expect.objectContaining({ firstRun: live.firstRun.id, delta: live.delta }));
      const from = FIRST_START + (values.length - 1) * DAY_MS;
      const [{ points }] = (await trend(engine, queryFor({ overlays: ['levels'] }), { from })).series;
      const bounds = everything.flatMap(({ before, after }) => [before, after]);
      expect(bounds.map((level) => level.toFixed(6))).toContain(points[0].level.toFixed(6));
    }
    seen.failing += Number(open.length > 0);
    seen.firing += Number(firing.length > 0);
    seen.recovered += Number(changes.some(({ status }) => status === 'recovered'));
    seen.drifts += Number(changes.some(({ shape }) => shape === 'drift'));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
});
