/** Why a stage can be empty, or zero without being healthy. */
import { TODAY } from './constants';
import { queryOf } from './promql';
import { cpuUse, DIMENSIONS, EVICTION_COUNTERS, evictions, memoryUse, WORKERS, type Stage } from './stages';

export interface Cause {
  /** The first stages that suffer. Whatever is computed from them does too. */
  harms: Stage[];
  /** PromQL for the nodes concerned. */
  finds: string;
  /** `nodes` reads like `node-a and 2 more nodes`. */
  explain(nodes: string): string;
}

function nodesWith(stage: Stage): string {
  return queryOf(stage, TODAY, { names: new Set(), lagMs: 0 });
}

export const MEASURED_NODES = nodesWith(cpuUse);

const [cpu, cpuPressure, , memoryPressure] = DIMENSIONS;
const means = DIMENSIONS.map(({ mean }) => mean);
const withoutMean = `${MEASURED_NODES} unless on () ${nodesWith(cpu.mean)}`;
const withPort = `${MEASURED_NODES} and on (instance) node_cpu_seconds_total{mode="idle", instance=~".+:[0-9]+"}`;

function pressureCause({ level }: (typeof DIMENSIONS)[number], resource: string): Cause {
  const metric = `node_pressure_${resource}_waiting_seconds_total`;
  return {
    harms: [level],
    finds: `${MEASURED_NODES} unless on (instance) ${metric} unless on (instance) ${level.record}`,
    explain: (nodes) =>
      `No pressure metrics (${metric}) come from ${nodes}. Such a node has no score, and if the descheduler ` +
      'handles it, every cycle fails. Boot the kernel with psi=1.',
  };
}

export const CAUSES: Cause[] = [
  {
    harms: [...means, memoryUse, evictions],
    finds: withPort,
    explain: (nodes) =>
      `The instance label holds a port for ${nodes}, so it matches no Kubernetes node and there is no score. ` +
      "Relabel node-exporter's instance to the node's name.",
  },
  {
    harms: means,
    finds: `${withoutMean} unless on () ${WORKERS}`,
    explain: () =>
      'No node has the worker role (kube_node_role{role="worker"}), so there is no mean to deviate from: scores are ' +
      'missing, or 0 however loaded a node is. Label the workers node-role.kubernetes.io/worker and scrape kube-state-metrics.',
  },
  {
    harms: means,
    finds: `(${withoutMean}) and on () ${WORKERS} unless (${withPort})`,
    explain: (nodes) =>
      `No worker's name matches the instance label of ${nodes}, so there is no mean to deviate from. ` +
      "Relabel node-exporter's instance to the node's name.",
  },
  pressureCause(cpuPressure, 'cpu'),
  pressureCause(memoryPressure, 'memory'),
  {
    harms: [memoryUse],
    finds: `${MEASURED_NODES} unless ${nodesWith(memoryUse)} unless (${withPort})`,
    explain: (nodes) =>
      `Memory use, and with it the score, is unknown for ${nodes}. It needs node_memory_MemAvailable_bytes and ` +
      'kube_node_status_allocatable under the same node name.',
  },
  {
    harms: [evictions],
    finds: `${MEASURED_NODES} unless on () {__name__=~"${EVICTION_COUNTERS.join('|')}", node!=""} unless on () ${evictions.record} > 0`,
    explain: () =>
      `There is no eviction counter (${EVICTION_COUNTERS[0]}), so evictions read 0 and the cooldown 1. ` +
      'Either nothing has been evicted yet, or the descheduler is not scraped.',
  },
];
