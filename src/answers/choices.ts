import { labelValue, NODE_GROUP, type Labels } from '../model/labels';
import type { Choice, Query } from '../model/query';
import type { Run } from '../model/run';
import type { SeriesId } from '../model/series';
import { createContext, type Answer, type QueryScope, type QueryContext, type Engine } from '../series/engine';
import { jobNames } from '../series/jobs';
import { planSeries } from '../series/loadSeries';
import { seriesIn } from '../series/readMetric';
import { runLabels } from '../series/runLabels';
import { metricsOf } from '../series/selectMetrics';
import { selectRuns } from '../series/selectRuns';

export interface ChoicesAnswer extends Answer {
  /** Distinct, in natural order. */
  choices: string[];
}

const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

/** What a variable or an editor can offer, given the rest of the query. `query.choices` says what is wanted. */
export async function listChoices(engine: Engine, query: Query, scope: QueryScope): Promise<ChoicesAnswer> {
  const context = createContext(scope);
  const found = await FINDERS[query.choices.of]({ engine, query, context });
  return { choices: [...new Set(found)].filter(Boolean).sort(naturalOrder), warnings: context.warnings() };
}

interface Search {
  engine: Engine;
  query: Query;
  context: QueryContext;
}

// A list is not narrowed by the choice that it is for: picking one value must not hide the others.
const FINDERS: Record<Choice, (search: Search) => Promise<string[]>> = {
  jobs: ({ engine, context }) => jobNames(engine, context),
  metrics: async (search) => metricsOf(await runsFor(search)),
  stats: async (search) => (await seriesFor(search, { stats: [] })).map(({ stat }) => stat),
  labels: async (search) => (await seriesFor(search, {})).flatMap(({ labels }) => Object.keys(labels)),
  nodeGroups: (search) => valuesOfLabel(search, NODE_GROUP),
  labelValues: (search) => valuesOfLabel(search, search.query.choices.key),
  runKeys: async (search) => (await labelsOfRuns(search)).flatMap((labels) => Object.keys(labels)),
  runValues: async (search) =>
    (await labelsOfRuns(search)).map((labels) => labelValue(labels, search.query.choices.key)),
};

async function runsFor({ engine, query, context }: Search): Promise<Run[]> {
  return (await selectRuns(engine, query, context)).flatMap(({ runs }) => runs);
}

async function labelsOfRuns(search: Search): Promise<Labels[]> {
  const { query } = search;
  const filters = query.runs.filters.filter(({ label }) => label !== query.choices.key);
  return (await runsFor({ ...search, query: { ...query, runs: { ...query.runs, filters } } })).map(runLabels);
}

async function seriesFor({ engine, query, context }: Search, widened: Partial<Query>): Promise<SeriesId[]> {
  const plans = await planSeries(engine, { ...query, ...widened }, context);
  const perMetric = plans.map(async ({ metric, runs, shape }) =>
    (await seriesIn(engine, metric, runs, context)).filter(shape.wants)
  );
  return (await Promise.all(perMetric)).flat();
}

async function valuesOfLabel(search: Search, name: string): Promise<string[]> {
  const { filters, nodeGroups } = search.query;
  const widened = {
    filters: filters.filter(({ label }) => label !== name),
    nodeGroups: name === NODE_GROUP ? [] : nodeGroups,
  };
  return (await seriesFor(search, widened)).map(({ labels }) => labelValue(labels, name));
}
