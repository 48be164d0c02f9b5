/** The demo's cluster as a real descheduler would report it, and its balance worked out with none of the product's code. */
import { range } from 'd3-array';
import { simulateCluster } from '../../dev/demo/cluster/simulation';
import { DEMO_NODES, evictionsBetween } from '../../dev/demo/cluster/scenario';
import type { Metric, Scenario } from '../../dev/prometheus/nodeMetrics';

export const MINUTES = 160;
/** The demo starts at this minute of its scenario. */
const START_MINUTE = 26;
/** In seconds. The first node leaves, and the second joins. */
const LIVES: Record<string, number[]> = { 'nodes-us-east1-b-t5vh': [0, 2985], 'i-03f1c9a27be4d6058': [6015, Infinity] };
/** The descheduler restarts in its pod between the hot node's evictions, and in a new pod between the leaking node's. */
const STARTS = [
  { minute: 0, instance: 'pod-a' },
  { minute: 27, instance: 'pod-a' },
  { minute: 125, instance: 'pod-b' },
];

const evicted = (node: string, from: number, to: number) =>
  evictionsBetween(
    DEMO_NODES.find(({ name }) => name === node)!,
    from - START_MINUTE,
    to - START_MINUTE
  );

/** A counter appears with its first eviction, under both of its names. Failed evictions have counters too. */
function deschedulerMetrics(now: number): Metric[] {
  const { minute, instance } = STARTS.findLast((start) => start.minute <= now)!;
  const counters = DEMO_NODES.flatMap(({ name: node }) =>
    ['descheduler_pods_evicted_total', 'descheduler_pods_evicted'].flatMap((name) =>
      ['success', 'error'].map((result) => {
        const strategy = minute < 125 ? 'LowNodeUtilization' : 'RemoveDuplicates';
        const labels = { instance, node, result, strategy, profile: 'default', namespace: 'shop' };
        return { name, labels, value: evicted(node, minute, now) };
      })
    )
  );
  return [{ name: 'descheduler_build_info', labels: { instance }, value: 0 }, ...counters.filter(({ value }) => value)];
}

const read = simulateCluster(0, START_MINUTE * 60_000);
const scrapes = range(0, MINUTES * 60 + 1, 15).map((seconds) => [
  ...read(seconds * 1000).filter(({ name, labels }) => {
    const [joins, leaves] = LIVES[labels.node ?? labels.instance] ?? [0, Infinity];
    return !name.startsWith('descheduler') && seconds >= joins && seconds <= leaves;
  }),
  ...deschedulerMetrics(seconds / 60),
]);

export const changedCluster: Scenario = (seconds) => scrapes[seconds / 15];

const total = (values: number[]) => values.reduce((a, b) => a + b, 0);
const average = (values: number[]) => total(values) / values.length;

/** CPU use, CPU pressure, memory use and memory pressure over the minute that ends at `now`. */
function loadOf(node: string, now: number): number[] | undefined {
  const samples = (metric: string) =>
    range(now - 60, now + 1, 15).flatMap((seconds) =>
      changedCluster(seconds)
        .filter(({ name, labels }) => name === metric && labels.instance === node)
        .map(({ value }) => value)
    );
  function rate(metric: string): number {
    const values = samples(metric);
    const covered = 15 * (values.length - 1);
    // Where a series starts or ends within the window, Prometheus extends it by half a scrape interval.
    return ((values.at(-1)! - values[0]) * Math.min(60, covered + (covered >= 45 ? 15 : 7.5))) / covered / 60;
  }
  const available = samples('node_memory_MemAvailable_bytes');
  if (available.length === 0) {
    return undefined;
  }
  const [cpu, memory] = [1 - rate('node_cpu_seconds_total'), 1 - average(available) / 2 ** 34];
  return [
    cpu,
    cpu > 0.7 ? rate('node_pressure_cpu_waiting_seconds_total') : 0,
    memory,
    memory > 0.7 ? rate('node_pressure_memory_waiting_seconds_total') : 0,
  ];
}

function workersAt(now: number, margin: number) {
  const workers = DEMO_NODES.filter(({ role }) => role === 'worker')
    .map(({ name }) => ({ name, load: loadOf(name, now)! }))
    .filter(({ load }) => load);
  const means = range(4).map((side) => average(workers.map(({ load }) => load[side])));
  const scores = workers.map(({ load }) =>
    Math.min(1, 3 * Math.hypot(...load.map((value, side) => Math.max(0, value - means[side]))))
  );
  const points = scores.map((score) => Math.floor(100 * score));
  return workers.map(({ name }, at) => ({ name, score: scores[at], over: points[at] > average(points) + margin }));
}

/** Of the workers whose names start with `prefix`, between two minutes. The high line lies `margin` above the mean. */
export function expectedBalance(prefix: string, from: number, to: number, margin: number) {
  const moments = range(from * 60 + 30, to * 60 + 1, 30).map((now) =>
    workersAt(now, margin).filter(({ name }) => name.startsWith(prefix))
  );
  const spreads = moments.map((nodes) =>
    Math.sqrt(average(nodes.flatMap((a) => nodes.map((b) => (a.score - b.score) ** 2))) / 2)
  );
  const names = DEMO_NODES.map(({ name }) => name).filter((name) => name.startsWith(prefix));
  return {
    overloaded: moments.flat().filter(({ over }) => over).length / moments.flat().length,
    spread: average(spreads),
    evictionsPerHour: (60 * total(names.map((name) => evicted(name, from, to)))) / (to - from),
    hours: (to - from) / 60,
    // The scenario never evicts two pods at once.
    evictedAgain: names.filter((name) => evicted(name, from, to) > 1),
  };
}
