/** Why a stage can be empty, or zero without being healthy. A node that has the recorded series needs no raw one. */
import {
  ALLOCATABLE_MEMORY,
  cpuUse,
  DIMENSIONS,
  EVICTION_COUNTERS,
  evictions,
  memoryUse,
  WORKERS,
  type Stage,
} from './stages';

export interface Cause {
  /** The first stages that it affects. Whatever is computed from them is affected too. */
  affects: Stage[];
  /** PromQL for the nodes concerned, or for anything at all where the cause is the whole cluster's. */
  finds: string;
  /** `nodes` reads like `node-a and 2 more nodes`. */
  explain(nodes: string): string;
}

/** One core stands for its node. */
function measuredNodes(matcher = ''): string {
  return `group by (instance) (node_cpu_seconds_total{mode="idle", cpu=~"0|", ${matcher}} or on (instance) ${cpuUse.record}{${matcher}})`;
}

export const MEASURED_NODES = measuredNodes();
const WITH_PORT = measuredNodes('instance=~".+:[0-9]+"');
const WITHOUT_PORT = measuredNodes('instance!~".+:[0-9]+"');
const RELABEL = "Relabel node-exporter's instance to the node's name.";

const [cpu, cpuPressure, , memoryPressure] = DIMENSIONS;
const means = DIMENSIONS.map(({ mean }) => mean);

function pressureCause(pressure: Stage, resource: string): Cause {
  const metric = `node_pressure_${resource}_waiting_seconds_total`;
  return {
    affects: [pressure],
    finds: `${MEASURED_NODES} unless on (instance) ${metric} unless on (instance) ${pressure.record}`,
    explain: (nodes) =>
      `No pressure metrics (${metric}) come from ${nodes}. Such a node has no score, and if the descheduler ` +
      'handles it, every cycle fails. Boot the kernel with psi=1.',
  };
}

export const CAUSES: Cause[] = [
  {
    affects: [...means, memoryUse, evictions],
    finds: WITH_PORT,
    explain: (nodes) =>
      `The instance label holds a port for ${nodes}, so it matches no Kubernetes node and there is no score. ${RELABEL}`,
  },
  {
    affects: means,
    finds: `vector(1) unless on () ${WORKERS} unless on () ${cpu.mean.record}`,
    explain: () =>
      'No node has the worker role (kube_node_role{role="worker"}), so there is no mean to deviate from: scores are ' +
      'missing, or 0 however loaded a node is. Label the workers node-role.kubernetes.io/worker, and scrape ' +
      'kube-state-metrics.',
  },
  {
    affects: means,
    finds: `${WITHOUT_PORT} and on () ${WORKERS} unless on () (${WORKERS} and ${MEASURED_NODES})`,
    explain: (nodes) =>
      `No worker's name matches the instance label of ${nodes}, so there is no mean to deviate from. ${RELABEL}`,
  },
  {
    affects: [cpuUse],
    finds: `(${WORKERS} unless ${MEASURED_NODES}) and on () (${WORKERS} and ${MEASURED_NODES})`,
    explain: (nodes) =>
      `Some workers report no node metrics: ${nodes}. While a ready node that the descheduler handles has no ` +
      'score, every cycle fails. Check node-exporter there.',
  },
  pressureCause(cpuPressure.level, 'cpu'),
  pressureCause(memoryPressure.level, 'memory'),
  {
    affects: [memoryUse],
    finds:
      `${WITHOUT_PORT} unless on (instance) ${memoryUse.record} unless ` +
      `(${ALLOCATABLE_MEMORY} and on (instance) node_memory_MemAvailable_bytes)`,
    explain: (nodes) =>
      `Memory use, and with it the score, is unknown for ${nodes}. It needs node_memory_MemAvailable_bytes and ` +
      'kube_node_status_allocatable under the same node name.',
  },
  {
    affects: [evictions],
    finds: ['vector(1)', ...EVICTION_COUNTERS, `${evictions.record} > 0`].join(' unless on () '),
    explain: () =>
      `There is no eviction counter (${EVICTION_COUNTERS[0]}), so evictions read 0 and the cooldown 1. ` +
      'Either nothing has been evicted yet, or the descheduler is not scraped.',
  },
];
