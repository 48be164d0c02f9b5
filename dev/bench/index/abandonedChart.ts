// Asks a raw tree for a chart and gives up while its first artifacts are on their way. It ends when all work has.
import { trend } from '../../../src/answers/trend';
import { migrateQuery } from '../../../src/model/query';
import { settingsSchema } from '../../../src/model/settings';
import { openSource } from '../../../src/node/openSource';
import type { Results } from '../../../src/results/results';
import { createEngine } from '../../../src/series/engine';

const results = await openSource(process.argv[2]);
const asking = new AbortController();
const tables: Results['tables'] = (...args) => {
  setImmediate(() => asking.abort());
  return results.tables(...args);
};
const engine = createEngine({ ...results, tables }, settingsSchema.parse({}));
await trend(engine, migrateQuery({ jobs: '*', metrics: 'ResourceUsageSummary*' }), { signal: asking.signal }).then(
  () => Promise.reject(new Error('The chart was not given up.')),
  (error: unknown) => asking.signal.aborted || Promise.reject(error)
);
