import { compileFilters, formatFilter, isSet } from '../model/filter';
import { labelValue } from '../model/labels';
import type { SeriesId } from '../model/series';
import { listSome, suggest } from '../model/suggest';
import type { ReadContext } from '../results/results';
import type { Engine } from './engine';
import { seriesIn } from './readMetric';
import type { SeriesOrigin } from './series';
import { compileStats, labelFilters, type SeriesRequest } from './seriesShape';

/** Finds the first part of a query that leaves nothing, and says what there is instead. */
export async function explainNoSeries(
  engine: Engine,
  request: SeriesRequest,
  origins: SeriesOrigin[],
  context: ReadContext
): Promise<string> {
  const metrics = listSome([...new Set(origins.map(({ metric }) => metric))]);
  let left = await everySeries(engine, origins, context);
  if (left.length === 0) {
    return `The selected runs hold no samples of ${metrics}.`;
  }
  const distinct = (pick: (id: SeriesId) => string | string[]) =>
    [...new Set(left.flatMap(pick))].filter(Boolean).sort();

  const isStat = compileStats(request.stats);
  if (!left.some(({ stat }) => isStat(stat))) {
    const [typed] = request.stats;
    return `There is no stat "${typed}" in ${metrics}. ${suggest(
      typed,
      distinct(({ stat }) => stat)
    )}`;
  }
  left = left.filter(({ stat }) => isStat(stat));
  const labelNames = distinct(({ labels }) => Object.keys(labels));
  for (const filter of labelFilters(request).filter(isSet)) {
    const matches = compileFilters([filter]);
    const kept = left.filter(({ labels }) => matches(labels));
    if (kept.length === 0) {
      const values = distinct(({ labels }) => labelValue(labels, filter.label));
      return labelNames.includes(filter.label)
        ? `No series of ${metrics} is left after ${formatFilter(filter)}. ${suggest(filter.values[0], values)}`
        : `There is no label "${filter.label}" in ${metrics}. ${suggest(filter.label, labelNames)}`;
    }
    left = kept;
  }
  return `No series of ${metrics} matches the query.`;
}

/** Grouping by a label that nothing has would fold everything into one line without a word. */
export async function warnOfUnknownGroups(
  engine: Engine,
  groupBy: string[],
  found: SeriesId[],
  origins: SeriesOrigin[],
  context: ReadContext
): Promise<void> {
  const unused = groupBy.filter((name) => !found.some(({ labels }) => labelValue(labels, name)));
  if (unused.length > 0) {
    const known = [
      ...new Set((await everySeries(engine, origins, context)).flatMap(({ labels }) => Object.keys(labels))),
    ].sort();
    for (const name of unused.filter((each) => !known.includes(each))) {
      context.warn({ message: `There is no label "${name}" to group by. ${suggest(name, known)}` });
    }
  }
}

async function everySeries(engine: Engine, origins: SeriesOrigin[], context: ReadContext): Promise<SeriesId[]> {
  const perMetric = origins.map(({ metric, runs, visibleFrom }) =>
    seriesIn(engine, metric, runs.slice(visibleFrom), context)
  );
  return (await Promise.all(perMetric)).flat();
}
