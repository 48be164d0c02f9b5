import { extent, nice, quantile, ticks } from 'd3-array';
import type { Chart } from '../answers/report';
import { byteUnitFor } from '../model/formatNumbers';

/** An outlier further than this many spans from the rest is drawn at the edge, or it would press the step flat. */
const FURTHEST_SPANS = 1;

/** The lowest and the highest value that a chart's axis shows. */
export function domainOf({ runs, levels, fresh = [], limit }: Chart): number[] {
  const values = runs.flatMap(({ value }) => value ?? []);
  const body = [0.05, 0.95].flatMap((share) => quantile(values, share) ?? []);
  const marked = [...body, ...fresh, ...levels.flatMap(({ start, end }) => [start, end]), limit?.value];
  const [low = 0, high = 0] = extent(marked.filter((value) => value !== undefined));
  const [least = low, most = high] = extent(values);
  const reach = FURTHEST_SPANS * (high - low);
  const [from, to] = [Math.min(low, Math.max(least, low - reach)), Math.max(high, Math.min(most, high + reach))];
  const margin = 0.05 * (to - from || Math.abs(to) || 1);
  return [from >= 0 ? Math.max(0, from - margin) : from - margin, to + margin];
}

const Y_TICKS = 4;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

/** Ticks are round in the unit that they are written in: a round number of bytes is an odd one of MiB. */
export function axisOf([low, high]: number[], unit: string) {
  const { size, name } = unit === 'bytes' ? byteUnitFor(Math.max(-low, high)) : { size: 1, name: unit };
  const [from, to] = nice(low / size, high / size, Y_TICKS);
  return {
    name,
    domain: [from * size, to * size],
    ticks: ticks(from, to, Y_TICKS).map((tick) => tick * size),
    format: (value: number) => COMPACT.format(value / size),
  };
}
