/** The rule for a query, checked against its newest runs and against the config that `serve` has published with its index. */
import { listChoices } from '../answers/choices';
import { checkSlos } from '../answers/slo';
import { trend } from '../answers/trend';
import { withPublishedWatches } from '../incidents/judgedBy';
import { alertingDirection } from '../incidents/track/context';
import { UserError } from '../model/problems';
import type { Query } from '../model/query';
import type { SeriesRef } from '../model/series';
import type { Alias } from '../model/settings';
import { listSome } from '../model/suggest';
import { createContext, type Engine, type QueryContext } from '../series/engine';
import { alertForQuery, everyNameOf, type QueryAlert } from './alertForQuery';

/** A regression alerts for this many runs by default, so a series that they lack has no alert. */
const RECENT_RUNS = 20;

/** It takes no time range, since an alert is about the newest runs whatever a dashboard shows. */
export async function offerAlert(
  engine: Engine,
  query: Query,
  { prometheusUid, signal }: { prometheusUid?: string; signal?: AbortSignal } = {}
): Promise<QueryAlert> {
  const context = createContext({ signal });
  const recent = { ...query, groupBy: [], overlays: [], runs: { filters: [], exclude: [], last: RECENT_RUNS } };
  const { choices } = await listChoices(engine, { ...recent, choices: { of: 'metrics', key: '' } }, { signal });
  const published = await engine.results.judgedBy?.(query.jobs, context);
  const aliases = [...engine.settings.aliases, ...((published?.aliases ?? []) as Alias[])];
  const alert = alertForQuery(query, { aliases, prometheusUid }, choices);
  const obstacles = await whyCannotFire(
    await withPublishedWatches(engine, query.jobs, context),
    recent,
    aliases,
    context
  );
  const doubts = published ? context.warnings().map(({ message }) => message) : [UNKNOWN_CONFIG];
  return { ...alert, notes: [...obstacles, ...doubts, ...alert.notes] };
}

const UNKNOWN_CONFIG =
  'This data source does not read the index of serve, so it cannot tell whether serve has these jobs, or other aliases, SLOs or watches.';

/** Says which of the query's series `serve` passes over. Throws where the rule would have none at all. */
async function whyCannotFire(engine: Engine, query: Query, aliases: Alias[], context: QueryContext): Promise<string[]> {
  const answer = await (query.kind === 'slo' ? checkSlos : trend)(engine, query, { signal: context.signal });
  const all: SeriesRef[] = 'rows' in answer ? answer.rows : answer.series;
  if (all.length === 0) {
    const causes = answer.warnings.map(({ message }) => message);
    throw new UserError(['It selects no series of the newest runs, so a rule could not fire.', ...causes].join(' '));
  }
  const watchOf = (series: SeriesRef) =>
    engine.watches.of({ ...series, sourceJobs: everyNameOf([series.job], aliases) });
  const unwatched = all.filter((series) => !watchOf(series));
  const lacksDirection = (series: SeriesRef) =>
    watchOf(series) && alertingDirection(series, watchOf(series)) === undefined;
  const undirected = query.kind === 'slo' ? [] : all.filter(lacksDirection);
  const note = (some: SeriesRef[], why: string) => {
    const extent = some.length === all.length ? 'This rule cannot fire' : `${some.length} series cannot fire`;
    return some.length === 0 ? [] : [`${extent} ${why}`];
  };
  const stats = [...new Set(undirected.map(({ stat }) => stat))];
  return [
    ...note(unwatched, 'while the watches of serve leave its series out.'),
    ...note(
      undirected,
      `unless serve is told which way is worse for ${listSome(stats)}. In its alerts.watches, put ` +
        `{stats: ${JSON.stringify(stats)}, direction: up} before the others, or before {} if there are none.`
    ),
  ];
}
