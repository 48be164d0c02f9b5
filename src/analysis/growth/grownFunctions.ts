/**
 * The functions that explain why a profile changed.
 *
 * When one function grows, all its callers grow with it, and often its callees. Of these the cause stands out most
 * clearly: a caller has the same growth amid more noise, and a callee only a part of it. So the search starts at the
 * function whose growth is most significant. It goes on to the deepest callee that has practically all of that growth,
 * which passes over wrappers. That one is named, and its growth is taken off its callers and callees. Whatever is still
 * significant then has another cause, and the search begins again.
 */
import { greatest, sort } from 'd3-array';
import type { Profile } from '../../model/profile';
import { mergeProfiles } from '../../model/profileBuilder';
import { EXPLAIN_TUNING as TUNING } from '../tuning';
import { canTellNoise, measureGrowth, type FunctionGrowth, type Growth } from './measureGrowth';

export interface GrownFunction extends Pick<FunctionGrowth, 'name' | 'file' | 'before' | 'after'> {
  /** Its growth beyond that of the whole profile, as a share of the whole. */
  share: number;
  /** Those through which most of the growth came, the nearest first. A change may as well lie in them. */
  callers: Array<Pick<FunctionGrowth, 'name' | 'file'>>;
}

const zOf = ({ size, error }: Growth) => (size >= TUNING.smallestGrowth ? size / Math.max(error, Number.EPSILON) : 0);
const clearest = ({ self, total }: FunctionGrowth) => (zOf(self) >= zOf(total) ? self : total);
const hasGrown = (each: FunctionGrowth) => zOf(clearest(each)) >= TUNING.growthZ;

/** Each side has a profile for each of its runs, all in one unit and none empty. The largest growth comes first. */
export function grownFunctions(before: Profile[], after: Profile[]): GrownFunction[] {
  let grown = canTellNoise(before, after) ? measureGrowth(before, after).filter(hasGrown) : [];
  if (grown.length === 0) {
    return [];
  }
  const { shareUnder, depthOf } = callsAmong(new Set(grown.map(({ name }) => name)), mergeProfiles(after));
  const named: GrownFunction[] = [];
  while (grown.length > 0) {
    const start = greatest(grown, (each) => zOf(clearest(each))) ?? grown[0];
    const explains = (callee: FunctionGrowth) => {
      const left = start.total.size - Math.min(clearest(callee).size, shareUnder(start, callee));
      return shareUnder(start, callee) > 0 && left <= TUNING.unexplainedShare * start.total.size;
    };
    const cause = (clearest(start) === start.total && greatest(grown.filter(explains), depthOf)) || start;
    const share = clearest(cause).size;
    const callers = grown.filter((each) => shareUnder(each, cause) >= share / 2 && each.total.size >= share / 2);
    named.push({
      name: cause.name,
      file: cause.file,
      before: cause.before,
      after: cause.after,
      share,
      callers: sort(callers, (each) => -depthOf(each)).map(({ name, file }) => ({ name, file })),
    });
    const less = ({ size, error }: Growth) => ({ size: size - share, error });
    grown = grown
      .filter((each) => each !== cause && each !== start)
      .map((each) => ({
        ...each,
        total: shareUnder(each, cause) + shareUnder(cause, each) > 0 ? less(each.total) : each.total,
        self: shareUnder(cause, each) > 0 ? less(each.self) : each.self,
      }))
      .filter(hasGrown);
  }
  return sort(named, ({ share }) => -share);
}

/** How some functions lie in the call tree. Only a function's outermost call on a stack counts. */
function callsAmong(names: Set<string>, { calls, functions }: Profile) {
  const under = new Map<string, number>();
  const depths = new Map<string, { sum: number; weight: number }>();
  /** For each call, those of the functions that are on its stack. */
  const stacks: string[][] = [];
  for (const { parent, function: number, total } of calls) {
    const callers = stacks[parent] ?? [];
    const name = functions[number]?.name;
    const isFirst = names.has(name) && !callers.includes(name);
    stacks.push(isFirst ? [...callers, name] : callers);
    if (isFirst) {
      const share = total / calls[0].total;
      callers.forEach((caller) => under.set(`${caller}\0${name}`, share + (under.get(`${caller}\0${name}`) ?? 0)));
      const { sum = 0, weight = 0 } = depths.get(name) ?? {};
      depths.set(name, { sum: sum + share * callers.length, weight: weight + share });
    }
  }
  return {
    /** The share of the whole that the callee costs beneath the caller, however far down. */
    shareUnder: (caller: FunctionGrowth, callee: FunctionGrowth) => under.get(`${caller.name}\0${callee.name}`) ?? 0,
    /** How many of the others call it, on average. */
    depthOf({ name }: FunctionGrowth) {
      const { sum = 0, weight = 1 } = depths.get(name) ?? {};
      return sum / weight;
    },
  };
}
