import { MIN_RUNS } from '../../analysis/shifts/signal';
import type { ChangePoint } from '../../analysis/trackChanges';
import { edgeByCommit } from '../../analysis/tracking/edgeByCommit';
import type { Change } from '../../model/finding';
import type { LoadedSeries } from '../load';
import type { Edge } from './place';

/** Where late runs of old commits lie at a step's edge: that edge by their evidence, and how far the search has come. */
export function bisected(
  point: ChangePoint,
  series: LoadedSeries
): { edge: Edge; bisection: Change['bisection'] } | undefined {
  if (point.shape === 'drift' || series.runs.every(({ orderedAt }) => orderedAt === undefined)) {
    return undefined;
  }
  const measured = series.runs.flatMap(({ commit = '', orderedAt }, position) => {
    const value = series.values[position];
    return value === null ? [] : { position, commit, value, isLate: orderedAt !== undefined };
  });
  const good = measured.findLastIndex(({ position, isLate }) => position < point.earliest && !isLate);
  const bad = measured.findIndex(({ position, isLate }) => position >= point.latest && !isLate);
  const probes = new Set(measured.slice(good + 1, bad).flatMap(({ commit, isLate }) => (isLate ? commit : [])));
  if (good < 0 || probes.size === 0) {
    return undefined;
  }
  // The runs that bounded the range may themselves have been noise, so their neighbours are heard too.
  const nearby = measured.slice(Math.max(0, good + 1 - MIN_RUNS), bad + MIN_RUNS);
  const { first, earliest, latest } = edgeByCommit(nearby, point);
  const [previous, ...edge] = [first - 1, first, earliest, latest].map((at) => nearby[at].position);
  return {
    edge: { previous, first: edge[0], earliest: edge[1], latest: edge[2] },
    bisection: { after: measured[good].commit, upTo: measured[bad].commit, probes: probes.size },
  };
}
