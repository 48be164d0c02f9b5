import { migrateQuery, type Choice, type Query } from '../model/query';

/** Whether these choices come from a metric's series, which means reading artifacts. */
export function isOfSeries(of: Choice): boolean {
  return ['nodeGroups', 'stats', 'labels', 'labelValues'].includes(of);
}

/** How many of the newest runs suggestions are taken from. */
export function runsToSample(of: Choice): number {
  return isOfSeries(of) ? 5 : 50;
}

/**
 * Asks for suggestions with the least of a query that they depend on; undefined while that is not chosen yet. Filters
 * are left out, so that one choice never hides the way to another.
 */
export function suggestionQuery({ jobs, metrics }: Query, of: Choice, key = ''): Query | undefined {
  const needs = { ...(of !== 'jobs' && { jobs }), ...(isOfSeries(of) && { metrics }) };
  const ready = Object.values(needs).every((chosen) => chosen.length > 0) && (key !== '' || !of.endsWith('Values'));
  return ready ? migrateQuery({ ...needs, runs: { last: runsToSample(of) }, choices: { of, key } }) : undefined;
}
