import { MIN_RUNS } from '../../analysis/shifts/signal';
import type { ChangePoint } from '../../analysis/trackChanges';
import { edgeByCommit } from '../../analysis/tracking/edgeByCommit';
import type { Change } from '../../model/finding';
import type { LoadedSeries } from '../load';
import type { Edge } from './place';

/** If old commits around a step were run again, gives the edge that those runs show, and how far the bisection has come. */
export function bisected(
  point: ChangePoint,
  series: LoadedSeries
): { edge: Edge; bisection: Change['bisection'] } | undefined {
  if (series.runs.every(({ orderedAt }) => orderedAt === undefined)) {
    return undefined;
  }
  const measured = series.runs.flatMap(({ commit = '', orderedAt }, position) => {
    const value = series.values[position];
    return value === null ? [] : { position, commit, value, isLate: orderedAt !== undefined };
  });
  const good = measured.findLastIndex(({ position, isLate }) => position < point.earliest && !isLate);
  const bad = measured.findIndex(({ position, isLate }) => position >= point.latest && !isLate);
  const between = measured.slice(good + 1, bad);
  const late = between.filter(({ isLate }) => isLate);
  // Many noisy runs of the commits at a step can look like a ramp. A true drift shows in the regular runs.
  const isDrift = point.shape === 'drift' && 2 * late.length < between.length;
  if (good < 0 || late.length === 0 || isDrift) {
    return undefined;
  }
  // The runs that bounded the range may themselves have been noise, so their neighbours count too.
  const nearby = measured.slice(Math.max(0, good + 1 - MIN_RUNS), bad + MIN_RUNS);
  const { first, earliest, latest } = edgeByCommit(nearby, point);
  const [previous, ...edge] = [first - 1, first, earliest, latest].map((at) => nearby[at].position);
  return {
    edge: { previous, first: edge[0], earliest: edge[1], latest: edge[2] },
    bisection: {
      after: measured[good].commit,
      upTo: measured[bad].commit,
      probes: new Set(late.map(({ commit }) => commit)).size,
    },
  };
}
