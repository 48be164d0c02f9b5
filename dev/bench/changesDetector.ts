import { group, max, mean, median, range, sum } from 'd3-array';
import { detectShifts } from '../../src/analysis/detectShifts';
import { cpuSeconds, type LabelledSeries, type Reference } from './changesReference';
import { atLeast, atMost, type Row } from './printRows';
import { plateaus, quietSeries, ramp, syntheticJob, withNoise } from './noise';

/** Runs by which a reported change may miss the true one, as in the scorer. */
const MARGIN = 5;
/** Where noise.mjs puts its step. */
const STEP_AT = 100;
const JOBS = 200;

const firstRuns = (values: ReadonlyArray<number | null>) => detectShifts(values, {}).map((shift) => shift.first);
const finds = (values: number[], at: number) => firstRuns(values).some((first) => Math.abs(first - at) <= MARGIN);

export function detectorRows(reference: Reference): Row[] {
  return [
    ...accuracyRows(reference),
    ...quietRows(reference.noise('quiet')),
    ...stepRows(reference.noise('step')),
    ...speedRows(reference.noise('short')),
    ...[30, 60, 100].flatMap(jobRows),
  ];
}

function accuracyRows({ read, score }: Reference): Row[] {
  const scoreOf = (file: string) => score(read<LabelledSeries>(file), ({ values }) => firstRuns(values));
  const injected = scoreOf('injected-dev.jsonl');
  return [
    atLeast('injected-dev.jsonl, F1', injected.tcpd.f, 0.89, 0.95),
    atLeast('injected-dev.jsonl, strict F1', injected.strict.f, 0.78, 0.9),
    atLeast('dev.jsonl, F1', scoreOf('dev.jsonl').tcpd.f, 0.75, 0.84),
  ];
}

function quietRows(quiet: LabelledSeries[]): Row[] {
  return [...group(quiet, (series) => series.source)].map(([kind, all]) => {
    const rate = sum(all, ({ values }) => firstRuns(values).length) / sum(all, ({ values }) => values.length);
    return atMost(`False changes per 1000 quiet points, ${kind}`, 1000 * rate, 0.05);
  });
}

function stepRows(stepped: LabelledSeries[]): Row[] {
  const delays = stepped.map(
    ({ values }) =>
      range(1, values.length - STEP_AT + 1).find((runs) => finds(values.slice(0, STEP_AT + runs), STEP_AT)) ?? Infinity
  );
  const foundAfterDrop = (raise: (value: number) => number) => {
    const dropped = stepped.map(({ values }) => values.map((value, run) => (run < STEP_AT / 2 ? raise(value) : value)));
    return 100 * (mean(dropped, (values) => Number(finds(values, STEP_AT))) ?? 0);
  };
  return [
    atMost('Runs to see a 3-sigma step, median', median(delays) ?? Infinity, 4, 2),
    atLeast(
      '% found after a threefold drop, noise dropping too',
      foundAfterDrop((value) => value * 3),
      95
    ),
    atLeast(
      '% found after a threefold drop, noise unchanged',
      foundAfterDrop((value) => value + 200),
      95
    ),
  ];
}

function speedRows(short: LabelledSeries[]): Row[] {
  const shapes: Record<string, (runs: number, seed: number) => number[]> = {
    quiet: (runs, seed) => quietSeries('gaussian', runs, seed),
    correlated: (runs, seed) => quietSeries('correlated', runs, seed),
    'a step every 50 runs': (runs, seed) =>
      withNoise(
        range(runs / 100).flatMap(() => plateaus([100, 50], [110, 50])),
        1,
        seed
      ),
    drifting: (runs, seed) => withNoise(ramp(100, 100 + runs / 10, runs), 1, seed),
  };
  const growth = Object.entries(shapes).map(([shape, make]) => {
    const secondsFor = (runs: number) =>
      cpuSeconds(
        range(100_000 / runs).map((seed) => make(runs, seed)),
        firstRuns
      );
    // Quadratic growth would give 20.
    return atMost(`CPU a run at 2000 runs over that at 100, ${shape}`, secondsFor(2000) / secondsFor(100), 4);
  });
  const perThousand = (1000 * cpuSeconds(short, ({ values }) => firstRuns(values))) / short.length;
  return [atMost('CPU s per 1000 series of 100 runs', perThousand, 0.3), ...growth];
}

function jobRows(runs: number): Row[] {
  const jobs = range(JOBS).map((seed) => {
    const found = syntheticJob(runs, seed).map(({ values, stepAt }) => ({ firsts: firstRuns(values), stepAt }));
    return {
      missed: sum(found, ({ firsts, stepAt }) => Number(stepAt !== undefined && !firsts.includes(stepAt))),
      wrong: sum(found, ({ firsts, stepAt }) => firsts.filter((first) => first !== stepAt).length),
    };
  });
  const name = `${JOBS} synthetic jobs of ${runs} runs`;
  return [
    atMost(
      `${name}: steps not found at the exact run`,
      sum(jobs, (job) => job.missed),
      0
    ),
    atMost(`${name}: most false changes in one`, max(jobs, (job) => job.wrong) ?? NaN, 2),
    { name: `${name}: jobs with any false change`, value: jobs.filter((job) => job.wrong > 0).length },
  ];
}
