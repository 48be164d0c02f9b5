import type { Labels } from '../model/labels';

/** Times are epoch milliseconds throughout. */
export interface Steps {
  start: number;
  end: number;
  stepMs: number;
}

export interface Sample {
  labels: Labels;
  value: number;
}

/** Holds only the steps that have a value. */
export interface SampleSeries {
  labels: Labels;
  times: number[];
  values: number[];
}

export interface Prometheus {
  instant(expression: string, time: number): Promise<Sample[]>;
  range(expression: string, steps: Steps): Promise<SampleSeries[]>;
}
