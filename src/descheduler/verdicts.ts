/** From values to verdicts, as the descheduler's LowNodeUtilization strategy goes. */
import { mean } from 'd3-array';
import { UserError } from '../model/problems';

export const VERDICTS = ['under', 'appropriate', 'over'] as const;
export type NodeVerdict = (typeof VERDICTS)[number];

export const LINE_TITLES = { low: 'Low line', high: 'High line' };

/** In points, which are hundredths of a value. */
export interface Thresholds {
  name: string;
  low: number;
  high: number;
  /** The lines lie `low` below and `high` above the nodes' mean, instead of at those values. */
  fromMean: boolean;
}

/** The operator's `devDeviationThresholds`, then its `devLowNodeUtilizationThresholds`. */
export const PRESETS: Thresholds[] = [
  { name: 'AsymmetricLow', low: 0, high: 10, fromMean: true },
  { name: 'AsymmetricMedium', low: 0, high: 20, fromMean: true },
  { name: 'AsymmetricHigh', low: 0, high: 30, fromMean: true },
  { name: 'Low', low: 10, high: 10, fromMean: true },
  { name: 'Medium', low: 20, high: 20, fromMean: true },
  { name: 'High', low: 30, high: 30, fromMean: true },
  { name: 'FixedLow', low: 10, high: 30, fromMean: false },
  { name: 'FixedMedium', low: 20, high: 50, fromMean: false },
  { name: 'FixedHigh', low: 40, high: 70, fromMean: false },
];

export function presetNamed(name: string): Thresholds {
  const preset = PRESETS.find((known) => known.name.toLowerCase() === name.trim().toLowerCase());
  if (!preset) {
    const names = PRESETS.map((known) => known.name).join(', ');
    throw new UserError(`"${name}" is not a threshold preset. The presets are ${names}.`);
  }
  return preset;
}

export interface HandledNode {
  node: string;
  value: number;
  cordoned: boolean;
}

/** The outcome of one descheduling cycle. */
export interface Cycle {
  /** The two lines, on the values' own scale of 0 to 1; null when there is no node. */
  low: number | null;
  high: number | null;
  verdicts: Map<string, NodeVerdict>;
}

/** `handledNodes` must be all the handled nodes, since the lines follow their mean. */
export function simulateCycle(handledNodes: HandledNode[], thresholds: Thresholds): Cycle {
  const average = mean(handledNodes, ({ value }) => toPoints(value));
  if (average === undefined) {
    return { low: null, high: null, verdicts: new Map() };
  }
  const low = thresholds.fromMean ? Math.max(0, average - thresholds.low) : thresholds.low;
  const high = thresholds.fromMean ? Math.min(100, average + thresholds.high) : thresholds.high;

  function verdictOf({ value, cordoned }: HandledNode): NodeVerdict {
    if (toPoints(value) > high) {
      return 'over';
    }
    return toPoints(value) <= low && !cordoned ? 'under' : 'appropriate';
  }
  return { low: low / 100, high: high / 100, verdicts: new Map(handledNodes.map((one) => [one.node, verdictOf(one)])) };
}

/** The descheduler truncates: 0.3999 is 39. */
export function toPoints(value: number): number {
  return Math.trunc(value * 100);
}
