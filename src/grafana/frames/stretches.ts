import { greatest, median, pairs, range, sort } from 'd3-array';

export type TimeSpan = [from: number, to: number];

/** A pause parts two stretches when it is this share of the whole, and this many usual pauses. Less parts more. */
const PAUSE = { ofWhole: 1 / 2, usualPauses: 30 };
/** Keeps the outer points off a chart's edges. */
const MARGIN = { ofWhole: 0.03, leastMs: 60_000 };

/** The times in groups that each fill a chart, oldest first. Results from 2021 and from 2026 are two. */
export function stretchesOf(times: number[]): TimeSpan[] {
  const ascending = sort(new Set(times));
  if (ascending.length === 0) {
    return [];
  }
  const whole: TimeSpan = [ascending[0], ascending[ascending.length - 1]];
  const pauses = pairs(ascending, (a, b) => b - a);
  const longest = greatest(range(pauses.length), (index) => pauses[index]) ?? 0;
  const parts =
    pauses[longest] > Math.max(PAUSE.ofWhole * (whole[1] - whole[0]), PAUSE.usualPauses * (median(pauses) ?? 0));
  return parts ? [ascending.slice(0, longest + 1), ascending.slice(longest + 1)].flatMap(stretchesOf) : [whole];
}

export function withMargins([from, to]: TimeSpan): TimeSpan {
  const margin = Math.round(Math.max(MARGIN.ofWhole * (to - from), MARGIN.leastMs));
  return [from - margin, to + margin];
}
