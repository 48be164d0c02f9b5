import type { Labels } from '../../src/model/labels';

const ALLOCATABLE_BYTES = 2 ** 34;

/** A node at one moment. The seconds and the evictions are counters. */
export interface NodeState {
  name: string;
  role: string;
  idleSeconds: number;
  memoryUse: number;
  cpuWaitingSeconds: number;
  memoryWaitingSeconds: number;
  evictions: number;
}

export interface Metric {
  name: string;
  labels: Labels;
  value: number;
}

/** A cluster's metrics, so many seconds after its start. */
export type Scenario = (seconds: number) => Metric[];

/** What node-exporter, kube-state-metrics and the descheduler would report of a node. */
export function nodeMetrics(node: NodeState): Metric[] {
  const exporter = { job: 'node-exporter', instance: node.name };
  const state = { job: 'kube-state-metrics', instance: 'kube-state-metrics', node: node.name };
  const descheduler = { job: 'descheduler', instance: 'descheduler', node: node.name };
  const metric = (name: string, labels: Labels, value: number) => ({ name, labels, value });
  return [
    metric('node_cpu_seconds_total', { ...exporter, cpu: '0', mode: 'idle' }, node.idleSeconds),
    metric('node_memory_MemAvailable_bytes', exporter, (1 - node.memoryUse) * ALLOCATABLE_BYTES),
    metric('node_pressure_cpu_waiting_seconds_total', exporter, node.cpuWaitingSeconds),
    metric('node_pressure_memory_waiting_seconds_total', exporter, node.memoryWaitingSeconds),
    metric('kube_node_status_allocatable', { ...state, resource: 'memory' }, ALLOCATABLE_BYTES),
    metric('kube_node_role', { ...state, role: node.role }, 1),
    metric(
      'descheduler_pods_evicted_total',
      { ...descheduler, strategy: 'LowNodeUtilization', result: 'success' },
      node.evictions
    ),
  ];
}

export function seriesName({ name, labels }: Omit<Metric, 'value'>): string {
  const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
  return pairs.length > 0 ? `${name}{${pairs.join(',')}}` : name;
}

/** A line of OpenMetrics text, which counts time in seconds. */
export function historyLine(metric: Metric, time: number): string {
  return `${seriesName(metric)} ${metric.value} ${time / 1000}\n`;
}
