// With a few base results there are no tails to learn. This is Student's t on logarithms, with each series' spread
// drawn towards that of the others, and the error rate shared among all of them.
import { max, median, min, quantile, range, sum, variance } from 'd3-array';
import { studentQuantile } from './student';
import { distanceTo, middle, type Direction, type Leeway, type Level, type Trial } from './trial';

/** The noise that is assumed where the base shows none, as a share of the level. */
export const ASSUMED_NOISE = 0.05;
const LEAST_NOISE = 0.01;
/** The other series' spread weighs as this many more results. Fewer trust three results that agree by chance. */
const PRIOR_RESULTS = 3;
const FALSE_FAILURES = 0.01;
/** In standard errors. Lower leaves more quiet pull requests undecided; higher passes more that are worse. */
const SUSPECT = 2.5;
/** A limit is this many times what the base results score against each other, which shows noise that is not normal. */
const PAST_BASE = 1.5;
/** So it is of the range that this share of the series stay within. Lower fails more single results that were only odd. */
const WIDEST_SHARE = 0.9;

interface Base extends Level {
  /** From the level, as shares of it where they are not logarithms. */
  offsets: number[];
  /** What makes an offset a distance. */
  unit: number;
}

export function leewaysBySpread(trials: Trial[]): Leeway[] {
  const bases = trials.map(baseOf);
  const spread = bases.filter(({ offsets }) => offsets.length > 1);
  const shown = sum(spread, ({ offsets }) => offsets.length - 1);
  const typical = median(spread, ({ offsets }) => variance(offsets) || undefined) ?? 0;
  const prior = Math.max(LEAST_NOISE ** 2, (ASSUMED_NOISE ** 2 + shown * typical) / (1 + shown));
  const deviationOf = (offsets: number[]) => {
    const freedom = offsets.length - 1;
    return Math.sqrt((PRIOR_RESULTS * prior + freedom * (variance(offsets) ?? 0)) / (PRIOR_RESULTS + freedom));
  };
  const widest = quantile(spread, WIDEST_SHARE, ({ offsets }) => (max(offsets) ?? 0) - (min(offsets) ?? 0)) ?? 0;
  const chance =
    FALSE_FAILURES /
    Math.max(
      1,
      sum(trials, ({ worse }) => worse.length)
    );
  const ownScore = shown > 0 ? scoreAmongThemselves(trials, bases, deviationOf) : scoreForTheBetter(trials, bases);

  return trials.map(({ baseSamples, newSamples }, index) => {
    const { offsets, unit, ...level } = bases[index];
    const values = newSamples.flat();
    const baseRuns = baseSamples.filter(({ length }) => length > 0).length;
    const deviation = unit * deviationOf(offsets);
    const sizesAfter = (moreRuns: number) => [
      Math.round(offsets.length * (1 + moreRuns / baseRuns)),
      values.length * (1 + moreRuns / newSamples.length),
    ];
    const errorAt = ([before, after]: number[]) => deviation * Math.sqrt(1 / before + 1 / after);
    function limit(_: Direction, moreRuns = 0): number {
      const sizes = sizesAfter(moreRuns);
      // Near zero a share of the level says nothing of the noise, so only the order of the results counts.
      if (!level.logarithmic && chanceOfAllPast(sizes[0], sizes[1]) > chance) {
        return Infinity;
      }
      const sure = errorAt(sizes) * studentQuantile(chance, sizes[0] - 1 + PRIOR_RESULTS);
      // One result may be an odd one, which cannot move the median of several.
      return sizes[1] < 2 ? Math.max(sure, PAST_BASE * ownScore * errorAt(sizes), PAST_BASE * unit * widest) : sure;
    }
    const basis = offsets.length > 1 ? 'spread' : 'assumed';
    return { ...level, basis, count: offsets.length, values, limit, doubt: () => SUSPECT * errorAt(sizesAfter(0)) };
  });
}

function baseOf({ baseSamples, since = 0 }: Trial): Base {
  const recent = baseSamples.slice(since).flat();
  const values = recent.length > 0 ? recent : baseSamples.flat();
  const at = { level: middle(values), logarithmic: values.every((value) => value > 0) };
  const unit = at.logarithmic ? 1 : (max(values, Math.abs) ?? 0);
  return { ...at, unit, offsets: values.map((value) => distanceTo(value, at, 1) / (unit || 1)) };
}

/** Results that are scored, of each series. More cost time, and tell little more. */
const SCORED_RESULTS = 12;

/** The worst score of a typical base result, when it is held against the rest. */
function scoreAmongThemselves(trials: Trial[], bases: Base[], deviationOf: (offsets: number[]) => number): number {
  const scoreOf = ({ offsets }: Base, series: number, result: number) => {
    const rest = offsets.filter((_, other) => other !== result);
    const error = deviationOf(rest) * Math.sqrt(1 + 1 / rest.length);
    return max(trials[series].worse, (way) => (way * (offsets[result] - middle(rest))) / error);
  };
  const worstOf = (result: number) =>
    max(bases, (base, series) => (base.offsets.length > Math.max(2, result) ? scoreOf(base, series, result) : null));
  return median(range(SCORED_RESULTS), worstOf) ?? 0;
}

/** With no spread to go by, what moved for the better may as well have been noise. */
function scoreForTheBetter(trials: Trial[], bases: Base[]): number {
  const gainOf = ({ worse, newSamples }: Trial, series: number) =>
    worse.length === 1 && bases[series].logarithmic ? -distanceTo(newSamples[0][0], bases[series], worse[0]) : 0;
  return (max(trials.map(gainOf).filter(Number.isFinite)) ?? 0) / (ASSUMED_NOISE * Math.SQRT2);
}

/** That chance alone puts every new result past every base result. */
function chanceOfAllPast(before: number, after: number): number {
  return range(1, after + 1).reduce((chance, nth) => (chance * nth) / (before + nth), 1);
}
