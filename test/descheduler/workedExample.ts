/** Four workers under steady load, with evictions at minute 15, and what each stage reads at minute 20. */
import { nodeMetrics, type Metric, type Scenario } from '../../dev/prometheus/nodeMetrics';

export const NODES = ['a', 'b', 'c', 'd'];

const CPU = [0.9, 0.6, 0.3, 0.2];
const MEMORY = [0.5, 0.8, 0.625, 0.275];
const CPU_PRESSURE = [0.2, 0.08, 0.02, 0];
const MEMORY_PRESSURE = [0.1, 0.08, 0, 0];
const EVICTIONS = [6, 2, 0, 0];

const DISTANCE = [0.4272, 0.275862, 0.075, 0];
const SCORE = [1, 0.827587, 0.225, 0];

/** By stage, then by node. */
export const AT_MINUTE_20: Record<string, number[]> = {
  cpuUse: CPU,
  cpuPressure: [0.2, 0, 0, 0],
  memoryUse: MEMORY,
  memoryPressure: [0, 0.08, 0, 0],
  combined: CPU,
  cpuUseDeviation: [0.4, 0.1, 0, 0],
  cpuPressureDeviation: [0.15, 0, 0, 0],
  memoryUseDeviation: [0, 0.25, 0.075, 0],
  memoryPressureDeviation: [0, 0.06, 0, 0],
  cpuUseFiltered: [0.4, 0.1, 0, 0],
  cpuPressureFiltered: [0.15, 0, 0, 0],
  memoryUseFiltered: [0, 0.25, 0.075, 0],
  memoryPressureFiltered: [0, 0.06, 0, 0],
  distance: DISTANCE,
  filteredDistance: DISTANCE,
  score: SCORE,
  filteredScore: SCORE,
  evictions: EVICTIONS,
  cooldown: [0.4, 0.8, 1, 1],
  priority: [0.4, 0.662069, 0.225, 0],
};

/** The one-minute score when `d` runs at full CPU from minute 19 to 20. */
export const SCORE_AFTER_SPIKE = [0.75, 0.771298, 0.225, 0.9];

/** A cluster's metrics at so many seconds from its start. */
export function workedExample({ spike = false, evictions = EVICTIONS } = {}): Scenario {
  return (seconds) =>
    NODES.flatMap((name, node) => {
      const spiking = spike && name === 'd' ? Math.max(0, Math.min(60, seconds - 19 * 60)) : 0;
      return nodeMetrics({
        name,
        role: 'worker',
        idleSeconds: (1 - CPU[node]) * (seconds - spiking),
        memoryUse: MEMORY[node],
        cpuWaitingSeconds: CPU_PRESSURE[node] * seconds,
        memoryWaitingSeconds: MEMORY_PRESSURE[node] * seconds,
        evictions: seconds >= 15 * 60 ? evictions[node] : 0,
      });
    });
}

/** The scenario with each metric replaced by what `change` makes of it. */
export function altered(scenario: Scenario, change: (metric: Metric, seconds: number) => Metric | Metric[]): Scenario {
  return (seconds) => scenario(seconds).flatMap((metric) => change(metric, seconds));
}
