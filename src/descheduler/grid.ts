/** What is asked of Prometheus, and the times at which it is asked. */
import { range } from 'd3-array';
import { labelValue, type Labels } from '../model/labels';
import { RULE_INTERVAL_MS } from './constants';
import type { NodeValues } from './nodeValues';

/** Times are epoch milliseconds throughout. */
export interface Steps {
  start: number;
  end: number;
  stepMs: number;
}

export interface InstantValue {
  labels: Labels;
  value: number;
}

/** Holds only the steps that have a value. */
export interface RangeSeries {
  labels: Labels;
  times: number[];
  values: number[];
}

export interface Prometheus {
  instant(expression: string, time: number): Promise<InstantValue[]>;
  range(expression: string, steps: Steps): Promise<RangeSeries[]>;
}

/** More points show shorter spikes and cost Prometheus more. Near its limit of 11,000, Grafana picks its own step. */
const MAX_POINTS = 2_000;

/** The times at which a query is evaluated. All are multiples of the rules' interval, as a subquery's steps are. */
export interface Grid {
  /** Multiples of the step, so that a refresh moves no point, and then the newest evaluation. Never empty. */
  times: number[];
  stepMs: number;
}

/** Stops at the present, because Prometheus would repeat the newest sample five minutes into the future. */
export function lastEvaluation(until: number): number {
  return Math.floor(Math.min(until, Date.now()) / RULE_INTERVAL_MS) * RULE_INTERVAL_MS;
}

export function gridOver(from: number, to: number, maxPoints = MAX_POINTS): Grid {
  const newest = lastEvaluation(to);
  const intervals = (newest - from) / RULE_INTERVAL_MS;
  const stepMs = Math.max(1, Math.ceil(intervals / Math.min(maxPoints, MAX_POINTS))) * RULE_INTERVAL_MS;
  return { times: [...range(Math.ceil(from / stepMs) * stepMs, newest, stepMs), newest], stepMs };
}

export function endOf({ times }: Grid): number {
  return times[times.length - 1];
}

/** Evaluates an expression whose series name their node in `label`. */
export async function evaluateOnGrid(
  prometheus: Prometheus,
  expression: string,
  grid: Grid,
  label = 'instance'
): Promise<NodeValues> {
  const { times, stepMs } = grid;
  const last = times.length - 1;
  const [earlier, newest] = await Promise.all([
    last > 0 ? prometheus.range(expression, { start: times[0], end: times[last - 1], stepMs }) : [],
    prometheus.instant(expression, times[last]),
  ]);

  const nodes: NodeValues = new Map();
  for (const { labels } of [...earlier, ...newest]) {
    nodes.set(labelValue(labels, label), new Float64Array(times.length).fill(NaN));
  }
  for (const series of earlier) {
    const values = nodes.get(labelValue(series.labels, label))!;
    series.times.forEach((time, i) => (values[Math.round((time - times[0]) / stepMs)] = finite(series.values[i])));
  }
  for (const { labels, value } of newest) {
    nodes.get(labelValue(labels, label))![last] = finite(value);
  }
  return nodes;
}

function finite(value: number): number {
  return Number.isFinite(value) ? value : NaN;
}
