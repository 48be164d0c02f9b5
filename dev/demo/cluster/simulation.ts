import { nodeMetrics, type Metric, type NodeState } from '../../prometheus/nodeMetrics';
import { DEMO_NODES, evictionsBetween, loadAt } from './scenario';

/** Reads the cluster's metrics at a time. Times must not go back, because the counters add up from read to read. */
export type Simulation = (time: number) => Metric[];

/** `demoStart` is when the demo starts; the counters start from zero at `origin`. */
export function simulateCluster(origin: number, demoStart: number): Simulation {
  const minuteOf = (time: number) => (time - demoStart) / 60_000;
  const zero = { idleSeconds: 0, memoryUse: 0, cpuWaitingSeconds: 0, memoryWaitingSeconds: 0, evictions: 0 };
  const states = DEMO_NODES.map(({ name, role }): NodeState => ({ name, role, ...zero }));
  let previous = origin;

  return (time) => {
    const seconds = (time - previous) / 1000;
    DEMO_NODES.forEach((node, index) => {
      const load = loadAt(node, minuteOf((previous + time) / 2));
      const state = states[index];
      state.idleSeconds += (1 - load.cpu) * seconds;
      state.memoryUse = load.memory;
      state.cpuWaitingSeconds += load.cpuPressure * seconds;
      state.memoryWaitingSeconds += load.memoryPressure * seconds;
      state.evictions += evictionsBetween(node, minuteOf(previous), minuteOf(time));
    });
    previous = time;
    return states.flatMap(nodeMetrics);
  };
}
