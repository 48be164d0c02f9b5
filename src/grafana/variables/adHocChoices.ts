import type { MetricFindValue } from '@grafana/data';
import { migrateQuery, type Choice } from '../../model/query';
import { listChoices } from '../../answers/choices';
import type { Consult } from '../kinds/queryKind';
import type { SavedQuery } from '../savedQuery';
import { suggestionQuery } from '../suggestions';
import { RUN_KEY } from './withAdHocFilters';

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
