import type { Run } from '../model/run';
import type { SampledSeries } from '../results/sampledSeries';
import { fold } from './fold';

/** A series' numbers. */
export interface Measurements {
  /** Oldest first. */
  runs: Run[];
  /** For each run, the median of its samples; null where it has none. */
  values: Array<number | null>;
  /** The samples of the runs that have several. Absent where none has. */
  repetitions?: ReadonlyMap<Run, number[]>;
}

export function measuredIn(runs: Run[], samples: SampledSeries['samples']): Measurements {
  const values: Measurements['values'] = [];
  let repetitions: Map<Run, number[]> | undefined;
  for (let position = 0; position < runs.length; position++) {
    const held = samples[position];
    if (typeof held === 'object') {
      const withoutHoles = held.filter(() => true);
      values.push(withoutHoles.length > 0 ? fold(withoutHoles, 'median') : null);
      if (withoutHoles.length > 1) {
        (repetitions ??= new Map()).set(runs[position], withoutHoles);
      }
    } else {
      values.push(held ?? null);
    }
  }
  return { runs, values, repetitions };
}

/** How many of the values, or of the `newest` so many, are no gap. */
export function countValues(values: Measurements['values'], newest = values.length): number {
  let count = 0;
  for (let position = Math.max(0, values.length - newest); position < values.length; position++) {
    count += Number(values[position] !== null);
  }
  return count;
}

export function samplesAt({ runs, values, repetitions }: Measurements, position: number): number[] {
  const value = values[position] ?? null;
  return value === null ? [] : (repetitions?.get(runs[position]) ?? [value]);
}

/** For each run. */
export function samplesOf(series: Measurements): number[][] {
  return series.runs.map((_, position) => samplesAt(series, position));
}
