/** What happens in the synthetic cluster. The scenario repeats every 160 minutes. */
import { jitter } from '../chance';

const SCENARIO_MINUTES = 160;
/** The scenario's minute when the demo starts: one node is hot and in its cooldown, and another has just spiked. */
const START_MINUTE = 26;

/** Fractions of the node's capacity, and of the time that tasks wait. */
export interface Load {
  cpu: number;
  memory: number;
  cpuPressure: number;
  memoryPressure: number;
}

interface Episode {
  /** Minutes of the scenario: it builds up between the first two, and fades between the last two. */
  minutes: [number, number, number, number];
  adds: Partial<Load>;
  evictionMinutes?: number[];
}

export interface DemoNode {
  name: string;
  role: 'worker' | 'control-plane';
  cpu: number;
  memory: number;
  episodes: Episode[];
}

const hot: Episode = {
  minutes: [2, 10, 32, 48],
  adds: { cpu: 0.4, cpuPressure: 0.07 },
  evictionMinutes: [18, 20, 22, 24, 30, 33],
};
const leak: Episode = {
  minutes: [80, 122, 128, 136],
  adds: { memory: 0.32, memoryPressure: 0.05 },
  evictionMinutes: [123, 127],
};
const spike = (minute: number): Episode => ({
  minutes: [minute, minute + 0.1, minute + 1, minute + 1.1],
  adds: { cpu: 0.6 },
});

export const DEMO_NODES: DemoNode[] = [
  { name: 'control-plane-us-east1-b-7kq2', role: 'control-plane', cpu: 0.45, memory: 0.5, episodes: [] },
  { name: 'nodes-us-east1-b-4xzp', role: 'worker', cpu: 0.4, memory: 0.47, episodes: [hot] },
  {
    name: 'nodes-us-east1-b-9m3c',
    role: 'worker',
    cpu: 0.33,
    memory: 0.42,
    episodes: [spike(16), spike(65), spike(148)],
  },
  { name: 'nodes-us-east1-b-d8wn', role: 'worker', cpu: 0.4, memory: 0.5, episodes: [leak] },
  { name: 'nodes-us-east1-b-t5vh', role: 'worker', cpu: 0.36, memory: 0.44, episodes: [] },
  { name: 'i-03f1c9a27be4d6058', role: 'worker', cpu: 0.38, memory: 0.52, episodes: [] },
  { name: 'i-0a86d20f5c7e913b4', role: 'worker', cpu: 0.42, memory: 0.46, episodes: [] },
  { name: 'i-0e5b7c4190ad38f26', role: 'worker', cpu: 0.3, memory: 0.4, episodes: [] },
];

/** `minute` counts from the start of the demo, so the history's minutes are negative. */
export function loadAt(node: DemoNode, minute: number): Load {
  const elapsed = minute + START_MINUTE;
  const round = Math.floor(elapsed / SCENARIO_MINUTES);
  const level = (key: keyof Load, base: number) =>
    base * jitter(`${node.name} ${key} ${Math.floor(elapsed)}`, 0.006) +
    jitter(`${node.name} round ${round}`, 0.1) *
      node.episodes.reduce(
        (sum, { minutes, adds }) => sum + (adds[key] ?? 0) * strength(minutes, elapsed - round * SCENARIO_MINUTES),
        0
      );
  return {
    cpu: Math.min(1, level('cpu', node.cpu)),
    memory: level('memory', node.memory),
    cpuPressure: level('cpuPressure', 0.01),
    memoryPressure: level('memoryPressure', 0.002),
  };
}

function strength([start, full, easing, end]: Episode['minutes'], minute: number): number {
  return Math.max(0, Math.min(1, (minute - start) / (full - start), (end - minute) / (end - easing)));
}

/** The evictions after the minute `from`, up to and including `to`. */
export function evictionsBetween(node: DemoNode, from: number, to: number): number {
  const rounds = (minute: number, at: number) => Math.floor((minute + START_MINUTE - at) / SCENARIO_MINUTES);
  return node.episodes
    .flatMap(({ evictionMinutes = [] }) => evictionMinutes)
    .reduce((sum, at) => sum + rounds(to, at) - rounds(from, at), 0);
}
