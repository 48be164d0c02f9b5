import { group } from 'd3-array';
import { labelValue, NODE_GROUP } from '../model/labels';
import { seriesKey } from '../model/series';
import { listSome } from '../model/suggest';
import type { ReadContext } from '../results/results';
import { inUnit, quantityKey } from './acrossUnits';
import { describeSeries, type Series } from './series';

/** What is compared in one row. A side has several series where it pools jobs. */
export interface Pair {
  base: Series[];
  next: Series[];
}

type Sides = [base: Series[][], next: Series[][]];

/** Pairs by metric, labels and stat, and also by job where each job is compared with itself. A pair has one unit. */
export function pairSeries(base: Series[], next: Series[], byJob: boolean, context: ReadContext): Pair[] {
  // Two files of one measurement often differ in name, and so in metric.
  const byMetric = [base, next].some((side) => new Set(side.map(({ metric }) => metric)).size > 1);
  if (!byMetric && base.length > 0 && next.length > 0 && base[0].metric !== next[0].metric) {
    context.warn({
      code: 'pairing',
      message: `The sides have different metrics: ${base[0].metric} is compared with ${next[0].metric}.`,
    });
  }
  const placeOf = ({ job, metric }: Series) => JSON.stringify([byJob && job, byMetric && metric]);
  const exactKeyOf = (series: Series) => placeOf(series) + seriesKey(series);
  const keyOf = (series: Series) => placeOf(series) + quantityKey(series);
  const pooled = (side: Series[]) => [...group(side, exactKeyOf).values()];
  const exact = pairUnique([pooled(base), pooled(next)], exactKeyOf);
  const scaled = pairUnique(exact.left, keyOf);
  // Two clouds name their node groups differently. Within one job, a new name is a new group.
  const acrossJobs = !byJob && base[0]?.job !== next[0]?.job;
  const byRole = acrossJobs ? pairUnique(scaled.left, (series) => keyOf(withRole(series))) : { ...scaled, pairs: [] };

  const renames = new Set(byRole.pairs.map((pair) => `${groupOf(pair.base[0])} with ${groupOf(pair.next[0])}`));
  if (renames.size > 0) {
    context.warn({ code: 'pairing', message: `Node groups are paired by their role: ${listSome([...renames])}.` });
  }
  byRole.left.forEach((alone, side) => warnOfUnpaired(side === 0 ? 'base' : 'new', alone, context));
  const inNewUnit = ({ base, next }: Pair) => ({ base: base.map((series) => inUnit(series, next[0].unit)), next });
  return [...exact.pairs, ...[...scaled.pairs, ...byRole.pairs].map(inNewUnit)];
}

/** Pairs what has a key to itself on each side, and gives back the rest. */
function pairUnique(sides: Sides, keyOf: (series: Series) => string): { pairs: Pair[]; left: Sides } {
  const [before, after] = sides.map((side) => group(side, ([first]) => keyOf(first)));
  const pairs = [...after].flatMap(([key, own]) => {
    const other = before.get(key);
    return own.length === 1 && other?.length === 1 ? [{ base: other[0], next: own[0] }] : [];
  });
  const paired = new Set(pairs.flatMap(({ base, next }) => [base, next]));
  const unpaired = (side: Series[][]) => side.filter((series) => !paired.has(series));
  return { pairs, left: [unpaired(sides[0]), unpaired(sides[1])] };
}

const groupOf = ({ labels }: Series) => labelValue(labels, NODE_GROUP);

function withRole(series: Series): Series {
  const name = groupOf(series);
  const role = /control-?plane|master/.test(name) ? 'control-plane' : 'nodes';
  return name === '' ? series : { ...series, labels: { ...series.labels, [NODE_GROUP]: role } };
}

function warnOfUnpaired(side: string, alone: Series[][], context: ReadContext): void {
  if (alone.length > 0) {
    const names = listSome(alone.map(([series]) => describeSeries(series)));
    context.warn({
      code: 'pairing',
      message: `${alone.length} series found only on the ${side} side cannot be compared: ${names}.`,
    });
  }
}
