import { compareRunIds, type Run } from '../model/run';
import { compileSelector } from '../model/selector';
import type { Accepted } from '../model/settings';
import type { Series } from '../series/series';

/** Gives the position at which a series' accepted level starts, or 0. Changes up to there are known and wanted. */
export function compileBaselines(accepted: Accepted[]): (series: Series) => number {
  const entries = accepted.map((entry) => ({ run: entry.run, covers: compileSelector(entry) }));
  return (series) =>
    Math.max(0, ...entries.filter(({ covers }) => covers(series)).map(({ run }) => positionOf(run, series.runs)));
}

const isNumbered = (id: string) => /^\d+$/.test(id);

function positionOf(id: string, runs: Run[]): number {
  const exact = runs.findIndex((run) => run.id === id);
  // The named run may have left no results, or be excluded: then the level starts at the next one.
  return exact >= 0 || !isNumbered(id)
    ? exact
    : runs.findIndex((run) => isNumbered(run.id) && compareRunIds(run.id, id) > 0);
}
