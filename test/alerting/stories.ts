/** Synthetic jobs whose one latency does what a test needs. */
import { evaluate, type EvaluateOptions } from '../../src/alerting/evaluate';
import { builds, latency, wobble } from '../../dev/support/builds';
import { engineOver } from '../support/engineOver';
import type { Files } from '../../dev/support/tempDir';

/** Levels, each as a number of runs and a value. */
export function levels(...parts: Array<[runs: number, level: number]>): number[] {
  return parts.flatMap(([runs, level]) => Array<number>(runs).fill(level)).map((level, day) => level * wobble(day));
}

export function story(values: number[], job = 'load'): Files {
  return builds(values.length, (day) => ({ job, artifacts: latency(values[day]) }));
}

/** 40% slower from day 30. */
export const regressed = (runs = 5) => levels([30, 100], [runs, 140]);

export async function verdictsOn(files: Files | string, given: object = {}, options?: EvaluateOptions) {
  const { engine } = await engineOver(files, given);
  return evaluate(engine, options);
}

export const watching = (...watches: object[]) => ({ alerts: { watches } });
