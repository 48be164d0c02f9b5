/**
 * How much each function of a profile grew, and how sure that is.
 *
 * A slower machine or a heavier load raises every function alike, so each is taken as a share of its run's whole
 * profile. Shares also rise when something else has become cheaper. The rise of the typical function is therefore taken
 * off, and the function's own cost must have risen too.
 *
 * A share is noisy for two reasons. A profiler samples, and a count of n samples has a variance of n. And no two runs do
 * quite the same, which adds a noise in proportion to the share. A few runs tell a function's own noise only roughly,
 * and among thousands some look steady by luck, so none is taken to be steadier than is typical for its size.
 */
import { mean, median, sort, sum } from 'd3-array';
import { wholeOf, type Cost, type Profile } from '../../model/profile';
import { levelOf } from '../baseline';
import { EXPLAIN_TUNING as TUNING } from '../tuning';

/** Both are shares of the whole profile. */
export interface Growth {
  size: number;
  error: number;
}

export interface FunctionGrowth extends Record<keyof Cost, Growth> {
  name: string;
  file: string;
  /** Its total on each side, in the profile's unit. */
  before: number;
  after: number;
}

/** A value for each run of each side. */
type Shares = [before: number[], after: number[]];

/** Of normal noise: the standard error of a median over that of a mean, and also σ over the mean distance. */
const MEDIAN_ERROR = Math.sqrt(Math.PI / 2);

/** Stands for a variance of zero, which nothing can be divided by. */
const TINY = Number.EPSILON ** 2;

/** Only runs of one side show how far two runs differ by themselves, and two real profiles often differ a great deal. */
export const canTellNoise = (...sides: Profile[][]) => sides.flat().length >= TUNING.runsToTellNoise;

/** Measures only the functions that cost more than before, and enough to matter. The runs must be able to tell noise. */
export function measureGrowth(...sides: [before: Profile[], after: Profile[]]): FunctionGrowth[] {
  const all = sharesOf(sides);
  const grains = sides.map((side) => mean(side, (profile) => profile.grain / wholeOf(profile)) ?? 0);
  const samplingVariance = (share: number, grain: number) => Math.max(share * (1 - share), grain) * grain;
  const largest = (key: keyof Cost) =>
    sort(
      all.map((each) => ({ shares: each[key], levels: each[key].map(levelOf) })),
      ({ levels }) => -Math.min(...levels)
    )
      .slice(0, TUNING.typicalFunctions)
      .filter(({ levels }) => levels.every((level) => level > 0));

  const commonRise = Math.max(1, median(largest('self'), ({ levels }) => levels[1] / levels[0]) ?? 1);
  const relativeNoise = ({ shares, levels: [level] }: { shares: Shares; levels: number[] }) =>
    Math.sqrt(Math.max(0, ownNoise(shares) ** 2 - samplingVariance(level, grains[0]))) / (level * (1 - level));
  const typicalNoise = median(largest('total'), relativeNoise) ?? 0;

  function growthOf(shares: Shares): Growth {
    const levels = shares.map(levelOf);
    const typical = levels.map((level, side) =>
      Math.sqrt(samplingVariance(level, grains[side]) + (typicalNoise * levels[0] * (1 - levels[0])) ** 2 || TINY)
    );
    // Each side is in its own typical noise, since the larger side is the noisier.
    const excess = Math.max(1, ownNoise(shares, typical));
    const [before, after] = shares.map(
      ({ length }, side) => (excess * typical[side] * (length > 2 ? MEDIAN_ERROR : 1)) ** 2 / length
    );
    return { size: levels[1] - levels[0] * commonRise, error: Math.sqrt(before + after) };
  }

  return all.flatMap(({ name, file, self, total }) => {
    const [before, after] = sides.map((side, at) =>
      levelOf(side.map((profile, run) => (total[at][run] * wholeOf(profile)) / profile.weight))
    );
    return after > before ? { name, file, before, after, self: growthOf(self), total: growthOf(total) } : [];
  });
}

function sharesOf(sides: [Profile[], Profile[]]) {
  const zeros = (): Shares => [sides[0].map(() => 0), sides[1].map(() => 0)];
  const byName = new Map<string, { name: string; file: string } & Record<keyof Cost, Shares>>();
  for (const profile of sides[1]) {
    for (const { name, file, total } of profile.functions) {
      if (total >= TUNING.smallestGrowth * wholeOf(profile) && !byName.has(name)) {
        byName.set(name, { name, file, self: zeros(), total: zeros() });
      }
    }
  }
  sides.forEach((side, at) =>
    side.forEach((profile, run) => {
      for (const { name, self, total } of profile.functions) {
        const shares = byName.get(name);
        if (shares) {
          shares.self[at][run] = self / wholeOf(profile);
          shares.total[at][run] = total / wholeOf(profile);
        }
      }
    })
  );
  return [...byName.values()];
}

/**
 * From the mean distance to each side's own level. The median distance would overlook a minority of unlike runs, and
 * then take it for growth when they are the majority of one side. Fitting the two levels has used up two of the values.
 */
function ownNoise(shares: Shares, units = [1, 1]): number {
  const residuals = shares.flatMap((side, at) => {
    const level = levelOf(side);
    return side.map((share) => (share - level) / units[at]);
  });
  return (MEDIAN_ERROR * sum(residuals, Math.abs)) / (residuals.length - 2);
}
