/**
 * The descheduler's score, stage by stage. The queries and the shipped recording rules are both written from this one
 * table, so run `npm run generate:rules` after a change. Every stage but the workers' means gives one series a node,
 * labelled with `instance` alone.
 */
import { UserError } from '../model/problems';
import { RULE_INTERVAL_MS, type Constants } from './constants';
import { filledFrom, meanOf, pointwise, slidingQuantile, type NodeValues } from './nodeValues';

/** An input, as PromQL. */
export interface Operand {
  now: string;
  /** Its values of the last so many seconds, as a range vector. */
  last(seconds: number): string;
}

export interface Stage {
  /** What a saved query calls it. */
  id: string;
  title: string;
  /** The name that the operator records it under. */
  record: string;
  inputs: Stage[];
  /** Shown beside it in a table, after the deviations. */
  factors?: Stage[];
  /** PromQL for what it needs beside its inputs. `metric` makes an operand of a scraped metric's selector. */
  measurement?(constants: Constants, metric: (selector: string) => Operand): string;
  /** The operands are the inputs, and then the measurement. */
  formula(operands: Operand[], constants: Constants): string;
  /** The same formula in arithmetic. A stage that has no inputs needs none. */
  compute?(operands: NodeValues[], constants: Constants): NodeValues;
  /** It looks back over the window of the constants. */
  windowed?: boolean;
}

export const WORKERS = asInstance('kube_node_role{role="worker"}');
export const ALLOCATABLE_MEMORY = asInstance('kube_node_status_allocatable{resource="memory"} > 0');
export const EVICTION_COUNTERS = ['descheduler_pods_evicted_total', 'descheduler_pods_evicted'];

/** kube-state-metrics and the descheduler name a node in `node`, node-exporter in `instance`. */
function asInstance(vector: string): string {
  return `max by (instance) (label_replace(${vector}, "instance", "$1", "node", "(.+)"))`;
}

export const cpuUse: Stage = {
  id: 'cpuUse',
  title: 'CPU use',
  record: 'descheduler:nodeutilization:cpu:avg1m',
  inputs: [],
  formula: () => '1 - avg by (instance) (rate(node_cpu_seconds_total{mode="idle"}[1m]))',
};

export const memoryUse: Stage = {
  id: 'memoryUse',
  title: 'Memory use',
  record: 'descheduler:nodeutilization:memory:avg1m',
  inputs: [],
  formula: () => `1 - avg by (instance) (avg_over_time(node_memory_MemAvailable_bytes[1m])) / ${ALLOCATABLE_MEMORY}`,
};

/** Pressure counts only on a busy node: on an idle one it comes from pods at their own limits. */
function pressure(resource: string, title: string, use: Stage): Stage {
  return {
    id: `${resource}Pressure`,
    title,
    record: `descheduler:nodepressure:${resource}:avg1m`,
    inputs: [use],
    measurement: () => `avg by (instance) (rate(node_pressure_${resource}_waiting_seconds_total[1m]))`,
    formula: ([used, waiting]) => `${waiting.now} * (${used.now} > bool 0.7)`,
    compute: (operands) => pointwise(operands, (used, waiting) => (used > 0.7 ? waiting : 0)),
  };
}

/** One of the four things measured, and the stages that it goes through alone. */
function dimension(level: Stage, name: string) {
  const mean: Stage = {
    id: `${level.id}Mean`,
    title: `${level.title}, workers' mean`,
    record: `descheduler:averageworkers${name}:avg1m`,
    inputs: [level],
    measurement: () => WORKERS,
    formula: ([nodes, workers]) => `avg(${nodes.now} and ${workers.now})`,
    compute: ([nodes, workers]) => meanOf(nodes, workers),
  };
  const deviation: Stage = {
    id: `${level.id}Deviation`,
    title: `${level.title} deviation`,
    record: `descheduler:node${name}:avg1m:positivedeviation`,
    inputs: [level, mean],
    formula: ([node, workers]) => `clamp_min(${node.now} - on () group_left () ${workers.now}, 0)`,
    compute: (operands) => pointwise(operands, (node, workers) => Math.max(node - workers, 0)),
  };
  const filtered: Stage = {
    id: `${level.id}Filtered`,
    title: `${level.title} deviation, filtered`,
    record: `descheduler:node${name}:p66_5m:positivedeviation`,
    inputs: [deviation],
    formula: ([raw], { quantile, windowSeconds }) =>
      `max by (instance) (quantile_over_time(${quantile}, ${raw.last(windowSeconds)}))`,
    compute: ([raw], { quantile, windowSeconds }) =>
      slidingQuantile(raw, quantile, Math.floor((1000 * windowSeconds) / RULE_INTERVAL_MS)),
    windowed: true,
  };
  return { level, mean, deviation, filtered };
}

export const DIMENSIONS = [
  dimension(cpuUse, 'utilization:cpu'),
  dimension(pressure('cpu', 'CPU pressure', cpuUse), 'pressure:cpu'),
  dimension(memoryUse, 'utilization:memory'),
  dimension(pressure('memory', 'Memory pressure', memoryUse), 'pressure:memory'),
];
const [cpu, cpuPressure] = DIMENSIONS;
const deviations = DIMENSIONS.map(({ deviation }) => deviation);
const filteredDeviations = DIMENSIONS.map(({ filtered }) => filtered);

