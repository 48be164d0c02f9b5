/**
 * Eight histories hold few events, so most rules cannot be told apart by them. These cases are many: faint steps and
 * slow drifts that are planted in the histories' calm stretches, and synthetic noise in which nothing changes.
 */
import { median, range, sum } from 'd3-array';
import { levelOf } from '../../../src/analysis/baseline';
import type { Shift } from '../../../src/analysis/detectShifts';
import { isReturn, trackChanges } from '../../../src/analysis/trackChanges';
import { TUNING } from '../../../src/analysis/tuning';
import { NOISE_KINDS, plateaus, quietSeries, ramp, withNoise } from '../noise';
import type { History } from './histories';
import { labelHistory } from './labels';

/** A case has up to `before` real values and then `after` raised ones. Cases begin every `every` values. */
const CASE = { before: 200, after: 45, every: 70 };
/** The step is the smallest of these that the labels' rank test calls plain. */
const FACTORS = [1.12, 1.2, 1.35, 1.6, 2];
/** A stretch is calm where the medians of its two sides are this close. */
const CALM = 0.05;
const HEARD_WITHIN = 30;

export function plantSteps({ series, ...history }: History): number[][] {
  const isLabelled = (values: number[]) =>
    labelHistory({ ...history, series: new Map([['', values.slice(-2 * CASE.after)]]) }).steps.length > 0;
  return [...series.values()].flatMap((all) => {
    const values = all.filter((value): value is number => Boolean(value));
    return range(100, values.length - CASE.after, CASE.every).flatMap((at) => {
      const [before, after] = [values.slice(Math.max(0, at - CASE.before), at), values.slice(at, at + CASE.after)];
      const raised = (factor: number) => [...before, ...after.map((value) => value * factor)];
      const isCalm = Math.abs(levelOf(after) / levelOf(before.slice(-CASE.after)) - 1) < CALM && !isLabelled(raised(1));
      const factor = isCalm && FACTORS.find((each) => isLabelled(raised(each)));
      return factor ? [raised(factor)] : [];
    });
  });
}

const newsIn = (values: number[]) =>
  trackChanges(values, { minSize: TUNING.smallestChange }).filter((point) => !isReturn(point, 1));

export function scorePlanted(cases: number[][]): Record<string, number> {
  const delays = cases.flatMap((values) => {
    const runs = newsIn(values).flatMap(({ before, after, confirmed }) =>
      after > before ? confirmed + 1 - (values.length - CASE.after) : []
    );
    return runs.find((delay) => delay > 0 && delay <= HEARD_WITHIN) ?? [];
  });
  return { 'planted steps missed': cases.length - delays.length, 'runs to hear one': median(delays) ?? NaN };
}

/** A new project's history: a few real values, and then raised ones. */
const YOUNG = { before: 6, after: 14, factor: 1.5 };

export function scoreYoung(cases: number[][]): Record<string, number> {
  const young = cases.map((values) =>
    values.slice(0, YOUNG.before + YOUNG.after).map((value, run) => value * (run < YOUNG.before ? 1 : YOUNG.factor))
  );
  return { 'steps in a short history missed': young.filter((values) => newsIn(values).length === 0).length };
}

const SEEDS = range(200);
const STEP_ON_DRIFT = 110;
const DRIFTS = [
  { to: 130, runs: 100 },
  { to: 280, runs: 60 },
];

export function scoreSynthetic(): Record<string, number> {
  const drifts = DRIFTS.flatMap(({ to, runs }) =>
    SEEDS.slice(0, 25).map((seed) =>
      withNoise([...plateaus([100, 40]), ...ramp(100, to, runs), ...plateaus([to, 40])], 2, seed)
    )
  );
  const alternating = range(60).map((run) => (run % 2 ? 200 : 100) * (run < 40 ? 1 : 1.5));
  const stepped = SEEDS.slice(0, 100).map((seed) => {
    const factor = seed < 50 ? 1.1 : 1.06;
    const creep = [...plateaus([100, 40]), ...ramp(100, 160, 120)];
    return withNoise(
      creep.map((level, run) => level * (run < STEP_ON_DRIFT ? 1 : factor)),
      2,
      seed
    );
  });
  const isThatStep = ({ shape, first }: Shift) => shape === 'step' && Math.abs(first - STEP_ON_DRIFT) <= 2;
  return {
    'steps on a drift missed': stepped.filter((values) => !newsIn(values).some(isThatStep)).length,
    'two-level steps missed': SEEDS.slice(0, 25).filter((seed) => newsIn(withNoise(alternating, 3, seed)).length === 0)
      .length,
    'false changes in noise': sum(NOISE_KINDS, (kind) =>
      sum(SEEDS, (seed) => newsIn(quietSeries(kind, 150, seed)).length)
    ),
    'drifts not told once': drifts.filter((values) => newsIn(values).length !== 1).length,
  };
}
