/**
 * Which members of a series moved: a few pods, or the whole fleet?
 *
 * Pods and nodes have new names in every run, so no member can be followed across a change. The distributions can be
 * compared all the same. Each earlier run has a highest member, and those maxima have a level and a noise like any
 * series. A few σ above that level lies the end of the old range, and a later member beyond it has moved. A fall is a
 * rise of the negated values. Where a few outliers went away, nobody is outside the old range, so the sides are also
 * tried the other way round: those members moved that were outside the new range.
 *
 * A fleet that is spread widely and rises as one pushes only its top out of the range. Its median member shows the rise.
 */
import { greatest, max } from 'd3-array';
import { levelOf, noiseOf } from './baseline';
import { EXPLAIN_TUNING, TUNING } from './tuning';

export interface MemberSpread {
  /** In a typical run of the side that has the outliers. */
  moved: number;
  of: number;
  /** They are a minority, and the others stayed where they were. */
  isFew: boolean;
  /** That typical run, and the positions of those members in it, the farthest first. */
  side: 'before' | 'after';
  run: number;
  members: number[];
}

/** Each side has, for each of its runs, the values of that run's members. Neither a side nor a run may be empty. */
export function memberSpread(before: number[][], after: number[][], hasRisen: boolean): MemberSpread {
  const times = (sign: number, runs: number[][]) => runs.map((values) => values.map((value) => sign * value));
  const sign = hasRisen ? 1 : -1;
  const ways = [
    { side: 'after' as const, ...outside(times(sign, before), times(sign, after)) },
    { side: 'before' as const, ...outside(times(-sign, after), times(-sign, before)) },
  ];
  return greatest(ways, ({ moved }) => moved) ?? ways[0];
}

function outside(usual: number[][], other: number[][]): Omit<MemberSpread, 'side'> {
  const maxima = usual.map((values) => max(values) ?? NaN);
  const top = levelOf(maxima);
  const end = top + Math.max(EXPLAIN_TUNING.rangeDeviations * noiseOf(maxima), TUNING.smallestChange * Math.abs(top));
  const runs = other.map((values, run) => {
    const members = [...values.keys()].filter((member) => values[member] > end);
    return { run, of: values.length, moved: members.length, members: members.sort((a, b) => values[b] - values[a]) };
  });
  const typical = runs.sort((a, b) => a.moved - b.moved)[runs.length >> 1];
  const middleOf = (side: number[][]) => levelOf(side.map(levelOf));
  const riseOf = (from: number, to: number) => (to - from) / (Math.abs(from) + Math.abs(to) || 1);
  const ofMiddle = riseOf(middleOf(usual), middleOf(other));
  const ofTop = riseOf(top, levelOf(other.map((values) => max(values) ?? NaN)));
  const isMinority = typical.moved > 0 && 2 * typical.moved < typical.of;
  return { ...typical, isFew: isMinority && ofMiddle < EXPLAIN_TUNING.flatShare * ofTop };
}
