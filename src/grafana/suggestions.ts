/** What editors and ad hoc filters offer to choose from. */
import type { MetricFindValue } from '@grafana/data';
import { listChoices } from '../answers/choices';
import { migrateQuery, type Choice, type Query } from '../model/query';
import type { Consult } from './kinds/queryKind';
import type { SavedQuery } from './options';
import { RUN_KEY } from './variables/withAdHocFilters';

/** Whether these choices come from a metric's series, which means reading artifacts. */
export function isOfSeries(of: Choice): boolean {
  return ['nodeGroups', 'stats', 'labels', 'labelValues'].includes(of);
}

/** How many of the newest runs suggestions are taken from. More would find rarer values, and open each list later. */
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

/** The labels and run keys of the dashboard's queries. */
export async function adHocKeys(consult: Consult, queries: SavedQuery[]): Promise<MetricFindValue[]> {
  const [labels, runKeys] = await Promise.all([
    gather(consult, queries, 'labels'),
    gather(consult, queries, 'runKeys'),
  ]);
  return [...labels, ...runKeys.map((key) => RUN_KEY + key)].map((text) => ({ text }));
}

export async function adHocValues(consult: Consult, queries: SavedQuery[], key: string): Promise<MetricFindValue[]> {
  const values = key.startsWith(RUN_KEY)
    ? await gather(consult, queries, 'runValues', key.slice(RUN_KEY.length))
    : await gather(consult, queries, 'labelValues', key);
  return values.map((text) => ({ text }));
}

async function gather(consult: Consult, queries: SavedQuery[], of: Choice, key?: string): Promise<string[]> {
  const answers = await Promise.allSettled(
    queries.map(async (saved) => {
      const query = suggestionQuery(migrateQuery(saved), of, key);
      return query ? (await consult(listChoices, query)).choices : [];
    })
  );
  // A broken query shows its error in its own panel.
  return [...new Set(answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : [])))];
}
