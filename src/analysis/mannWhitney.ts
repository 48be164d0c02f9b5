import { cumsum, sum } from 'd3-array';
import { LRUCache } from 'lru-cache';

/** Without ties the test is exact up to this many runs a side, as benchstat's is. */
const EXACT_RUNS = 50;
/** With ties each row needs a distribution of its own, whose cost grows with the product of the sizes. */
const EXACT_TIED_PAIRS = 25 * 25;
/**
 * Against so few runs the normal curve is far off, and for one run never significant. Such a test stays exact until the
 * runs beyond the first, times all of them, pass `cost`.
 */
const EXACT_FEW = { runs: 3, cost: 2_000 };

/** Rows of one comparison mostly share their sizes, and so their distribution. */
const distributions = new LRUCache<string, Float64Array>({ max: 64 });

/**
 * The two-sided p-value of the Mann-Whitney test, on mid-ranks: twice the smaller tail, at most 1.
 * Ties make the distribution lopsided, so each tail is counted rather than mirrored.
 */
export function mannWhitney(a: readonly number[], b: readonly number[]): number {
  const [fewer, more] = a.length <= b.length ? [a, b] : [b, a];
  const pooled = Array.from(Float64Array.from([...a, ...b]).sort());
  const rankOf = doubledMidRanks(pooled);
  if (fewer.length === 0 || rankOf.size === 1) {
    return 1;
  }
  const ranks = pooled.map((value) => rankOf.get(value) ?? 0);
  const observed = sum(fewer, (value) => rankOf.get(value));
  const tied = rankOf.size < pooled.length;
  const isFew = fewer.length <= EXACT_FEW.runs && (fewer.length - 1) * pooled.length <= EXACT_FEW.cost;
  const exact = isFew || (tied ? fewer.length * more.length <= EXACT_TIED_PAIRS : more.length <= EXACT_RUNS);
  return Math.min(1, 2 * (exact ? exactTail : normalTail)(ranks, fewer.length, observed));
}

/** Doubled, so that the mid-rank of a tie is a whole number. */
function doubledMidRanks(sorted: number[]): Map<number, number> {
  const ranks = new Map<number, number>();
  sorted.forEach((value, i) => ranks.set(value, (ranks.get(value) ?? 2 * i + 1) + 1));
  return ranks;
}

function exactTail(ranks: number[], size: number, observed: number): number {
  const key = `${size}:${ranks.join()}`;
  const ways = distributions.get(key) ?? countRankSums(ranks, size);
  distributions.set(key, ways);
  const total = (counts: Float64Array) => counts.reduce((all, count) => all + count, 0);
  return Math.min(total(ways.subarray(0, observed + 1)), total(ways.subarray(observed))) / total(ways);
}

/** For each sum, the number of ways to pick `size` of the ascending `ranks` that add up to it. */
function countRankSums(ranks: number[], size: number): Float64Array {
  const upTo = cumsum([0, ...ranks]);
  const largestSum = (picked: number, among: number) => upTo[among] - upTo[among - picked];
  const ways = Array.from({ length: size + 1 }, (_, picked) => new Float64Array(largestSum(picked, ranks.length) + 1));
  ways[0][0] = 1;
  ranks.forEach((rank, seen) => {
    const fewestUseful = Math.max(0, size - (ranks.length - seen));
    for (let picked = Math.min(seen, size - 1); picked >= fewestUseful; picked--) {
      const [without, withRank] = [ways[picked], ways[picked + 1]];
      for (let total = largestSum(picked, seen); total >= upTo[picked]; total--) {
        withRank[total + rank] += without[total];
      }
    }
  });
  return ways[size];
}

/** With a continuity correction of half a rank. Taking the variance from the ranks themselves corrects for ties. */
function normalTail(ranks: number[], size: number, observed: number): number {
  const n = ranks.length;
  const variance = (sum(ranks, (rank) => (rank - n - 1) ** 2) * size * (n - size)) / (n * (n - 1));
  return upperNormalTail(Math.max(0, Math.abs(observed - size * (n + 1)) - 1) / Math.sqrt(variance));
}

/** For z >= 0: the Taylor series near the centre, and Laplace's continued fraction where that would cancel. */
function upperNormalTail(z: number): number {
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const near = z < 3;
  let nested = near ? 1 : z;
  for (let k = 80; k >= 1; k--) {
    nested = near ? 1 + (nested * z * z) / (2 * k + 1) : z + k / nested;
  }
  return near ? 0.5 - density * z * nested : density / nested;
}
