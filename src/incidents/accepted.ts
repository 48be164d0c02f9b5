import { greatest } from 'd3-array';
import type { Life } from '../analysis/lives/life';
import { compareRunIds, type Run } from '../model/run';
import { compileSelector, type Selectable } from '../model/selector';
import type { Accepted } from '../model/settings';

/** Later runs move a drift's start by up to this share of its length. More would accept a drift that began later. */
const DRIFT_SLACK = 0.25;

/** Gives the entry that accepts a change: the level starts at or after it, for every member of its series. */
export function compileAccepted(entries: Accepted[]) {
  const compiled = entries.map((entry) => ({ entry, covers: compileSelector(entry) }));
  return (
    { shape, earliest, latest }: Pick<Life, 'shape' | 'earliest' | 'latest'>,
    runs: Run[],
    members: Selectable[]
  ): Accepted | undefined => {
    const start = Math.max(1, earliest - (shape === 'drift' ? DRIFT_SLACK * (latest - earliest) : 0));
    const inTime = compiled.filter(({ entry }) => positionOf(entry.run, runs) >= start);
    const covering = inTime.filter(({ covers }) => members.some(covers));
    const isWhole = members.every((member) => covering.some(({ covers }) => covers(member)));
    return isWhole ? greatest(covering, ({ entry }) => -positionOf(entry.run, runs))?.entry : undefined;
  };
}

const isNumbered = (id: string) => /^\d+$/.test(id);

/** -1 where there is no such run, nor a later one. */
export function positionOf(id: string, runs: Run[]): number {
  const exact = runs.findIndex((run) => run.id === id);
  // The named run may have left no results, or be excluded: then the level starts at the next one.
  return exact >= 0 || !isNumbered(id)
    ? exact
    : runs.findIndex((run) => isNumbered(run.id) && compareRunIds(run.id, id) > 0);
}