const combined: Stage = {
  id: 'combined',
  title: 'CPU use or pressure',
  record: 'descheduler:combined_utilization_and_pressure:avg1m',
  inputs: [cpu.level, cpuPressure.level, cpu.mean],
  formula: ([use, waiting, mean]) =>
    `(${use.now} and on () ${mean.now} < 0.8) or (${waiting.now} and on () ${mean.now} >= 0.8)`,
  compute: ([use, waiting, mean]) =>
    filledFrom(
      pointwise([use, mean], (value, level) => (level < 0.8 ? value : NaN)),
      pointwise([waiting, mean], (value, level) => (level >= 0.8 ? value : NaN))
    ),
};

function distanceOf(id: string, title: string, window: string, inputs: Stage[]): Stage {
  const record = `descheduler:node:ideal_point_positive_distance:${window}`;
  return {
    id,
    title,
    record,
    inputs,
    formula: (sides) => `sqrt(${sides.map(({ now }) => `${now} ^ 2`).join(' + ')})`,
    compute: (operands) =>
      pointwise(operands, (...sides) => Math.sqrt(sides.reduce((sum, side) => sum + side ** 2, 0))),
  };
}

function scoreOf(id: string, title: string, window: string, input: Stage): Stage {
  const record = `descheduler:node:linear_amplified_ideal_point_positive_distance:k3:${window}`;
  return {
    id,
    title,
    record,
    inputs: [input],
    formula: ([length]) => `clamp_max(3 * ${length.now}, 1)`,
    compute: (operands) => pointwise(operands, (length) => Math.min(3 * length, 1)),
  };
}

const distance = distanceOf('distance', 'Distance', 'avg1m', deviations);
const filteredDistance = distanceOf('filteredDistance', 'Filtered distance', 'p66_5m', filteredDeviations);
export const score = scoreOf('score', 'Score', 'avg1m', distance);
const filteredScore = scoreOf('filteredScore', 'Filtered score', 'p66_5m', filteredDistance);

export const evictions: Stage = {
  id: 'evictions',
  title: 'Evictions',
  record: 'descheduler:node:eviction_count:10m',
  inputs: [cpuUse],
  measurement({ cooldownSeconds }, metric) {
    // Newer deschedulers increment both counters, so the old name is a fallback and never a term.
    const counts = EVICTION_COUNTERS.map((name) => {
      const counter = metric(`${name}{strategy="LowNodeUtilization", result="success", node!=""}`);
      return `sum by (node) (increase(${counter.last(cooldownSeconds)}))`;
    });
    return asInstance(counts.join(' or '));
  },
  formula: ([anyNode, counts]) => `${counts.now} or 0 * abs(${anyNode.now})`,
  compute: ([anyNode, counts]) =>
    filledFrom(
      counts,
      pointwise([anyNode], () => 0)
    ),
};

const cooldown: Stage = {
  id: 'cooldown',
  title: 'Cooldown',
  record: 'descheduler:node:cooldown_multiplier:10m',
  inputs: [evictions],
  // Not `count / 10`: six evictions must give 0.3999…, as in the operator's rule, which the verdict truncates to 39.
  formula: ([count], { penalty }) => `clamp_min(1 - ${penalty} * ${count.now}, 0.01)`,
  compute: (operands, { penalty }) => pointwise(operands, (count) => Math.max(1 - penalty * count, 0.01)),
};

const priority: Stage = {
  id: 'priority',
  title: 'Actuation priority',
  record: 'descheduler:node:actuation_priority:p66_5m',
  inputs: [filteredScore, cooldown],
  factors: [filteredScore, evictions, cooldown],
  formula: ([filtered, multiplier]) => `${filtered.now} * ${multiplier.now}`,
  compute: (operands) => pointwise(operands, (filtered, multiplier) => filtered * multiplier),
};

const levels = DIMENSIONS.map(({ level }) => level);

/** The stages that a query can ask for, in the pipeline's order. */
export const NODE_STAGES = [
  ...levels,
  combined,
  ...deviations,
  ...filteredDeviations,
  ...[distance, filteredDistance, score, filteredScore, evictions, cooldown, priority],
];

/** The stages that a descheduler can be set to act on. Only they have verdicts. */
export const JUDGED_STAGES = [...levels, combined, score, filteredScore, priority];

export function stageNamed(id: string): Stage {
  const stage = NODE_STAGES.find((known) => known.id === id);
  if (!stage) {
    throw new UserError(`"${id}" is not a stage. The stages are ${NODE_STAGES.map((known) => known.id).join(', ')}.`);
  }
  return stage;
}

/** The stages and all that they are computed from, each once and after its inputs. */
export function withInputs(stages: Stage[]): Stage[] {
  return [...new Set(stages.flatMap((stage) => [...withInputs(stage.inputs), stage]))];
}
