/** ClusterOOMsTracker: out-of-memory kills that failed the test, that it ignored, and that came before it. */
import { field, isList, listOf } from './fields';
import type { JsonFormat } from './format';
import { tablesOf, type Item } from './items';

const KINDS = ['failures', 'ignored', 'past'];

export const clusterOoms: JsonFormat = (json) => {
  const kinds = KINDS.filter((kind) => isList(field(json, kind)));
  if (kinds.length < 2) {
    return undefined;
  }
  const items = kinds.map((kind): Item => ({
    labels: { Kind: kind },
    measures: [{ stat: 'Count', unit: 'count', better: 'lower', value: listOf(field(json, kind)).length }],
  }));
  return { metric: 'ClusterOOMsTracker', tables: tablesOf(items) };
};
