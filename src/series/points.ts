import { extent, groups } from 'd3-array';
import { dayOf } from '../model/formatTime';
import { labelValue } from '../model/labels';
import type { RunGrouping } from '../model/query';
import type { Run } from '../model/run';
import { DAY_MS } from '../model/units';
import { fold } from './fold';
import { runLabels } from './runLabels';

/** What runs can be grouped by, besides their own keys. */
export const PERIODS = ['day', 'week'];

export interface Point {
  /** For a group of runs, its first. */
  run: Run;
  /** The run's start. */
  time: number;
  value: number | null;
  /** How many numbers `value` stands for: a run's repetitions, or a group's runs. */
  count: number;
  /** The range of those numbers, where there are several or runs are grouped. */
  low?: number;
  high?: number;
  /** What the runs of a group share: a day, a version… */
  group?: string;
  /** The fitted level, with the `levels` overlay. */
  level?: number | null;
}

export function runPoint(run: Run, value: number | null, samples: number[], level?: Point['level']): Point {
  const [low, high] = samples.length > 1 ? extent(samples) : [];
  return { run, time: run.start, value, count: samples.length, low, high, level };
}

export function groupPoints(points: Point[], { by, center }: RunGrouping): Point[] {
  return groups(points, ({ run }) => groupOf(run, by)).map(([group, members]) => {
    const values = members.flatMap(({ value }) => value ?? []);
    const [low, high] = extent(values);
    const { run, time } = members[0];
    const value = values.length > 0 ? fold(values, center) : null;
    return { run, time, value, count: values.length, low, high, group, level: members.at(-1)?.level };
  });
}

/** Days are UTC's, and a week is named after its Monday, so that every reader gets the same groups. */
function groupOf(run: Run, by: string): string {
  if (!PERIODS.includes(by)) {
    return labelValue(runLabels(run), by) || `no ${by}`;
  }
  const daysBack = by === 'week' ? (new Date(run.start).getUTCDay() + 6) % 7 : 0;
  return dayOf(run.start - daysBack * DAY_MS);
}
