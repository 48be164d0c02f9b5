import { compileFilters, formatFilter, isSet } from '../model/filter';
import { labelValue } from '../model/labels';
import { UserError } from '../model/problems';
import { compileWildcards, pickMetrics, statNames } from '../model/selector';
import type { SeriesId } from '../model/series';
import { listSome, suggest } from '../model/suggest';
import { EVERY_RUN, type ReadContext } from '../results/results';
import type { Engine, QueryContext } from './engine';
import { seriesIn } from './readMetric';
import { metricsOf, quietly, runsOf, type JobRuns } from './selectRuns';
import type { SeriesOrigin } from './series';
import { labelFilters, type SeriesRequest } from './seriesShape';

/** How far back a metric's name is looked for before it counts as mistyped. Further costs listings. */
const RECENT_RUNS = 100;

/** A metric that no selected job has is an error. One that only these runs, or only some jobs, lack is a warning. */
export async function checkMetrics(
  engine: Engine,
  names: string[],
  selected: JobRuns[],
  context: QueryContext
): Promise<void> {
  const withRuns = selected.filter(({ runs }) => runs.length > 0);
  for (const name of names) {
    const lacking = withRuns.filter(({ runs }) => pickMetrics([name], metricsOf(runs)).length === 0);
    if (lacking.length === withRuns.length) {
      const window = { ...EVERY_RUN, limit: RECENT_RUNS };
      const recent = await Promise.all(selected.map(({ job }) => runsOf(engine, job, window, quietly(context))));
      const seen = [...recent.flat(), ...lacking.flatMap(({ runs }) => runs)];
      if (seen.length > 0 && pickMetrics([name], metricsOf(seen)).length === 0) {
        const jobs = selected.map(({ job }) => job.name).join(' or ');
        // The metric may be in a file that could not be read.
        const unread = context.warnings().find(({ code, file }) => code === 'unread-file' || file !== undefined);
        const advice = [suggest(name, metricsOf(seen)), unread?.message].filter(Boolean).join(' ');
        throw new UserError(`There is no metric "${name}" in ${jobs}. ${advice}`);
      }
    }
    for (const { job } of lacking) {
      context.warn({ code: 'no-series', message: `None of the selected runs of ${job.name} has ${name}.` });
    }
  }
}

/** Warns where a query `found` no series, or groups by a label that none has. */
export async function explainSelection(
  engine: Engine,
  request: SeriesRequest,
  found: SeriesId[],
  origins: SeriesOrigin[],
  context: ReadContext
): Promise<void> {
  if (found.length > 0) {
    await warnOfUnknownGroups(engine, request.groupBy, found, origins, context);
  } else if (origins.length > 0) {
    context.warn({ code: 'no-series', message: await explainNoSeries(engine, request, origins, context) });
  }
}

/** Finds the first part of a query that leaves nothing, and says what there is instead. */
async function explainNoSeries(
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

  const isStat = compileWildcards(statNames(request.stats));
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
async function warnOfUnknownGroups(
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
      context.warn({
        code: 'matches-nothing',
        message: `There is no label "${name}" to group by. ${suggest(name, known)}`,
      });
    }
  }
}

async function everySeries(engine: Engine, origins: SeriesOrigin[], context: ReadContext): Promise<SeriesId[]> {
  const perMetric = origins.map((origin) => seriesIn(engine, origin, context));
  return (await Promise.all(perMetric)).flat();
}
