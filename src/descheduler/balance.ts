/** How evenly some nodes were loaded in a period, and how much was evicted from them. */
import { mean, range, sum } from 'd3-array';
import { HOUR_MS } from '../model/units';
import type { EvictionCounts } from './evictionCounts';
import type { NodeValues } from './nodeValues';
import type { Cycle } from './verdicts';

/** Five minutes at the shortest step. A score is a mean over one minute, so fewer show one spike as a period's level. */
export const MIN_SAMPLES = 10;

export interface PeriodSamples {
  /** The period starts just after this time. */
  since: number;
  times: number[];
  values: NodeValues;
  /** One for each time. */
  cycles: Cycle[];
  evictions: EvictionCounts;
}

/** Why a measure has no number. */
export type MissingReason = 'too few samples' | 'not handled' | 'one node' | 'not scraped';

export interface Balance {
  /** The share of all the nodes' verdicts that are "over". A node counts for as long as it has a verdict. */
  overloaded: number | MissingReason;
  /** The standard deviation between those nodes, averaged over time. A range would grow with their number. */
  spread: number | MissingReason;
  evictionsPerHour: number | MissingReason;
  /** The nodes with evictions at more than one step. One cycle often evicts several pods, which is not yet "again". */
  evictedAgain: string[] | MissingReason;
  /** How long some node had a score, which is less than the period where Prometheus or the group is younger. */
  hours: number | MissingReason;
}

export function balanceOf(samples: PeriodSamples, nodes: string[]): Balance {
  const scored = range(samples.times.length).filter((step) =>
    nodes.some((node) => Number.isFinite(samples.values.get(node)?.[step]))
  );
  if (scored.length < MIN_SAMPLES) {
    const reason = 'too few samples';
    return { overloaded: reason, spread: reason, evictionsPerHour: reason, evictedAgain: reason, hours: reason };
  }
  const hours = sum(scored, (step) => hoursOf(samples, step, step));
  return { ...loadOf(samples, nodes), ...churnOf(samples, nodes, scored), hours };
}

function loadOf({ cycles, values }: PeriodSamples, nodes: string[]): Pick<Balance, 'overloaded' | 'spread'> {
  const steps = cycles
    .map(({ verdicts }, step) => ({
      over: nodes.filter((node) => verdicts.get(node) === 'over').length,
      loads: nodes.filter((node) => verdicts.has(node)).map((node) => values.get(node)![step]),
    }))
    .filter(({ loads }) => loads.length > 0);
  if (steps.length < MIN_SAMPLES) {
    const reason = missingReason(steps, 'not handled');
    return { overloaded: reason, spread: reason };
  }
  const spreads = steps.filter(({ loads }) => loads.length > 1).map(({ loads }) => standardDeviation(loads));
  return {
    overloaded: sum(steps, ({ over }) => over) / sum(steps, ({ loads }) => loads.length),
    spread: spreads.length < MIN_SAMPLES ? missingReason(spreads, 'one node') : mean(spreads)!,
  };
}

function churnOf(
  samples: PeriodSamples,
  nodes: string[],
  scored: number[]
): Pick<Balance, 'evictionsPerHour' | 'evictedAgain'> {
  const { evictions } = samples;
  const known = scored.filter((step) => evictions.known[step]);
  if (known.length < MIN_SAMPLES) {
    const reason = missingReason(known, 'not scraped');
    return { evictionsPerHour: reason, evictedAgain: reason };
  }
  // The hours include any gap between these two, because a counter tells afterwards what happened in it.
  const [first, last] = [known[0], known[known.length - 1]];
  const countsOf = (node: string) => [...(evictions.byNode.get(node) ?? [])].slice(first, last + 1);
  return {
    evictionsPerHour: sum(nodes, (node) => sum(countsOf(node))) / hoursOf(samples, first, last),
    evictedAgain: nodes.filter((node) => countsOf(node).filter((count) => count > 0).length > 1),
  };
}

/** A step stands for the time since the one before. */
function hoursOf({ since, times }: PeriodSamples, first: number, last: number): number {
  return (times[last] - (times[first - 1] ?? since)) / HOUR_MS;
}

function missingReason(samples: unknown[], whyNone: MissingReason): MissingReason {
  return samples.length === 0 ? whyNone : 'too few samples';
}

/** Of a whole population, which the nodes are. d3's `deviation` is that of a sample. */
function standardDeviation(values: number[]): number {
  const centre = mean(values)!;
  return Math.sqrt(mean(values, (value) => (value - centre) ** 2)!);
}
