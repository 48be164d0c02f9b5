/**
 * Counts evictions from the descheduler's own counters. The `evictions` stage will not do: like the operator's rule it
 * takes one strategy, and its `increase` misses the jump with which a counter appears, often the only one it makes.
 */
import { groups } from 'd3-array';
import { labelValue } from '../model/labels';
import { RULE_INTERVAL_MS } from './constants';
import { evaluateOnGrid, type Grid, type Prometheus } from './grid';
import type { NodeValues } from './nodeValues';
import { EVICTION_COUNTERS } from './stages';

/** What one descheduler has evicted from one node since it started. */
export interface Counter {
  /** The scrape target. */
  instance: string;
  /** Empty for a counter of 0 that only shows that the target was scraped. */
  node: string;
  /** The last value before the first step, and then one for each step; NaN where there is none. */
  values: number[];
}

export interface EvictionCounts {
  /** For each node, the evictions since the step before. */
  byNode: NodeValues;
  /** For each step, whether evictions are known. Where they are not, a count of 0 means nothing. */
  known: boolean[];
}

// A process' counters all start at 0 and are reset together, so their sum is a counter too. Newer deschedulers
// increment both names, and `or` takes only one.
const SUCCESSES = EVICTION_COUNTERS.map((name) => `${name}{result="success", node!=""}`).join(' or ');
const SUMS = `sum by (instance, node) (${SUCCESSES}) or 0 * group by (instance) (descheduler_build_info)`;
const COUNTERS = `label_join(${SUMS}, "counter", " ", "node", "instance")`;

/** Counts from the time `since` on. */
export async function readEvictions(prometheus: Prometheus, since: number, grid: Grid): Promise<EvictionCounts> {
  const [earlier, onGrid] = await Promise.all([
    // An hour bridges the restart that comes with a change of profile.
    prometheus.instant(`last_over_time(${COUNTERS}[1h:${RULE_INTERVAL_MS / 1000}s])`, since),
    evaluateOnGrid(prometheus, COUNTERS, grid, 'counter'),
  ]);
  const starts = new Map(earlier.map(({ labels, value }) => [labelValue(labels, 'counter'), value]));
  const counters = [...new Set([...starts.keys(), ...onGrid.keys()])].map((key) => {
    const [node, ...instance] = key.split(' ');
    const values = [starts.get(key) ?? NaN, ...(onGrid.get(key) ?? grid.times.map(() => NaN))];
    return { node, instance: instance.join(' '), values };
  });
  return countEvictions(counters, grid.times.length);
}

/**
 * A counter exists only from its first eviction on, so it is 0 while its target is scraped without it, and so is that
 * of a new target. One that falls was reset. Through a failed scrape it keeps its value. What the very first scrape of
 * any descheduler finds is of unknown age, and is not counted.
 */
export function countEvictions(counters: Counter[], steps: number): EvictionCounts {
  const scrapesOf = (some: Counter[]) =>
    Array.from({ length: steps + 1 }, (_, index) => some.some(({ values }) => !Number.isNaN(values[index])));
  const anyScraped = scrapesOf(counters);
  const first = anyScraped.indexOf(true);
  const byNode: NodeValues = new Map();

  for (const [, ofTarget] of groups(counters, ({ instance }) => instance)) {
    const scraped = scrapesOf(ofTarget);
    for (const { node, values } of ofTarget.filter((counter) => counter.node !== '')) {
      const counts = byNode.get(node) ?? new Float64Array(steps);
      byNode.set(node, counts);
      let previous = values[first] || 0;
      for (let index = first + 1; index <= steps; index++) {
        const value = scraped[index] ? values[index] || 0 : previous;
        counts[index - 1] += value < previous ? value : value - previous;
        previous = value;
      }
    }
  }
  return { byNode, known: anyScraped.map((scraped, index) => scraped && index > first).slice(1) };
}
